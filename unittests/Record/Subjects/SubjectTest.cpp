//===- SubjectTest.cpp - What the time was spent on -----------------------===//

#include "phasetime/Record/Subject.h"
#include "../TestSession.h"
#include "Record/Subjects/SubjectTable.h"

#include <thread>

using namespace phasetime;
using namespace phasetime::test;
using detail::SubjectTable;

static std::string subject(std::string_view Kind, std::string_view Name) {
  for (const SubjectTotals &S : snapshot().Subjects)
    if (S.Kind == Kind && S.Name == Name)
      return "count=" + std::to_string(S.Count.value_or(0)) +
             " self=" + std::to_string(S.SelfNs.value_or(0)) + " inclusive=" +
             (S.InclusiveNs ? std::to_string(*S.InclusiveNs) : "-");
  return "absent";
}

TEST(Subject, SelfTimeLeavesOutOnlyItsOwnKind) {
  TestSession Session;
  {
    SubjectScope Outer("script", "a");
    Session.advance(1);
    SubjectScope Other("query", "q");
    Session.advance(10);
    SubjectScope Inner("script", "b");
    Session.advance(100);
  }
  EXPECT_EQ(subject("script", "a"), "count=1 self=11 inclusive=111");
  EXPECT_EQ(subject("script", "b"), "count=1 self=100 inclusive=100");
  EXPECT_EQ(subject("query", "q"), "count=1 self=110 inclusive=110");
}

TEST(Subject, RecursionCountsOnce) {
  TestSession Session;
  {
    SubjectScope First("script", "a");
    Session.advance(1);
    SubjectScope Between("script", "b");
    Session.advance(10);
    SubjectScope Again("script", "a");
    Session.advance(100);
  }
  EXPECT_EQ(subject("script", "a"), "count=2 self=101 inclusive=111");
  EXPECT_EQ(subject("script", "b"), "count=1 self=10 inclusive=110");
}

TEST(Subject, EndingOneEndsThoseInside) {
  TestSession Session;
  SubjectScope Outer("script", "a");
  SubjectScope Inner("script", "b");
  Session.advance(5);
  Outer.end();
  Session.advance(50);
  Inner.end();
  EXPECT_EQ(subject("script", "b"), "count=1 self=5 inclusive=5");
}

TEST(Subject, ResetDropsEndedAndOpenOnes) {
  TestSession Session;
  addSubject("script", "ended", 1, 1, 1);
  SubjectScope Open("script", "a");
  Session.advance(5);
  resetRecording();
  {
    SubjectScope Again("script", "a");
    Session.advance(7);
  }
  Open.end();
  EXPECT_EQ(subject("script", "ended"), "absent");
  EXPECT_EQ(subject("script", "a"), "count=1 self=7 inclusive=7");
}

TEST(Subject, CountsOnlyWhileRecording) {
  addSubject("script", "a", 1, 1, 1);
  {
    TestSession Earlier;
    addSubject("script", "a", 1, 10, 10);
    suspendRecording();
  }
  TestSession Session;
  addSubject("script", "a", 1, 100, 100);
  suspendRecording();
  addSubject("script", "a", 1, 1000, 1000);
  resumeRecording();
  EXPECT_EQ(subject("script", "a"), "count=1 self=100 inclusive=100");
}

TEST(Subject, ThreadsAddUp) {
  TestSession Session;
  auto Add = [] {
    for (int I = 0; I < 5000; ++I)
      addSubject("script", "a", 1, 2, 3);
  };
  std::thread First(Add), Second(Add);
  snapshot();
  First.join();
  Second.join();
  EXPECT_EQ(subject("script", "a"), "count=10000 self=20000 inclusive=30000");
}

TEST(Subject, AnEmptyNameStandsForTheRest) {
  TestSession Session;
  addSubject("script", "", 3, 20, 30);
  EXPECT_EQ(subject("script", "(others)"), "count=3 self=20 inclusive=-");
}

TEST(SubjectTable, KeepsTheSlowestAndTheTotal) {
  SubjectTable Table;
  Table.add("script", "slow", {1, 5, 5});
  for (int I = 0; I < 10000; ++I)
    Table.add("script", std::to_string(I), {1, 1, 1});
  std::vector<SubjectTotals> Rows;
  Table.appendTo(Rows);

  uint64_t SelfNs = 0, NumSlow = 0;
  for (const SubjectTotals &Row : Rows) {
    SelfNs += Row.SelfNs.value_or(0);
    NumSlow += Row.Name == "slow";
  }
  EXPECT_LE(Rows.size(), SubjectTable::MaxNames + 1);
  EXPECT_EQ(SelfNs, 10005U);
  EXPECT_EQ(NumSlow, 1U);
}

TEST(SubjectTable, SumsKindsPastTheLimitAsOne) {
  SubjectTable Table;
  for (size_t I = 0; I < SubjectTable::MaxKinds + 10; ++I)
    Table.add(std::to_string(I), "a", {1, 1, 1});
  std::vector<SubjectTotals> Rows;
  Table.appendTo(Rows);
  ASSERT_EQ(Rows.size(), SubjectTable::MaxKinds + 1);
  EXPECT_EQ(Rows.back().Kind, "(others)");
  EXPECT_EQ(Rows.back().Count, 10U);
}
