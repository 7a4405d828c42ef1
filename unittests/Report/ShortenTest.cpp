//===- ShortenTest.cpp ----------------------------------------------------===//

#include "Report/Shorten.h"
#include "gmock/gmock.h"

using namespace phasetime::detail;
using testing::ElementsAre;

namespace {

TEST(Shorten, LeavesWhatFits) {
  EXPECT_EQ(shorten("std::vector<int>::size()", 24),
            "std::vector<int>::size()");
}

TEST(Shorten, DropsAJavaPackageFirst) {
  EXPECT_EQ(shorten("java.util.concurrent.Phaser.arrive(int)", 24),
            "...Phaser.arrive(int)");
}

TEST(Shorten, KeepsBothEndsOfAChainOfIncludes) {
  const std::string Chain = "/src/one/a.cc -> /inc/b.h -> /inc/c.h -> /inc/d.h";
  EXPECT_EQ(shorten(Chain, 40), "/src/one/a.cc -> /inc/b.h -> c.h -> d.h");
  EXPECT_EQ(shorten(Chain, 30), "one/a.cc -> b.h -> c.h -> d.h");
  EXPECT_EQ(shorten(Chain, 24), "a.cc -> ... -> d.h");
}

TEST(Shorten, TakesFromTheInsideOfACppName) {
  const std::string Name =
      "lib::io::Table<lib::Pair<long, double>>::insert(lib::Key const&)";
  EXPECT_EQ(shorten(Name, 56),
            "lib::io::Table<Pair<long, double>>::insert(Key const&)");
  EXPECT_EQ(shorten(Name, 48), "lib::io::Table<Pair<...>>::insert(Key const&)");
  EXPECT_EQ(shorten(Name, 32), "lib::io::Table<...>::insert(...)");
  EXPECT_EQ(shorten(Name, 24), "Table<...>::insert(...)");
}

TEST(Shorten, DropsAReturnTypeFirst) {
  EXPECT_EQ(shorten("Pair<int, long> const& lib::make<int>(char) const", 30),
            "lib::make<int>(char) const");
}

TEST(Shorten, KnowsAnOperatorFromABracket) {
  EXPECT_EQ(shorten("Stream::operator<<<unsigned long long>(char const*)", 30),
            "Stream::operator<<<...>(...)");

  EXPECT_EQ(shorten("W<&P::operator->, unsigned long long>::get", 24),
            "W<...>::get");
  EXPECT_EQ(shorten("my_operator<unsigned long long>::run", 24),
            "my_operator<...>::run");
  EXPECT_EQ(shorten("P::operator-<unsigned long long>", 24),
            "P::operator-<...>");
  EXPECT_EQ(shorten("P::operator<<unsigned long long>", 24),
            "P::operator<<...>");
  EXPECT_EQ(shorten("sort<P::operator<(long) const::Less>::run", 24),
            "sort<...>::run");
}

TEST(Shorten, KeepsTheEndOfAPath) {
  EXPECT_EQ(shorten("/usr/include/c++/12/bits/stl_vector.h", 27),
            ".../12/bits/stl_vector.h");
}

TEST(Shorten, KeepsTheArgumentsThatDiffer) {
  EXPECT_THAT(shortenApart({"Table<unsigned long long>::insert(int, char)",
                            "Table<unsigned long long>::insert(int, long)"},
                           30),
              ElementsAre("Table<...>::insert(int, char)",
                          "Table<...>::insert(int, long)"));
}

TEST(Shorten, KeepsADifferenceWhereverItIs) {
  for (const char *Filler : {"x", "/x", "<x>"}) {
    std::string First;
    while (First.size() < 120)
      First += Filler;
    for (size_t At = First.find('x'); At != First.npos;
         At = First.find('x', At + 1)) {
      std::string Second = First;
      Second[At] = 'y';
      for (size_t Width : {24, 25, 26, 60, 119}) {
        std::vector<std::string> Short = shortenApart({First, Second}, Width);
        EXPECT_NE(Short[0], Short[1]) << Second << " in " << Width;
        EXPECT_LE(std::max(Short[0].size(), Short[1].size()), Width);
      }
    }
  }
}

TEST(Shorten, CutsBetweenCharacters) {
  EXPECT_EQ(shorten("一二三四五六七八九十", 24), "一二三...八九十");
}

} // namespace
