//===- PreemptionTest.cpp - Tests of time off the CPU ---------------------===//

#include "../TestSession.h"
#include "phasetime/Record/Span.h"
#include "phasetime/Record/Subject.h"
#include "phasetime/Record/Unit.h"

using namespace phasetime;
using namespace phasetime::test;

namespace {

/// A recording on a machine whose scheduler the test plays.
class ScheduledSession : public TestSession {
public:
  explicit ScheduledSession(RecordOptions Options = {})
      : TestSession(std::move(Options), Manual, &System) {
    NumCalls = 0;
  }

  void runUs(uint64_t Us) const {
    CpuNs += Us * 1000;
    advance(Us * 1000);
  }
  void preemptUs(uint64_t Us) const {
    ++Counts.Preemptions;
    advance(Us * 1000);
  }
  void sleepUs(uint64_t Us) const {
    ++Counts.Waits;
    advance(Us * 1000);
  }

  void faultUs(uint64_t Us) const {
    ++Counts.Faults;
    sleepUs(Us);
  }

  static inline unsigned NumCalls;

private:
  static std::optional<uint64_t> readCpuNs(ThreadId) {
    ++NumCalls;
    return CpuNs;
  }
  static detail::Scheduler::Switches countSwitches() {
    ++NumCalls;
    return Counts;
  }

  static inline uint64_t CpuNs;
  static inline detail::Scheduler::Switches Counts;
  static constexpr detail::Scheduler System{readCpuNs, countSwitches};
};

} // namespace

TEST(Preemption, LeavesPhasesWhetherOrNotTheTreeIsFull) {
  for (size_t TreeNodes : {0, 100}) {
    RecordOptions Options;
    Options.TreeNodes = TreeNodes;
    ScheduledSession S(Options);
    {
      Scope Outer(A);
      S.runUs(1000);
      Scope Inner(B);
      S.runUs(200);
      S.preemptUs(7000);
    }
    Profile P = snapshot();
    EXPECT_EQ(figuresOf("a", P), "count=1 self=1000000 inclusive=1200000");
    EXPECT_EQ(figuresOf("b", P), "count=1 self=200000 inclusive=200000");
    EXPECT_EQ(P.Tree.at(0).InclusiveNs, 1200000U);
    EXPECT_EQ(P.PreemptedNs, 7000000U);
    EXPECT_EQ(P.ElapsedNs, 8200000U);
  }
}

TEST(Preemption, SleepStillCounts) {
  ScheduledSession S;
  Scope Work(A);
  S.sleepUs(5000);
  Work.switchTo(B);
  S.preemptUs(3000);
  Work.end();
  EXPECT_EQ(totals(A).SelfNs, 5000000U);
  EXPECT_EQ(totals(B).SelfNs, 0U);
  EXPECT_EQ(snapshot().PreemptedNs, 3000000U);
}

TEST(Preemption, IsToldFromTheShortWaitsBeforeIt) {
  ScheduledSession S;
  for (int I = 0; I != 100; ++I) {
    // The first round shows the thread that it has to look for them.
    if (I == 1)
      resetRecording();
    Scope Work(A);
    S.sleepUs(20);
    Work.switchTo(B);
    S.runUs(1000);
    S.preemptUs(3000);
  }
  EXPECT_EQ(totals(A).SelfNs, 99 * 20000U);
  EXPECT_EQ(totals(B).SelfNs, 99 * 1000000U);
}

// Each write to a pipe may wake its reader, which then takes the CPU.
TEST(Preemption, BriefOnesAreTakenFromTheScopesThatHadThem) {
  ScheduledSession S;
  auto Round = [&] {
    for (int I = 0; I != 40; ++I) {
      Scope Write(A);
      S.runUs(3);
      S.preemptUs(7);
    }
    Scope Work(B);
    S.runUs(300);
  };
  // The thread has yet to look for them, so they stay where they were.
  Round();
  EXPECT_EQ(totals(A).SelfNs, 40 * 10000U);
  EXPECT_EQ(totals(B).SelfNs, 300000U);

  resetRecording();
  Round();
  EXPECT_EQ(totals(A).SelfNs, 40 * 3000U);
  EXPECT_EQ(totals(B).SelfNs, 300000U);
  EXPECT_EQ(snapshot().PreemptedNs, 40 * 7000U);
}

TEST(Preemption, BriefOnesInALongScopeAreNotLeftForTheShortOnesBefore) {
  ScheduledSession S;
  for (int Round = 0; Round != 2; ++Round) {
    resetRecording();
    for (int I = 0; I != 200; ++I) {
      Scope Quick(A);
      S.runUs(25);
    }
    Scope Write(B);
    for (int I = 0; I != 40; ++I) {
      S.runUs(25);
      S.preemptUs(50);
    }
  }
  EXPECT_EQ(totals(A).SelfNs, 5000000U);
  EXPECT_EQ(totals(B).SelfNs, 1000000U);
}

TEST(Preemption, IsNotHiddenByAPageFault) {
  ScheduledSession S;
  auto Interval = [&](const Phase &P, uint64_t PreemptedUs, uint64_t SleepUs) {
    Scope Work(P);
    S.faultUs(200);
    for (int I = 0; I != 10; ++I) {
      S.runUs(3000);
      S.preemptUs(PreemptedUs);
    }
    if (SleepUs)
      S.sleepUs(SleepUs);
  };
  // On a quiet machine, both waits count.
  Interval(A, 0, 5000);
  EXPECT_EQ(totals(A).SelfNs, 35200000U);

  resetRecording();
  S.preemptUs(6000);
  Interval(A, 6000, 0);
  EXPECT_EQ(totals(A).SelfNs, 30000000U);
  // No fault explains so long an absence.
  Interval(B, 6000, 1000000);
  EXPECT_EQ(totals(B).SelfNs, 1090200000U);
}

TEST(Preemption, NeverLeavesAScopeThatRanWithNoTime) {
  ScheduledSession S;
  Scope Work(A);
  S.preemptUs(20);
  Work.switchTo(B);
  S.runUs(1);
  S.preemptUs(4000);
  Work.end();
  EXPECT_EQ(totals(B).SelfNs, 1000U);
}

TEST(Preemption, ShortWaitsCostNoSystemCallOnAQuietMachine) {
  ScheduledSession S;
  Scope Outer(A);
  ScheduledSession::NumCalls = 0;
  for (int I = 0; I != 1500; ++I) {
    Scope Work(B);
    S.sleepUs(20);
  }
  EXPECT_EQ(ScheduledSession::NumCalls, 2U);
}

TEST(Preemption, OutsideEveryScopeIsTakenFromNone) {
  ScheduledSession S;
  Scope{A}.end();
  S.preemptUs(3000);
  Scope Work(A);
  S.runUs(1000);
  Work.end();
  EXPECT_EQ(totals(A).SelfNs, 1000000U);
  EXPECT_EQ(snapshot().PreemptedNs, 0U);
}

TEST(Preemption, LeavesUnitsSubjectsLatenciesAndSeries) {
  RecordOptions Options;
  Options.Metrics = {Metric::Latency, Metric::Series};
  ScheduledSession S(Options);
  Scope Outer(A);
  S.preemptUs(2000);
  Unit F("f");
  {
    SubjectScope On("script", "a");
    Scope Work(B, F);
    S.runUs(300);
    S.preemptUs(12000);
  }
  EXPECT_EQ(F.finish().count(), 300000);
  Profile P = snapshot();
  EXPECT_EQ(P.Units.at(0).StartNs, 2000000U);
  EXPECT_EQ(P.Units.at(0).Phases.at(0).Ns, 300000U);
  EXPECT_EQ(P.Subjects.at(0).InclusiveNs, 300000U);
  EXPECT_EQ(P.find("b")->Latency->SumNs, 300000U);
  EXPECT_EQ(P.find("b")->SeriesNs.back(), 300000U);
}

TEST(Preemption, StaysInTimelinesAndSpans) {
  RecordOptions Options;
  Options.TimelineEvents = 10;
  ScheduledSession S(Options);
  {
    Span Link(B);
    Scope Work(A);
    S.runUs(1000);
    S.preemptUs(4000);
  }
  EXPECT_EQ(snapshot().Trace->Events.at(0).DurationNs, 5000000U);
  EXPECT_EQ(totals(A).SelfNs, 1000000U);
  EXPECT_EQ(totals(B).SelfNs, 5000000U);
}

TEST(Preemption, LeavesTheCallersOpenScopesAndGoesWithAReset) {
  ScheduledSession S;
  Scope Work(A);
  S.runUs(1000);
  S.preemptUs(4000);
  EXPECT_EQ(totals(A).SelfNs, 1000000U);
  S.preemptUs(4000);
  resetRecording();
  S.runUs(500);
  EXPECT_EQ(totals(A).SelfNs, 500000U);
  EXPECT_EQ(snapshot().PreemptedNs, 0U);
}

TEST(Preemption, LeavesSampledTimeThoughATickComesLate) {
  RecordOptions Options;
  Options.Timing = Mode::Sampled;
  ScheduledSession S(Options);
  Unit F("f");
  Scope Work(A, F);
  S.runUs(1000);
  S.preemptUs(2000);
  S.Running->tick();
  S.preemptUs(2000);
  Work.switchTo(B);
  S.runUs(3000);
  S.Running->tick();
  Work.end();
  EXPECT_EQ(F.finish().count(), 4000000);
  EXPECT_EQ(snapshot().TotalNs, 4000000U);
  EXPECT_EQ(snapshot().PreemptedNs, 4000000U);
}

TEST(Preemption, AUsualScopeMakesNoSystemCall) {
  ScheduledSession S;
  Scope Outer(A);
  ScheduledSession::NumCalls = 0;
  for (int I = 0; I != 200; ++I) {
    Scope Work(B);
    S.runUs(99);
  }
  EXPECT_EQ(ScheduledSession::NumCalls, 0U);
}

TEST(Preemption, InterruptsDoNotAddUpToOne) {
  ScheduledSession S;
  for (int I = 0; I != 10000; ++I) {
    Scope Work(A);
    S.runUs(50);
    S.preemptUs(I % 100 ? 0 : 20);
  }
  Scope Work(B);
  S.runUs(200);
  Work.end();
  EXPECT_EQ(totals(B).SelfNs, 200000U);
}

TEST(Preemption, IsNotMeasuredByTheWallClockOrAHostsClock) {
  RecordOptions Options;
  Options.Clock = ClockKind::Wall;
  for (auto Which : {TestSession::Real, TestSession::Manual}) {
    TestSession S(Which == TestSession::Real ? Options : RecordOptions(),
                  Which);
    EXPECT_EQ(snapshot().PreemptedNs, std::nullopt);
  }
}

static RecordOptions withCpuTime(ClockKind Clock = ClockKind::Auto) {
  RecordOptions Options;
  Options.Clock = Clock;
  Options.Metrics = {Metric::Cpu};
  return Options;
}

TEST(CpuTime, LeavesOutWaitsAndPreemptionByEitherClock) {
  for (ClockKind Clock : {ClockKind::Auto, ClockKind::Wall}) {
    ScheduledSession S(withCpuTime(Clock));
    Unit F("f");
    Scope Work(A, F);
    S.runUs(200);
    S.preemptUs(3000);
    Work.switchTo(B);
    S.runUs(50);
    S.sleepUs(5000);
    onNewThread([] { EXPECT_EQ(totals(B).SelfCpuNs, 50000U); });
    Work.end();
    F.finish();
    EXPECT_EQ(totals(A).SelfNs, Clock == ClockKind::Wall ? 3200000U : 200000U);
    EXPECT_EQ(totals(A).SelfCpuNs, 200000U);
    EXPECT_EQ(totals(B).SelfNs, 5050000U);
    EXPECT_EQ(totals(B).SelfCpuNs, 50000U);
    EXPECT_EQ(snapshot().Units.at(0).CpuNs, 250000U);
  }
}

TEST(CpuTime, TakesOneSystemCallInAMillisecond) {
  ScheduledSession S(withCpuTime());
  Scope Outer(A);
  ScheduledSession::NumCalls = 0;
  for (int I = 0; I != 1000; ++I) {
    Scope Work(B);
    S.runUs(10);
  }
  EXPECT_EQ(ScheduledSession::NumCalls, 10U);
  EXPECT_EQ(totals(B).SelfCpuNs, 10000000U);
}

TEST(CpuTime, FindsShortWaitsAfterTheFirstMillisecond) {
  ScheduledSession S(withCpuTime());
  for (int I = 0; I != 2000; ++I) {
    Scope Work(A);
    S.sleepUs(20);
    Work.switchTo(B);
    S.runUs(30);
  }
  EXPECT_EQ(totals(A).SelfNs, 40000000U);
  EXPECT_EQ(totals(A).SelfCpuNs, 400000U);
  EXPECT_EQ(totals(B).SelfCpuNs, 60000000U);
}

TEST(Preemption, BeforeAnotherThreadsResetIsNotTakenAfterIt) {
  ScheduledSession S(withCpuTime());
  Scope Work(A);
  S.preemptUs(9000);
  onNewThread(resetRecording);
  S.runUs(1000);
  S.preemptUs(2000);
  Work.end();
  EXPECT_EQ(totals(A).SelfNs, 1000000U);
  EXPECT_EQ(totals(A).SelfCpuNs, 1000000U);
  EXPECT_EQ(snapshot().PreemptedNs, 2000000U);
}
