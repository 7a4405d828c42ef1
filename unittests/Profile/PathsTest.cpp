//===- PathsTest.cpp - Paths, as reports give them ------------------------===//

#include "Profile/Paths.h"
#include "gtest/gtest.h"

using namespace phasetime::detail;

namespace {

TEST(PathsTest, AnObjectTellsOfItsSource) {
  EXPECT_EQ(sourceOfObject("lib/CMakeFiles/t.dir/src/a.cpp.o"),
            "lib/src/a.cpp");
  EXPECT_EQ(sourceOfObject("t.dir/a.cpp.obj"), "a.cpp");
  EXPECT_EQ(sourceOfObject("CMake...t.dir/src/a.c.o"), ".../src/a.c");
  EXPECT_EQ(sourceOfObject("CMakeFiles/t.dir/s...c/a.c.o"), "...c/a.c");
  EXPECT_EQ(sourceOfObject("x/a.o"), "x/a.o");
}

TEST(PathsTest, EitherSlashWillDo) {
  EXPECT_TRUE(endAlike("inc/a.h", "C:\\src\\inc\\a.h"));
  EXPECT_FALSE(endAlike("lib/a.h", "C:\\src\\inc\\a.h"));
}

bool mayBeSameSource(std::string_view A, std::string_view B) {
  SourceIndex<int> Index;
  Index.add(B, 0);
  return !Index.find(A).empty();
}

TEST(PathsTest, TheLastFolderTellsSourcesApart) {
  EXPECT_TRUE(mayBeSameSource("obj/x/util.o", "/src/x/util.cpp"));
  EXPECT_TRUE(mayBeSameSource("util.o", "y/util.cpp"));
  EXPECT_TRUE(mayBeSameSource("../util.cpp", "y/util.cpp"));
  EXPECT_TRUE(mayBeSameSource("lib/__/util.cpp", "y/util.cpp"));
  EXPECT_FALSE(mayBeSameSource("x/util.o", "y/util.cpp"));
  EXPECT_FALSE(mayBeSameSource("a.pb.cc", "a.cc"));
  EXPECT_FALSE(mayBeSameSource("a.c", "a.cpp"));
}

TEST(PathsTest, ANameWillDoIfOnlyOneInputHasIt) {
  const std::vector<phasetime::InputRecord> Inputs = {
      {"1", 0, "/src/a.cpp"}, {"2", 0, "/x/b.cpp"}, {"3", 0, "/y/b.cpp"}};
  using Found = std::vector<const phasetime::InputRecord *>;
  phasetime::Profile P;
  P.SlowestInputs = Inputs;
  EXPECT_EQ(indexInputs(P).find("app.p/a.cpp"),
            Found{&P.SlowestInputs.front()});
  EXPECT_EQ(indexInputs(P).find("y/b.cpp"), Found{&P.SlowestInputs.back()});
  EXPECT_EQ(indexInputs(P).find("obj/b.cpp"), Found{});

  // An input that is not listed may have the same name.
  P.NumInputs = Inputs.size() + 1;
  EXPECT_EQ(indexInputs(P).find("app.p/a.cpp"), Found{});
}

} // namespace
