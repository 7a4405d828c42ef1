//===- RowTableTest.cpp - Tests of the rows of tables ---------------------===//

#include "Import/Input/RowTable.h"

#include "gtest/gtest.h"

using namespace phasetime::importer;

TEST(LeastTime, SumsTheLeastIndentedRowsOfAnExcerpt) {
  std::vector<TableRow> Rows = {{"a", 5, 2}, {"within a", 4, 4}, {"b", 3, 2}};
  EXPECT_EQ(leastTotal(Rows, /*IsIndented=*/true).Ns, 8U);
  EXPECT_EQ(leastTotal(Rows, /*IsIndented=*/false).Ns, 5U);
}

TEST(LeastTime, AddsNoRowThatOverlapsButIsAsLongAsAny) {
  EXPECT_EQ(
      leastTotal({{"a", 5}, {"b", 4, 0, /*IsCountedElsewhere=*/true}}, true).Ns,
      5U);
  EXPECT_EQ(
      leastTotal({{"a", 5}, {"b", 7, 0, /*IsCountedElsewhere=*/true}}, true).Ns,
      7U);
}
