//===- RankingsTest.cpp - Tests of subjects and repeated units ------------===//

#include "Profile/Builder.h"
#include "Profile/RepeatTable.h"

#include <gtest/gtest.h>

using namespace phasetime;
using namespace phasetime::detail;

static SubjectTotals header(const std::string &Name, uint64_t Ns) {
  return {"header", Name, "", 1, Ns, 2 * Ns};
}

static std::string subjectsOf(const Profile &P) {
  std::string Text;
  for (const SubjectTotals &S : P.Subjects)
    Text += S.Name + "@" + S.File + "=" + std::to_string(S.SelfNs.value_or(0)) +
            " ";
  return Text;
}

TEST(Subjects, ThoseBeyondTheLimitShareOneRow) {
  Profile P;
  for (uint64_t Ns = 1; Ns <= Profile::MaxMerged + 3; ++Ns)
    P.Subjects.push_back(header("h" + std::to_string(Ns), Ns));
  P.Subjects.push_back({"function", "f", "", 1, 1, 1});
  canonicalize(P);

  ASSERT_EQ(P.Subjects.size(), Profile::MaxMerged + 2);
  EXPECT_EQ(P.Subjects[0].Name, "f");
  EXPECT_EQ(P.Subjects[1].Name, "h20003");
  const SubjectTotals &Rest = P.Subjects.back();
  EXPECT_EQ(Rest.Name, "(others)");
  EXPECT_EQ(Rest.Count, 3U);
  EXPECT_EQ(Rest.SelfNs, 1U + 2 + 3);
  EXPECT_EQ(Rest.InclusiveNs, std::nullopt);
}

TEST(Subjects, MergeInAnyOrderAndKeepTheirFiles) {
  Profile A, B, C;
  A.SourceFile = "a.c";
  A.Subjects = {{"function", "f", "", 1, 1, 1}, header("x.h", 5)};
  B.SourceFile = "b.c";
  B.Subjects = {{"function", "f", "", 1, 2, 2}, header("y.h", 7)};
  C.Subjects = {header("x.h", 4)};
  EXPECT_EQ(subjectsOf(merge(merge(A, B), C)), "f@=3 x.h@=9 y.h@=7 ");
  EXPECT_EQ(subjectsOf(merge(A, merge(C, B))), "f@=3 x.h@=9 y.h@=7 ");
  EXPECT_EQ(subjectsOf(difference(merge(B, C), B)), "x.h@=4 ");
}

TEST(SlowestInPhase, KeepsTheLeadersAndBreaksTiesByName) {
  std::vector<UnitShare> Slowest;
  for (const char *Name : {"g", "f", "e", "d", "c", "b"})
    keepIfSlowest(Slowest, {Name, "", "", 1});
  keepIfSlowest(Slowest, {"z", "", "", 2});
  std::string Names;
  for (const UnitShare &Share : Slowest)
    Names += Share.Name;
  EXPECT_EQ(Names, "zbcde");
  EXPECT_TRUE(mayBeSlowest(Slowest, 1, "a"));
  EXPECT_FALSE(mayBeSlowest(Slowest, 1, "f"));
}

TEST(RepeatTable, FindsANameAcrossKindsAndTables) {
  RepeatTable Main, Worker;
  Main.add("once", "baseline", 100);
  Main.add("twice", "baseline", 1);
  Worker.add("twice", "optimized", 10);
  Main.add(Worker);
  Profile P;
  Main.writeTo(P);

  ASSERT_EQ(P.RepeatedUnits.size(), 1U);
  const RepeatedUnit &Unit = P.RepeatedUnits[0];
  EXPECT_EQ(Unit.Name, "twice");
  EXPECT_EQ(Unit.Count, 2U);
  EXPECT_EQ(Unit.TotalNs, 11U);
  EXPECT_EQ(Unit.Kinds, (std::set<std::string>{"baseline", "optimized"}));
  EXPECT_FALSE(P.RepeatsAreLowerBounds);
}

TEST(RepeatTable, ForgetsRareNamesFirstAndSaysSo) {
  RepeatTable Table;
  for (size_t I = 0; I != 3 * RepeatTable::MaxNames; ++I) {
    Table.add("rare" + std::to_string(I), "baseline", 1);
    if (I % 1024 == 0)
      Table.add("frequent", "baseline", 1);
  }
  Profile P;
  Table.writeTo(P);

  ASSERT_EQ(P.RepeatedUnits.size(), 1U);
  EXPECT_EQ(P.RepeatedUnits[0].Count, 96U);
  EXPECT_TRUE(P.RepeatsAreLowerBounds);
}
