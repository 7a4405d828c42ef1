//===- MergeTest.cpp - Tests of adding profiles ---------------------------===//

#include "Profile/Builder.h"
#include "Profile/Merger.h"

#include <array>
#include <gtest/gtest.h>

using namespace phasetime;
using namespace phasetime::detail;

/// Returns a profile of nested phases, each with \p SelfNs, and one unit.
static Profile nest(std::initializer_list<const char *> Names,
                    uint64_t SelfNs) {
  PhaseTable Phases;
  TreeBuilder Tree;
  uint32_t Node = TreeNode::NoParent;
  for (const char *Name : Names) {
    Node = Tree.enter(Node, Phases.intern(Name));
    Tree[Node].SelfNs = SelfNs;
    Tree[Node].MaxDepth = SelfNs;
  }
  Profile P;
  P.Phases = std::move(Phases).take();
  P.Tree = std::move(Tree).take();
  deriveInclusive(P.Tree);
  derivePhaseTotals(P);
  UnitRecord &Unit = P.Units.emplace_back();
  Unit.Name = "f";
  Unit.TotalNs = SelfNs;
  Unit.Phases = {{0, SelfNs}};
  canonicalize(P);
  return P;
}

static std::string summarize(const Profile &P) {
  std::string Text;
  for (const TreeNode &N : P.Tree)
    Text += P.Phases[N.Phase].Name + "=" + std::to_string(*N.InclusiveNs) + " ";
  for (const UnitRecord &U : P.Units)
    Text += U.Name + ":" + P.Phases[U.Phases[0].Phase].Name + " ";
  return Text + std::to_string(P.TotalNs);
}

TEST(Merge, OrderAndGroupingDoNotMatter) {
  Profile X = nest({"b", "a"}, 1), Y = nest({"a", "b", "a"}, 10),
          Z = nest({"b", "c"}, 100);
  std::string Expected = "a=30 b=20 a=10 b=202 a=1 c=100 f:b f:a f:b 232";
  EXPECT_EQ(summarize(merge(merge(X, Y), Z)), Expected);
  EXPECT_EQ(summarize(merge(Y, merge(Z, X))), Expected);
}

TEST(Merge, EachFigureCombinesByItsKind) {
  Profile Sum = merge(nest({"a"}, 2), nest({"a"}, 3));
  EXPECT_EQ(Sum.find("a")->SelfNs, 5U);
  EXPECT_EQ(Sum.find("a")->MaxDepth, 3U);
  EXPECT_EQ(Sum.find("a")->Count, std::nullopt);
  EXPECT_EQ(Sum.find("b"), nullptr);
}

TEST(Merge, SumsSaturate) {
  Profile Huge = nest({"a"}, ~uint64_t(0) - 1);
  EXPECT_EQ(merge(Huge, Huge).TotalNs, ~uint64_t(0));
}

TEST(Merge, DifferenceUndoesItAndNeverGoesNegative) {
  Profile X = nest({"b", "a"}, 1), Y = nest({"b", "c"}, 10);
  EXPECT_EQ(summarize(difference(merge(X, Y), X)), summarize(Y));
  EXPECT_EQ(summarize(difference(X, merge(X, Y))), "0");
}

TEST(Merge, CpuTotalCoversThePartsThatHaveOnlyWallTime) {
  Profile Wall = nest({"a"}, 2), Cpu = nest({"a"}, 30);
  Cpu.TotalCpuNs = 10;
  EXPECT_EQ(merge(Wall, Cpu).TotalCpuNs, 12U);
  EXPECT_EQ(merge(Cpu, Wall).TotalCpuNs, 12U);
  EXPECT_EQ(merge(Wall, Wall).TotalCpuNs, std::nullopt);
}

TEST(Merge, KeepsTheLongestRunAndCountsEqualNotes) {
  Profile A, B;
  A.ElapsedNs = 5;
  A.Notes = {{"Untimed", "A VM was killed."}};
  B.ElapsedNs = 7;
  B.Notes = {{"Untimed", "A VM was killed."}, {"Unseen", "Templates."}};
  Profile Sum = merge(merge(A, B), A);
  EXPECT_EQ(Sum.ElapsedNs, 17U);
  EXPECT_EQ(Sum.LongestElapsedNs, 7U);
  ASSERT_EQ(Sum.Notes.size(), 2U);
  EXPECT_EQ(Sum.Notes[0].Label, "Unseen");
  EXPECT_EQ(Sum.Notes[1].Count, 3U);
}

TEST(Merge, CountsAPartWithoutCpuTimesByItsWallTime) {
  Profile Wall;
  Wall.Phases.emplace_back().Name = "gvn";
  Wall.Phases[0].SelfNs = Wall.TotalNs = 100;
  Profile Cpu = Wall;
  Cpu.Phases[0].SelfCpuNs = Cpu.TotalCpuNs = 7;
  for (const Profile &Sum : {merge(Wall, Cpu), merge(Cpu, Wall)}) {
    EXPECT_EQ(Sum.TotalCpuNs, 107U);
    EXPECT_EQ(Sum.Phases[0].SelfCpuNs, 107U);
    EXPECT_EQ(Sum.Phases[0].SelfNs, 200U);
  }
}

TEST(Merge, OnlyARecordedProcessIsARun) {
  Profile Recorded;
  Recorded.Process.emplace().TakenUnixNs = 5;
  Profile Imported = Recorded;
  Imported.Process->Id = 1;
  Imported.Origin.Sources = {"chrome-trace"};
  Profile Sum = merge(Recorded, Imported);
  ASSERT_EQ(Sum.Runs.size(), 1U);
  EXPECT_EQ(Sum.Runs.begin()->second, 5U);
}

TEST(Merge, CpuTimesAreTheSameInAnyOrderAndGrouping) {
  Profile Parts[] = {nest({"a"}, 1000), nest({"a"}, 2000), nest({"b"}, 50)};
  Parts[0].Phases[0].SelfCpuNs = 100;
  Parts[2].Phases[0].SelfCpuNs = Parts[2].TotalCpuNs = 7;
  EXPECT_EQ(merge(Parts[0], Parts[1]).Phases[0].SelfCpuNs, 100U);
  std::array Order = {0, 1, 2};
  do {
    Profile Sum =
        merge(merge(Parts[Order[0]], Parts[Order[1]]), Parts[Order[2]]);
    EXPECT_EQ(Sum.Phases[0].SelfCpuNs, 2100U);
    EXPECT_EQ(Sum.Phases[0].SelfWithoutCpuNs, std::nullopt);
    EXPECT_EQ(Sum.TotalCpuNs, 2107U);
  } while (std::next_permutation(Order.begin(), Order.end()));
}

TEST(Merge, TiedUnitsAreCutByTheNamesOfTheirPhases) {
  Merger Sum;
  for (const char *Phase : {"c", "a", "b"})
    for (size_t I = 0; I != 3 * Profile::MaxSlowest; ++I)
      Sum.add(nest({Phase}, 1));
  Profile P = std::move(Sum).finish();
  ASSERT_EQ(P.Units.size(), Profile::MaxSlowest);
  EXPECT_EQ(P.Phases[P.Units.back().Phases[0].Phase].Name, "a");
}

TEST(Canonicalize, FoldsCountersThatShareAName) {
  Profile P;
  P.Counters = {{"n", "g", "", 1}, {"m", "g", "", 5}, {"n", "g", "", 2}};
  canonicalize(P);
  ASSERT_EQ(P.Counters.size(), 2U);
  EXPECT_EQ(P.Counters[1].Value, 3U);
}
