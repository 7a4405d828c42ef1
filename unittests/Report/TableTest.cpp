//===- TableTest.cpp - A table, as text and as Markdown -------------------===//

#include "Report/Tables/MarkdownTable.h"
#include "Report/Tables/TextTable.h"
#include "gtest/gtest.h"

using namespace phasetime;
using namespace phasetime::detail;

static std::string asText(const Table &T, const TextStyle &Style = {}) {
  std::string Text;
  writeTextTables(Text, {T}, Style);
  return Text;
}

static TextStyle inEightyColumns() {
  TextStyle Style;
  Style.Width = 80;
  return Style;
}

TEST(TableTest, EachCellHasItsOwnType) {
  Table T;
  T.addRow("").duration("A", 1250000);
  T.addRow("").bytes("A", 12500000);
  T.addRow("").number("A", 12).lowerBoundIf(true);
  T.addRow("").growth("A", 0.025);
  T.addRow("").rate("A", 3, 2000000000);
  T.addRow("").share("A", 500000, 2000000);
  T.addRow("").number("A", std::nullopt);
  T.addRow("").number("A", 7).blankIf(true);
  std::vector<std::string> Texts;
  for (const Row &R : T.Rows)
    Texts.push_back(T.cellText(R, 0, TimeUnit::Seconds));
  EXPECT_EQ(joined(Texts, "|"),
            "1.25 ms|12.5 MB|>=12|+2.5%|1.5|0.0005 ( 25.0%)|-----|");
}

TEST(TableTest, AFigureWidensItsColumnUnlessWidthsAreFixed) {
  Table T;
  T.addRow("a").number("N", 123456789);
  T.addRow("b").number("N", 1);
  EXPECT_EQ(asText(T), "   ---N----  --- Name ---\n"
                       "  123456789  a\n"
                       "          1  b\n");
  TextStyle Fixed;
  Fixed.HasFixedWidths = true;
  EXPECT_EQ(asText(T, Fixed), "   --N--  --- Name ---\n"
                              "  123456789  a\n"
                              "       1  b\n");
}

TEST(TableTest, AColumnOfUnknownFiguresCanBeDropped) {
  Table T;
  T.addRow("a").number("N", std::nullopt).number("M", std::nullopt);
  T.addRow("b").number("N", std::nullopt).number("M", 2);
  T.dropIfUnknown("N");
  T.dropIfUnknown("M");
  EXPECT_EQ(asText(T), "   --M--  --- Name ---\n"
                       "   -----  a\n"
                       "       2  b\n");
}

TEST(TableTest, ATableWithNoColumnsIsItsNotes) {
  Table T("Unseen");
  EXPECT_EQ(asText(T), "");
  T.Notes = {"One.", "Two."};
  EXPECT_EQ(asText(T), "  One.\n  Two.\n");
}

TEST(TableTest, ColumnsThatDoNotFitFollowInASecondBlock) {
  Table T;
  T.addRow("a").number("A", 1).width(30).number("B", 2).width(30);
  T.number("C", 3);
  EXPECT_EQ(asText(T, inEightyColumns()),
            "   --------------A---------------"
            "   --------------B---------------  --- Name ---\n"
            "                                1"
            "                                2  a\n"
            "\n"
            "   --C--  --- Name ---\n"
            "       3  a\n");
}

TEST(TableTest, NamesAreShortenedAndNotesWrappedToFit) {
  const std::string Folder(70, 'd'), Word(50, 'w');
  Table T;
  T.addRow("/" + Folder + "/src/a.h").number("N", 1);
  T.Notes = {Word + ' ' + Word};
  EXPECT_EQ(asText(T, inEightyColumns()), "   --N--  --- Name ---\n"
                                          "       1  .../src/a.h\n\n  " +
                                              Word + "\n    " + Word + '\n');
}

TEST(TableTest, MarkdownCanLeadWithNamesAsCode) {
  Table T;
  T.addRow("@a|b").growth("Change", -0.5);
  MarkdownStyle Style;
  Style.NamesAsCode = true;
  std::string Text;
  writeMarkdownTables(Text, {T}, Style);
  EXPECT_EQ(Text, "| Name | Change |\n"
                  "|:---|---:|\n"
                  "| `@a\\|b` | -50.0% |\n");
}
