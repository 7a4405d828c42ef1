//===- WholeCommandTest.cpp - What lies outside a command's phases --------===//

#include "Simulation.h"

using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::compare::simulation;

namespace {

constexpr const char *Outside = "(outside every scope)";
constexpr const char *Whole = "(whole command)";

/// A command's milliseconds, and how it reports them.
struct Command {
  Program Phases = compiler();
  double BusyOutside = 100;
  double AsleepOutside = 0;
  /// Busy too, in the first phase.
  double Suspended = 0;
  double Megabytes = 100;
  /// If set, the report counts the ticks of a clock this slow, as GCC's does.
  double Tick = 0;
  /// Whether the phases run on another thread, while the main one is outside.
  bool InBackground = false;

  Profile run(const Machine &M, Random &R) const {
    Program All = Phases;
    All["~outside"] = BusyOutside;
    All["~suspended"] = Suspended;
    Profile P = M.run(All, R);
    P.ProcessCpuNs = P.TotalNs;
    P.PeakMemoryBytes = Megabytes * 1e6 * R.factor(0.005);
    uint64_t SuspendedNs = *P.Phases.back().SelfNs;
    P.Phases.resize(Phases.size());
    if (SuspendedNs)
      P.Phases[0].SuspendedNs = SuspendedNs;
    P.TotalNs = 0;
    for (PhaseTotals &Phase : P.Phases) {
      if (Tick)
        Phase.SelfNs = countTicks(*Phase.SelfNs, R);
      Phase.SelfCpuNs = Phase.SelfNs;
      P.TotalNs += *Phase.SelfNs;
    }
    P.ElapsedNs =
        *P.ProcessCpuNs + AsleepOutside * 1e6 - (InBackground ? P.TotalNs : 0);
    P.Threads.resize(InBackground ? 2 : 1);
    if (Tick)
      P.Origin.Sources = {"gcc"};
    return P;
  }

private:
  /// A phase's many short turns each have a small chance of seeing a tick.
  uint64_t countTicks(double Ns, Random &R) const {
    uint64_t Ticks = 0;
    for (double Left = Ns / 1e6 / Tick; (Left += std::log(R.uniform())) > 0;)
      ++Ticks;
    return Ticks * uint64_t(Tick * 1e6);
  }
};

/// Compares \p Base with what \p Change makes of it.
TrialCounts decideChanged(const Machine &M, const Command &Base,
                          const std::function<void(Command &)> &Change,
                          const GateOptions &Options = {}) {
  Command New = Base;
  Change(New);
  return decide(
      [&](Random &R, size_t) { return Pair{Base.run(M, R), New.run(M, R)}; },
      Options);
}

void unchanged(Command &) {}

TEST(WholeCommand, UnchangedCommandsPass) {
  for (double Ms : {5, 100, 5000}) {
    Command Base;
    Base.BusyOutside = Ms;
    TrialCounts T = decideChanged(Noisy, Base, unchanged);
    EXPECT_LE(T.Failed, atMost(2)) << Ms;
    EXPECT_GE(T.Passed, atLeast(90)) << Ms;
  }
}

TEST(WholeCommand, APhaseIsCaughtAsWellAsEver) {
  GateOptions Options;
  Options.Threshold = 0.015;
  Options.SharedTolerance = 0.1;
  Machine M = {0.08, 0.01};
  auto Plant = [](Command &C) { C.Phases["c"] *= 1.03; };
  EXPECT_GE(decideChanged(M, {}, Plant, Options).First["c"], atLeast(95));
  EXPECT_GE(decideChanged(M, {}, unchanged, Options).Passed, atLeast(90));
}

TEST(WholeCommand, TimeOutsideIsARow) {
  auto Busy = [](Command &C) { C.BusyOutside += 40; };
  EXPECT_GE(decideChanged(Noisy, {}, Busy).Named[{Outside}], atLeast(95));
  auto Asleep = [](Command &C) { C.AsleepOutside += 40; };
  EXPECT_GE(decideChanged(Noisy, {}, Asleep).Named[{Outside}], atLeast(95));
}

TEST(WholeCommand, ASlowerStartAloneDoesNotFail) {
  Command Base;
  Base.BusyOutside = 5;
  auto Double = [](Command &C) { C.BusyOutside *= 2; };
  EXPECT_EQ(decideChanged(Steady, Base, Double).Passed, numTrials());
}

TEST(WholeCommand, TheRowThatAddsMostIsNamedFirst) {
  TrialCounts T = decideChanged(Noisy, {}, [](Command &C) {
    C.Phases["a"] *= 1.2;
    C.Phases["g"] *= 3;
    C.BusyOutside *= 2.5;
  });
  EXPECT_EQ(T.First[Outside], numTrials());
}

TEST(WholeCommand, SuspendedTimeIsARow) {
  Command Base;
  Base.Suspended = 200;
  auto Longer = [](Command &C) { C.Suspended *= 1.3; };
  EXPECT_GE(decideChanged(Noisy, Base, Longer).Named[{"a (suspended)"}],
            atLeast(95));
}

TEST(WholeCommand, StallsPreventAPassOnlyIfTheyRecur) {
  Command Usual, Stalled;
  Stalled.AsleepOutside = 5000;
  auto StallEvery = [&](size_t Period) {
    auto Runs = [&](Random &R, size_t Number) {
      const Command &New = Number % Period == 2 ? Stalled : Usual;
      return Pair{Usual.run(Steady, R), New.run(Steady, R)};
    };
    return decide(Runs, {}, 120);
  };
  EXPECT_EQ(StallEvery(8).Passed, 0U);
  EXPECT_EQ(StallEvery(1000).Passed, numTrials());
}

TEST(WholeCommand, AFewPairsThatAreMuchSlowerDoNotPass) {
  Command Base;
  Gate Judge({});
  Random R;
  // The wait is in a phase, and the runs differ too much to be sure of it.
  for (uint64_t WaitMs : {10, 2000, 400}) {
    Profile New = Base.run(Exact, R);
    *New.Phases[0].SelfNs += WaitMs * 1000000;
    New.TotalNs += WaitMs * 1000000;
    *New.ElapsedNs += WaitMs * 1000000;
    Judge.add(Base.run(Exact, R), New);
  }
  EXPECT_EQ(Judge.finish().Status, Verdict::Undecided);
}

TEST(WholeCommand, MovingAScopeIsFree) {
  auto Remove = [](Command &C) {
    C.BusyOutside += C.Phases["b"];
    C.Phases.erase("b");
  };
  EXPECT_GE(decideChanged(Steady, {}, Remove).Passed, atLeast(98));
  auto Add = [](Command &C) { C.BusyOutside -= C.Phases["x"] = 90; };
  EXPECT_GE(decideChanged(Steady, {}, Add).Passed, atLeast(98));
}

TEST(WholeCommand, AFasterBackgroundThreadAccusesNothing) {
  Command Base;
  Base.InBackground = true;
  Base.AsleepOutside = 1500;
  auto Faster = [](Command &C) { C.Phases = scaled(C.Phases, 0.5); };
  EXPECT_EQ(decideChanged(Steady, Base, Faster).Passed, numTrials());
  Command Busier = Base;
  Busier.BusyOutside = 500;
  EXPECT_EQ(decideChanged(Steady, Busier, Faster).Passed, numTrials());
  auto Sleepier = [](Command &C) { C.AsleepOutside *= 1.2; };
  EXPECT_EQ(decideChanged(Steady, Base, Sleepier).First[Outside], numTrials());
}

TEST(WholeCommand, ASlowerBackgroundThreadSavesNothing) {
  Command Base;
  Base.InBackground = true;
  Base.AsleepOutside = 1500;
  auto Slower = [](Command &C) { C.Phases["c"] *= 1.3; };
  EXPECT_EQ(decideChanged(Steady, Base, Slower).Named[{"c"}], numTrials());
}

TEST(WholeCommand, LessIdlingSavesNothing) {
  Command Base, Slower;
  Slower.Phases["c"] += 30;
  // A worker is suspended for whatever is left of two seconds.
  auto Run = [](const Command &C, Random &R) {
    Profile P = C.run(Steady, R);
    P.Phases[0].SuspendedNs = 2'000'000'000 - *P.ProcessCpuNs;
    P.ElapsedNs = 2'000'000'000;
    return P;
  };
  TrialCounts T = decide(
      [&](Random &R, size_t) { return Pair{Run(Base, R), Run(Slower, R)}; });
  EXPECT_EQ(T.Named[{"c"}], numTrials());
  Base.Suspended = 30;
  auto Resume = [](Command &C) {
    C.Phases["c"] += std::exchange(C.Suspended, 0);
  };
  EXPECT_EQ(decideChanged(Steady, Base, Resume).Passed, numTrials());
}

TEST(WholeCommand, ASleepInAPhaseFailsOnABusyMachine) {
  Command Base;
  Base.Phases = {{"a", 4}};
  Base.BusyOutside = 1;
  auto Run = [&](uint64_t SleepNs, Random &R) {
    Profile P = Base.run(Noisy, R);
    *P.Phases[0].SelfNs += SleepNs;
    P.TotalNs += SleepNs;
    // A run waits for a CPU twice as long as it works, and at times far longer.
    *P.ElapsedNs += SleepNs + 1e7 * R.factor(1);
    return P;
  };
  auto Decide = [&](uint64_t SleepNs) {
    return decide(
        [&](Random &R, size_t) { return Pair{Run(0, R), Run(SleepNs, R)}; }, {},
        200);
  };
  EXPECT_EQ(Decide(1'000'000).Passed, 0U);
  EXPECT_GE(Decide(0).Passed, atLeast(90));
}

TEST(WholeCommand, WithNoReportTheWholeIsJudged) {
  Command Base;
  Base.Phases.clear();
  EXPECT_GE(decideChanged(Noisy, Base, unchanged).Passed, atLeast(90));
  auto Slower = [](Command &C) { C.BusyOutside *= 1.15; };
  EXPECT_GE(decideChanged(Noisy, Base, Slower).First[Whole], atLeast(95));
  EXPECT_LE(decideChanged({0.8, 0}, Base, unchanged).Passed, atMost(5));
}

TEST(WholeCommand, ACoarseReportNamesRowsButDoesNotBlockAPass) {
  Command Base;
  Base.Tick = 10;
  TrialCounts Same = decideChanged(Noisy, Base, unchanged);
  EXPECT_LE(Same.Failed, atMost(3));
  EXPECT_GE(Same.Passed, atLeast(90));
  auto Plant = [](Command &C) { C.Phases["f"] *= 4; };
  EXPECT_GE(decideChanged(Noisy, Base, Plant).First["f"], atLeast(90));
}

TEST(WholeCommand, OneStepOfACoarseClockIsNoSlowdown) {
  Command Base;
  Base.Phases = {{"a", 130}};
  auto WithStray = [&](double Ms) {
    return decide([&, Ms](Random &R, size_t Number) {
      Command New = Base;
      New.Phases["stray " + std::to_string(Number)] = Ms;
      Pair Runs = {Base.run(Exact, R), New.run(Exact, R)};
      Runs.first.Origin.Sources = Runs.second.Origin.Sources = {"gcc"};
      return Runs;
    });
  };
  EXPECT_EQ(WithStray(10).Failed, 0U);
  EXPECT_EQ(WithStray(30).First["stray 0"], numTrials());
}

TEST(WholeCommand, MemoryIsJudgedOnlyOnRequest) {
  auto Larger = [](Command &C) { C.Megabytes *= 1.15; };
  EXPECT_EQ(decideChanged(Steady, {}, Larger).Passed, numTrials());
  GateOptions Options;
  Options.MemoryThreshold = 0.1;
  EXPECT_EQ(decideChanged(Steady, {}, Larger, Options).First["(peak memory)"],
            numTrials());
  Options.MemoryThreshold = 0.2;
  EXPECT_EQ(decideChanged(Steady, {}, Larger, Options).Passed, numTrials());
}

TEST(WholeCommand, SaysHowMuchThePhasesCover) {
  Command C;
  C.BusyOutside = 250;
  Random R;
  Gate Judge({});
  for (unsigned I = 0; I != 3; ++I)
    Judge.add(C.run(Exact, R), C.run(Exact, R));
  EXPECT_NEAR(*Judge.finish().Coverage, 0.8, 1e-6);
}

TEST(WholeCommand, CountsFailOnlyBeyondTheirMargin) {
  GateOptions Options;
  Options.Threshold = 0.005;
  EXPECT_EQ(judgeCounts(100000, 100499, Options).Status, Verdict::Pass);
  EXPECT_EQ(judgeCounts(100000, 100500, Options).Status, Verdict::Fail);
  Options.Threshold = 0.001;
  EXPECT_EQ(judgeCounts(100000, 100200, Options).Status, Verdict::Undecided);
  // As for a phase, a bound above half of a very fine threshold is enough.
  Options.Threshold = 0.0002;
  EXPECT_EQ(judgeCounts(100000, 100255, Options).Status, Verdict::Undecided);
  EXPECT_EQ(judgeCounts(100000, 100280, Options).Status, Verdict::Fail);
  Options.Threshold = 0;
  EXPECT_EQ(judgeCounts(100000, 100000, Options).Status, Verdict::Pass);
}

} // namespace
