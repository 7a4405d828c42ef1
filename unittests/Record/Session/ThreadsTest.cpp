//===- ThreadsTest.cpp - Tests of recording on many threads ---------------===//

#include "../TestSession.h"
#include "phasetime/Record/Fiber.h"
#include "phasetime/Record/Handoff.h"
#include "phasetime/Record/Span.h"
#include "phasetime/Record/Unit.h"

using namespace phasetime;
using namespace phasetime::test;

TEST(Threads, ExitedThreadsFoldIntoOneRecord) {
  TestSession S;
  setThreadName("main");
  Scope Outer(A);
  for (int I = 0; I != 3; ++I)
    onNewThread([&] {
      setThreadName("worker");
      Scope Work(A);
      S.advance(2);
    });
  Profile P = snapshot();
  EXPECT_EQ(figuresOf("a", P), "count=4 self=12 inclusive=12 open=1");
  EXPECT_EQ(P.ElapsedNs, 6U);
  ASSERT_EQ(P.Threads.size(), 2U);
  EXPECT_EQ(P.Threads[0].Name, "main");
  EXPECT_TRUE(P.Threads[0].Alive);
  EXPECT_EQ(P.Threads[0].OpenScopes.at(0).Ns, 6U);
  EXPECT_EQ(P.Threads[1].Name, "worker");
  EXPECT_FALSE(P.Threads[1].Alive);
  EXPECT_EQ(P.Threads[1].Count, 3U);
  EXPECT_EQ(describe(P.Threads[1].Tree.at(0)), "count=3 self=6 inclusive=6");
}

TEST(Threads, HandedOverWorkAddsOnlyInclusiveTime) {
  TestSession S;
  Handoff From;
  {
    Scope Outer(A);
    S.advance(1);
    From = Handoff::capture();
  }
  onNewThread([&] {
    {
      Scope Work(B, From);
      S.advance(4);
    }
    S.advance(100);
    Scope Deeper(B, From.child(C));
    S.advance(2);
  });
  EXPECT_EQ(pathsOf(), "a a/b a/c a/c/b");
  EXPECT_EQ(figuresOf("a"), "count=1 self=1 inclusive=7");
  EXPECT_EQ(figuresOf("c"), "count=0 self=0 inclusive=2");
}

/// Hands 8 tasks to \p NumWorkers threads, or with 0 runs them in place.
static Profile runPool(unsigned NumWorkers) {
  RecordOptions Options;
  Options.Clock = ClockKind::Step;
  TestSession S(Options);
  {
    Scope Outer(A);
    std::atomic<int> Left{8};
    auto Work = [&, From = Handoff::capture()] {
      while (Left-- > 0) {
        Scope Task(B, From), Inner(C);
      }
    };
    std::vector<std::thread> Workers(NumWorkers);
    for (std::thread &Worker : Workers)
      Worker = std::thread(Work);
    for (std::thread &Worker : Workers)
      Worker.join();
    Work();
  }
  return snapshot();
}

TEST(Threads, StepClockGivesOneProfileForAnyNumberOfWorkers) {
  for (unsigned NumWorkers : {0, 1, 2, 8}) {
    Profile P = runPool(NumWorkers);
    EXPECT_EQ(pathsOf(P), "a a/b a/b/c");
    EXPECT_EQ(figuresOf("a", P), "count=1 self=1000000 inclusive=25000000");
    EXPECT_EQ(figuresOf("b", P), "count=8 self=16000000 inclusive=24000000");
    EXPECT_EQ(P.ElapsedNs, 25000000U);
    EXPECT_TRUE(P.Threads.empty());
  }
}

TEST(Threads, SpanEndsOnAnotherThread) {
  TestSession S;
  Unit Function("f");
  Span Link;
  {
    Scope Outer(A);
    Link = Span(B, Function);
  }
  S.advance(3);
  EXPECT_EQ(figuresOf("b"), "count=1 self=3 inclusive=3 open=1");
  onNewThread([&] {
    S.advance(2);
    Link.end();
  });
  S.advance(100);
  EXPECT_EQ(figuresOf("a"), "count=1 self=0 inclusive=5");
  EXPECT_EQ(figuresOf("b"), "count=1 self=5 inclusive=5");
  EXPECT_EQ(Function.finish().count(), 5);
  EXPECT_EQ(snapshot().Misuse.total(), 0U);
}

TEST(Threads, SpanMayOutliveItsThread) {
  TestSession S;
  Span Link;
  onNewThread([&] {
    Scope Outer(A);
    Link = Span(B);
  });
  S.advance(3);
  EXPECT_FALSE(snapshot().Threads.at(0).Alive);
  Link.end();
  S.advance(100);
  EXPECT_EQ(figuresOf("a"), "count=1 self=0 inclusive=3");
  EXPECT_EQ(figuresOf("b"), "count=1 self=3 inclusive=3");
}

TEST(Threads, SpanMayOutliveTheRecording) {
  Span Link;
  {
    TestSession S;
    Link = Span(A);
  }
  TestSession Next;
  Link.end();
  EXPECT_EQ(pathsOf(), "");
}

TEST(Threads, MisusedFibersAreCounted) {
  TestSession S;
  {
    Fiber F;
    EXPECT_FALSE(F.park());
    EXPECT_TRUE(F.resume());
    EXPECT_FALSE(F.resume());
    detail::enter(A);
    S.advance(1);
  }
  S.advance(10);
  EXPECT_EQ(figuresOf("a"), "count=1 self=1 inclusive=1");
  EXPECT_EQ(snapshot().Misuse.StrayLeaves, 2U);
  EXPECT_EQ(snapshot().Misuse.SkippedScopes, 1U);
}

TEST(Threads, FiberRunningBeforeTheRecordingParksItsScopes) {
  Fiber F;
  F.resume();
  TestSession S;
  Scope Work(A);
  S.advance(1);
  onNewThread([&] { EXPECT_FALSE(F.park()); });
  EXPECT_TRUE(F.park());
  S.advance(1000);
  onNewThread([&] {
    F.resume();
    Work.end();
    F.park();
  });
  EXPECT_EQ(figuresOf("a"), "count=1 self=1 inclusive=1");
  EXPECT_EQ(snapshot().Misuse.total(), 1U);
}

static void doBusyWork(unsigned Rounds) {
  for (unsigned I = 0; I != Rounds; ++I) {
    Unit Function("f");
    Scope Outer(A, Function), Inner(B), Again(A);
    Again.suspend();
    Again.switchTo(C);
  }
}

/// Runs busy, short-lived threads while this one repeats \p Disturb.
template <typename Fn> static void race(Fn Disturb) {
  std::atomic<int> Running{2};
  auto Spawn = [&] {
    for (int I = 0; I != 25; ++I)
      onNewThread([] { doBusyWork(400); });
    --Running;
  };
  std::thread First(Spawn), Second(Spawn);
  while (Running)
    Disturb();
  First.join();
  Second.join();
}

static RecordOptions everythingOn() {
  RecordOptions Options;
  Options.Metrics = {Metric::Latency};
  Options.TimelineEvents = 1000;
  return Options;
}

TEST(Threads, SnapshotsOfBusyThreadsAddUpAndChangeNothing) {
  TestSession S(everythingOn(), TestSession::Real);
  uint64_t LastCount = 0;
  race([&] {
    Profile P = snapshot();
    const PhaseTotals *Outer = P.find("a");
    if (!Outer)
      return;
    EXPECT_GE(*Outer->Count, std::exchange(LastCount, *Outer->Count));
    EXPECT_EQ(*Outer->InclusiveNs, P.TotalNs + *Outer->SuspendedNs);
    EXPECT_LE(P.TotalNs, *P.ElapsedNs * 2);
  });
  Profile P = snapshot();
  EXPECT_EQ(P.find("a")->Count, 40000U);
  EXPECT_EQ(P.find("a")->RecursiveCount, 20000U);
  EXPECT_EQ(P.find("c")->Latency->Count, 20000U);
  EXPECT_EQ(P.UnitKinds["function"].Latency.Count, 20000U);
  // Each round has four activations and a suspension.
  EXPECT_EQ(P.Trace->Events.size() + P.Trace->Dropped, 100000U);
  EXPECT_EQ(P.Misuse.total(), 0U);
}

TEST(Threads, ControlsRaceSafelyWithBusyThreads) {
  TestSession S(everythingOn(), TestSession::Real);
  race([] {
    resetRecording();
    suspendRecording();
    setGroupEnabled("other", false);
    resumeRecording();
    setGroupEnabled("other", true);
    Profile P = snapshot();
    EXPECT_LE(P.TotalNs, *P.ElapsedNs * 2 + 1000000000);
    for (const auto &Kind : detail::MisuseFields)
      EXPECT_EQ(P.Misuse.*Kind.Member, 0U) << Kind.Noun;
  });
  resetRecording();
  doBusyWork(5);
  EXPECT_EQ(totals(A).Count, 10U);
}

TEST(Threads, RecordingsStartAndStopAroundBusyThreads) {
  race([] { TestSession S({}, TestSession::Real); });
  TestSession S;
  doBusyWork(1);
  EXPECT_EQ(pathsOf(), "a a/b a/b/a* a/b/c");
}
