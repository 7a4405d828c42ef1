//===- UsualCostTest.cpp - Tests of fitting time to size ------------------===//

#include "Profile/UsualCost.h"

#include <gtest/gtest.h>

using namespace phasetime::detail;

TEST(UsualCost, AnOutlierDoesNotMoveTheLine) {
  UsualCost Usual({{10, 200},
                   {20, 300},
                   {30, 400},
                   {100, 1100},
                   {200, 2100},
                   {300, 900000}});
  EXPECT_EQ(Usual.ns(0), 110U);
  EXPECT_EQ(Usual.ns(300), 3100U);
}

TEST(UsualCost, UnitsOfOneSizeGiveTheirMedian) {
  UsualCost Usual({{8, 79}, {8, 80}, {8, 80}, {8, 81}, {8, 5000}});
  EXPECT_EQ(Usual.ns(8), 80U);
}
