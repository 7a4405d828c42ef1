//===- PrefixesTest.cpp - Tests of finding a log's prefixes ---------------===//

#include "Import/Input/Prefixes.h"

#include "gtest/gtest.h"

using namespace phasetime::importer;
using llvm::StringRef;

/// In these tests, a report begins with the word "Title".
static std::string unprefixed(StringRef Text) {
  std::optional<UnprefixedText> Result =
      removePrefixes(Text, [](StringRef Line) { return Line.find("Title"); });
  return Result ? Result->Text : "(none)";
}

TEST(Prefixes, KeepIndentation) {
  EXPECT_EQ(unprefixed("> Title\n>   a\n>\n"), " Title\n   a\n\n");
}

TEST(Prefixes, MayChangeTheirNumbersAndPadding) {
  EXPECT_EQ(unprefixed("[ 9.5] Title\n[10.25] a"), " Title\n a");
}

TEST(Prefixes, MustBeShared) {
  EXPECT_EQ(unprefixed("see Title\na\nb\n"), "(none)");
}

TEST(Prefixes, DoNotEndInsideAWord) {
  EXPECT_EQ(unprefixed("1 Title\n2 a\n3.5 b\n"), " Title\n a\n3.5 b\n");
}

TEST(Prefixes, TellWritersApart) {
  EXPECT_EQ(unprefixed("1>Title\n2>Title\n1>a\nnoise\n2>b\nend\n"),
            "noise\nTitle\na\nTitle\nb\nend\n");
}
