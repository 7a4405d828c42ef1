//===- UnitTest.cpp - Tests of units of work ------------------------------===//

#include "phasetime/Record/Unit.h"
#include "../TestSession.h"
#include "phasetime/Record/Counter.h"
#include "phasetime/Record/Fiber.h"

using namespace phasetime;
using namespace phasetime::test;

/// Returns the slowest units, as in "f=7(a=5 b=2) g=1(a=1)".
static std::string unitsOf(const Profile &P = snapshot()) {
  std::string Text;
  for (const UnitRecord &U : P.Units) {
    Text += (Text.empty() ? "" : " ") + U.Name + "=" +
            std::to_string(U.TotalNs) + "(";
    for (const PhaseDuration &Part : U.Phases)
      Text += (Text.back() == '(' ? "" : " ") + P.Phases[Part.Phase].Name +
              "=" + std::to_string(Part.Ns);
    Text += ")";
  }
  return Text;
}

TEST(Unit, AddsUpScopesOnAnyThreadUntilFinished) {
  TestSession S;
  Unit F("f");
  auto Work = [&] {
    Scope Outer(A, F);
    S.advance(1);
    Scope Inner(B);
    S.advance(200);
  };
  for (int I = 0; I != 999; ++I)
    Work();
  S.advance(5);
  onNewThread(Work);
  EXPECT_EQ(unitsOf(), "");
  EXPECT_EQ(F.finish().count(), 201000);
  Work();
  EXPECT_EQ(F.finish().count(), 201000);
  EXPECT_EQ(unitsOf(), "f=201000(b=200000 a=1000)");
}

TEST(Unit, InnermostUnitTakesTheTime) {
  TestSession S;
  Unit F("f"), G("g");
  Scope Outer(A, F);
  S.advance(1);
  {
    Scope Other(B, G);
    S.advance(10);
  }
  {
    Scope Same(B, F);
    S.advance(2);
  }
  EXPECT_EQ(F.cost().count(), 3);
  Outer.switchTo(B);
  Outer.suspend();
  S.advance(4);
  EXPECT_EQ(snapshot().Threads.at(0).OpenUnit, "f");
  F.finish();
  G.finish();
  EXPECT_EQ(unitsOf(), "g=10(b=10) f=7(b=6 a=1)");
}

TEST(Unit, FailedAndAbandonedUnitsCount) {
  TestSession S;
  Unit("ok", "baseline").finish();
  Unit Failed("failed", "baseline");
  Failed.setInputSize(30);
  Failed.finish(Outcome::Failed);
  std::optional<Unit> Dropped(std::in_place, "dropped", "baseline");
  Scope Outlives(A, *Dropped);
  S.advance(2);
  Dropped.reset();
  S.advance(100);
  Outlives.end();

  UnitTotals Kind = snapshot().UnitKinds.at("baseline");
  EXPECT_EQ(Kind.Latency.Count, 3U);
  EXPECT_EQ(Kind.Latency.SumNs, 2U);
  EXPECT_EQ(Kind.Failed, 1U);
  EXPECT_EQ(Kind.Abandoned, 1U);
  EXPECT_EQ(Kind.WastedNs, 2U);
  EXPECT_EQ(Kind.InputSize, 30U);
  EXPECT_EQ(Kind.OutputSize, std::nullopt);
}

TEST(Unit, OnlyTheSlowestAreKept) {
  TestSession S;
  auto Compile = [&](int First) {
    for (int I = First; I <= 1000; I += 2) {
      Unit F("f" + std::to_string(I));
      Scope Work(A, F);
      S.advance(I);
    }
  };
  Compile(1);
  onNewThread([&] { Compile(2); });
  Profile P = snapshot();
  ASSERT_EQ(P.Units.size(), 100U);
  EXPECT_EQ(P.Units.front().Name, "f1000");
  EXPECT_EQ(P.Units.back().Name, "f901");
  EXPECT_EQ(P.UnitKinds["function"].Latency.Count, 1000U);
}

// Sampled mode takes the fast paths, once a phase has its node.
TEST(Unit, SiblingsKeepTheUnitAndMoveWithTheirFiber) {
  RecordOptions Options;
  Options.Timing = Mode::Sampled;
  TestSession S(Options);
  Scope{B}.end();
  Unit F("f");
  Fiber Coroutine;
  Coroutine.resume();
  Scope Work(A, F);
  Work.switchTo(B);
  Coroutine.park();
  Coroutine.resume();
  S.advance(10);
  S.Running->tick();
  Work.end();
  Coroutine.park();
  F.finish();
  EXPECT_EQ(unitsOf(), "f=10(b=10)");
  EXPECT_EQ(figuresOf("b"), "count=2 self=10 inclusive=10");
}

TEST(Unit, SampledModeTimesUnitsExactly) {
  RecordOptions Options;
  Options.Timing = Mode::Sampled;
  TestSession S(Options);
  S.advance(90);
  Unit F("f"), G("g");
  {
    Scope Work(A, F);
    S.advance(10);
    S.Running->tick();
  }
  {
    Scope Work(A, G);
    S.advance(3);
  }
  F.finish();
  G.finish();
  EXPECT_EQ(unitsOf(), "f=10(a=10) g=3()");
  EXPECT_EQ(figuresOf("a"), "count=2 self=100 inclusive=100");
}

TEST(Unit, SampledUnitsRankInAPhaseByTheTimeThatIsShown) {
  RecordOptions Options;
  Options.Timing = Mode::Sampled;
  TestSession S(Options);
  auto RunUntilTick = [&](const Phase &P, Unit &For, Ticks Length) {
    S.advance(100 - Length);
    Scope Work(P, For);
    S.advance(Length);
    S.Running->tick();
  };
  // Each of these has 100 in both phases, which is scaled down to 10.
  for (size_t I = 0; I != Profile::MaxSlowestInPhase; ++I) {
    Unit Halves("halves");
    RunUntilTick(A, Halves, 10);
    RunUntilTick(B, Halves, 10);
  }
  Unit Whole("whole");
  RunUntilTick(A, Whole, 15);
  Whole.finish();
  const UnitShare Slowest = snapshot().find("a")->SlowestUnits.at(0);
  EXPECT_EQ(Slowest.Name, "whole");
  EXPECT_EQ(Slowest.Ns, 15U);
}

TEST(Unit, ASumOfWaitsDoesNotWrap) {
  TestSession S;
  for (int I = 0; I != 3; ++I)
    Unit("f").setQueueWait(std::chrono::nanoseconds::max());
  EXPECT_EQ(snapshot().UnitKinds["function"].QueueWait.SumNs, UINT64_MAX);
}

TEST(Unit, FilteredScopeStillChargesItsUnit) {
  RecordOptions Options;
  Options.Root = "b";
  TestSession S(Options);
  Unit F("f");
  {
    Scope Outer(A, F);
    S.advance(1);
    Scope Inner(B);
    S.advance(2);
  }
  F.finish();
  EXPECT_EQ(unitsOf(), "f=3(b=2)");
  EXPECT_EQ(pathsOf(), "b");
}

TEST(Unit, HasACostWithNothingRecording) {
  Unit F("f");
  {
    Scope Work(A, F);
    while (!F.cost().count())
      std::this_thread::yield();
  }
  auto Cost = F.cost();
  EXPECT_GT(Cost.count(), 0);
  EXPECT_EQ(F.finish(), Cost);
}

TEST(Unit, RealClockPhasesAddUpToTheTotal) {
  TestSession S({}, TestSession::Real);
  Unit F("f");
  {
    Scope Outer(A, F);
    for (int I = 0; I != 100; ++I)
      Scope Inner(B);
  }
  F.finish();
  Profile P = snapshot();
  uint64_t Sum = 0;
  for (const PhaseDuration &Part : P.Units.at(0).Phases)
    Sum += Part.Ns;
  // Each figure is rounded down to a nanosecond.
  EXPECT_NEAR(Sum, P.Units[0].TotalNs, 2);
  EXPECT_NEAR(Sum, P.TotalNs, 2);
}

TEST(Unit, EachPhaseKeepsTheUnitsThatSpentMostInIt) {
  TestSession S;
  for (int I = 1; I <= 200; ++I) {
    Unit F("f" + std::to_string(I));
    F.setFile("f.c");
    Scope Work(A, F);
    S.advance(10 * I);
    Work.switchTo(B);
    S.advance(201 - I);
  }
  Profile P = snapshot();
  const std::vector<UnitShare> &InB = P.find("b")->SlowestUnits;
  ASSERT_EQ(InB.size(), Profile::MaxSlowestInPhase);
  EXPECT_EQ(InB[0].Name, "f1");
  EXPECT_EQ(InB[0].File, "f.c");
  EXPECT_EQ(InB[0].Ns, 200U);
  EXPECT_EQ(InB[4].Name, "f5");
  EXPECT_EQ(P.find("a")->SlowestUnits.at(0).Name, "f200");
}

TEST(Unit, EqualSharesOfAPhaseAreCutInTheOrderThatListsThem) {
  TestSession S;
  for (const char *File : {"f.c", "e.c", "d.c", "c.c", "b.c", "a.c"}) {
    Unit F("init");
    F.setFile(File);
    Scope Work(A, F);
    S.advance(10);
  }
  Profile P = snapshot();
  std::string Files;
  for (const UnitShare &Share : P.find("a")->SlowestUnits)
    Files += Share.File + ' ';
  EXPECT_EQ(Files, "a.c b.c c.c d.c e.c ");
}

TEST(Unit, ReasonsWaitsAndRepeatsAddUp) {
  TestSession S;
  auto Compile = [&](const char *Tier, Outcome Result, const char *Reason) {
    Unit F("f", Tier);
    F.setQueueWait(std::chrono::nanoseconds(7));
    Scope Work(A, F);
    S.advance(10);
    F.finish(Result, Reason);
  };
  Compile("baseline", Outcome::Succeeded, "");
  Compile("optimized", Outcome::Failed, "too large");
  onNewThread([&] { Compile("optimized", Outcome::Failed, "too large"); });
  Profile P = snapshot();
  EXPECT_EQ(P.UnitKinds["optimized"].Reasons["too large"].Count, 2U);
  EXPECT_EQ(P.UnitKinds["optimized"].Reasons["too large"].WastedNs, 20U);
  EXPECT_EQ(P.UnitKinds["optimized"].QueueWait.SumNs, 14U);
  ASSERT_EQ(P.RepeatedUnits.size(), 1U);
  EXPECT_EQ(P.RepeatedUnits[0].Count, 3U);
  EXPECT_EQ(P.RepeatedUnits[0].TotalNs, 30U);
  EXPECT_EQ(P.RepeatedUnits[0].Kinds.size(), 2U);
}

TEST(Unit, EachKindSaysWhenItsWorkBegan) {
  TestSession S;
  for (Ticks Ns : {10, 20, 30}) {
    Unit F("f");
    Scope Work(A, F);
    S.advance(Ns);
    Work.end();
    S.advance(Ns == 20 ? 2 << 20 : 0);
  }
  EXPECT_EQ(snapshot().UnitKinds["function"].ByStart.Ns,
            (std::vector<uint64_t>{30, 0, 30}));
}

TEST(Unit, FilesTakeNoRoomFromPhases) {
  TestSession S;
  detail::NameId Before = detail::Names::idOf(Phase::get("before the file"));
  Unit("f").setFile("a new path");
  EXPECT_EQ(detail::Names::idOf(Phase::get("after the file")), Before + 1);
  EXPECT_EQ(snapshot().Units.at(0).File, "a new path");
}

TEST(Unit, ASuccessWastesNoTime) {
  TestSession S;
  Unit F("f");
  Scope Work(A, F);
  S.advance(10);
  F.finish(Outcome::Succeeded, "hot loop");
  ReasonTotals Why = snapshot().UnitKinds["function"].Reasons["hot loop"];
  EXPECT_EQ(Why.Count, 1U);
  EXPECT_EQ(Why.WastedNs, 0U);
}

TEST(Unit, OneThatWasAbandonedBeforeAnyWorkIsNoRepeat) {
  TestSession S;
  Unit("f").finish(Outcome::Succeeded);
  Unit("f").finish(Outcome::Abandoned);
  EXPECT_EQ(snapshot().RepeatedUnits.size(), 0U);
  Unit("f").finish(Outcome::Failed);
  EXPECT_EQ(snapshot().RepeatedUnits.at(0).Count, 2U);
}

TEST(Unit, AGroupThatIsOffLeavesNoTrace) {
  static constexpr Phase LeftOut("left out", "off");
  static constexpr Counter Uncounted("uncounted", "off");
  RecordOptions Options;
  Options.Clock = ClockKind::Step;
  Options.Groups["off"] = false;
  TestSession S(Options);
  Unit Shown("shown"), Hidden("hidden");
  {
    Scope Outer(A, Shown), Inner(LeftOut, Hidden);
    Uncounted.add();
    while (!Hidden.cost().count())
      continue;
    Inner.switchTo(LeftOut);
  }
  Scope{LeftOut, Shown}.end();
  Shown.finish();
  EXPECT_GT(Hidden.finish().count(), 0);
  EXPECT_EQ(unitsOf(), "shown=1000000(a=1000000)");
  EXPECT_EQ(snapshot().TotalNs, 1000000U);
  EXPECT_TRUE(snapshot().Counters.empty());
}

TEST(Unit, ThreadsShareItsStopwatchWithoutLosingAnInterval) {
  Unit F("f");
  std::atomic<int> NumLost{0};
  auto Time = [&] {
    for (int I = 0; I != 2000; ++I) {
      Scope Work(A, F);
      // A stopwatch that the other thread has stopped would stand still.
      auto Before = F.cost();
      int Tries = 0;
      while (F.cost() == Before && ++Tries != 1000000)
        continue;
      NumLost += Tries == 1000000;
    }
  };
  std::thread Other(Time);
  Time();
  Other.join();
  EXPECT_EQ(NumLost, 0);
}
