//===- SubjectTest.cpp - What the time was spent on -----------------------===//

#include "phasetime/Record/Subject.h"
#include "../TestSession.h"
#include "Record/Hooks.h"
#include "phasetime/Record/Fiber.h"

#include <thread>

using namespace phasetime;
using namespace phasetime::test;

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

TEST(Subject, KeepsTheSlowestAndTheTotal) {
  TestSession Session;
  addSubject("script", "slow", 1, 500, 500);
  for (int I = 0; I < 10000; ++I)
    addSubject("script", std::to_string(I), 1, 1, 1);
  Profile P = snapshot();
  uint64_t SelfNs = 0;
  for (const SubjectTotals &Row : P.Subjects)
    SelfNs += Row.SelfNs.value_or(0);
  EXPECT_EQ(P.Subjects.size(), Profile::MaxSubjects + 1);
  EXPECT_EQ(SelfNs, 10500U);
  EXPECT_EQ(P.Subjects.at(0).Name, "slow");
}

TEST(Subject, KeepsOneThatIsHeavyOnlyInSum) {
  TestSession Session;
  int NumNames = 0;
  for (int Round = 0; Round != 30; ++Round) {
    for (int I = 0; I != 1100; ++I)
      addSubject("script", std::to_string(NumNames++), 1, 200, 200);
    addSubject("script", "heavy", 1, 100, 100);
  }
  EXPECT_EQ(subject("script", "heavy"), "count=30 self=3000 inclusive=3000");
}

TEST(Subject, SumsKindsPastTheLimitAsOne) {
  TestSession Session;
  constexpr size_t MaxKinds = detail::SubjectSum::Recording.Kinds;
  for (size_t I = 0; I < MaxKinds + 10; ++I)
    addSubject(std::to_string(I), "a", 1, 1, 1);
  EXPECT_EQ(snapshot().Subjects.size(), MaxKinds + 1);
  EXPECT_EQ(subject("(others)", "a"), "count=10 self=10 inclusive=10");
}

TEST(Subject, OneThatIsLocalToAFileHasItsOwnRow) {
  TestSession Session;
  addSubject("function", "f", "a.c", 1, 1, 1);
  addSubject("function", "f", "z.c", 1, 9, 9);
  Profile P = snapshot();
  ASSERT_EQ(P.Subjects.size(), 2U);
  EXPECT_EQ(P.Subjects[0].File, "z.c");
  EXPECT_EQ(P.Subjects[0].SelfNs, 9U);
}

TEST(Subject, NeedNotNestWithScopes) {
  TestSession Session;
  Scope Parse(A);
  SubjectScope On("script", "a");
  Parse.end();
  Scope Run(B);
  Session.advance(5);
  On.end();
  Session.advance(50);
  Run.end();
  EXPECT_EQ(subject("script", "a"), "count=1 self=5 inclusive=5");
  EXPECT_EQ(snapshot().Misuse.total(), 0U);
}

TEST(Subject, EndsWithTheSkippedScopeThatItBeganIn) {
  TestSession S;
  Scope Request(A);
  SubjectScope Outliving("user", "u");
  Scope Skipped(B);
  SubjectScope JumpedOver("script", "a");
  S.advance(10);
  Request.end();
  S.advance(100);
  Profile P = snapshot();
  ASSERT_EQ(P.Subjects.size(), 1U);
  EXPECT_EQ(P.Subjects[0].Name, "a");
  EXPECT_EQ(P.Subjects[0].InclusiveNs, 10U);
}

TEST(Subject, UnwindingEndsThoseBegunSinceTheMark) {
  TestSession Session;
  SubjectScope Before("script", "before");
  uint64_t Mark = detail::mark();
  detail::enterSubject("script", "beside");
  detail::enter(A);
  detail::enterSubject("script", "inside");
  Session.advance(5);
  EXPECT_TRUE(detail::unwind(Mark));
  Session.advance(50);
  Before.end();
  EXPECT_EQ(subject("script", "inside"), "count=1 self=5 inclusive=5");
  EXPECT_EQ(subject("script", "beside"), "count=1 self=0 inclusive=5");
  EXPECT_EQ(subject("script", "before"), "count=1 self=50 inclusive=55");
}

TEST(Subject, UnwindingInAFiberLeavesThoseOfItsNewCaller) {
  TestSession Session;
  Fiber Coroutine;
  Coroutine.resume();
  uint64_t Mark = detail::mark();
  Coroutine.park();
  SubjectScope Caller("script", "caller");
  Coroutine.resume();
  detail::enterSubject("script", "callee");
  EXPECT_TRUE(detail::unwind(Mark));
  Coroutine.park();
  EXPECT_EQ(subject("script", "callee"), "count=1 self=0 inclusive=0");
  EXPECT_EQ(subject("script", "caller"), "absent");
}
