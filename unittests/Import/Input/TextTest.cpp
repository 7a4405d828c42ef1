//===- TextTest.cpp - Tests of the pieces that formats share --------------===//

#include "Import/Input/Tokens.h"

#include "gtest/gtest.h"

using namespace phasetime::importer;
using llvm::StringRef;

TEST(Decimal, TakesAPointOrAComma) {
  StringRef Text = " 1.25 -0,5 3, 4";
  EXPECT_EQ(consumeDecimal(Text, 100), 125);
  EXPECT_EQ(consumeDecimal(Text, 100), -50);
  EXPECT_EQ(consumeDecimal(Text, 100), 300);
  EXPECT_EQ(Text.str(), ", 4");
}

TEST(Decimal, LeavesANumberThatIsTooGreat) {
  StringRef Text = "4611686019.0";
  EXPECT_FALSE(consumeDecimal(Text, NsPerSecond));
  EXPECT_EQ(Text.str(), "4611686019.0");
}

TEST(Seconds, NeedTheirNumberOfDecimals) {
  StringRef Text = "0,125 s";
  EXPECT_FALSE(consumeSeconds(Text, 2));
  EXPECT_EQ(consumeSeconds(Text, 3), 125000000U);
}

TEST(TimeAndShare, IsFoundAfterOtherText) {
  EXPECT_EQ(findCell("[ 5%) 1> 0,0050 ( 50,0%)"), 9U);
  EXPECT_FALSE(containsCell("0.164 s (36.0%)"));
}

TEST(Elision, HasManySpellings) {
  for (const char *Line :
       {"...", " [...]", "(\xE2\x80\xA6)", "<snip>", ". . .", "... 40 more ...",
        "[12 rows omitted]", "... lots of small ones ..."})
    EXPECT_TRUE(isElision(Line)) << Line;
}

TEST(Elision, IsNoTitleAndNoProgress) {
  for (const char *Line : {"... Pass execution timing report ...", "Linking...",
                           "../src/a.c:1: warning", "cc -c snippet.c",
                           "... done", "[2/3] cc elided_copy.c"})
    EXPECT_FALSE(isElision(Line)) << Line;
}
