//===- ClockTest.cpp - Clocks and the CPU's speed -------------------------===//

#include "Host/CPUCounter.h"
#include "Host/Machine.h"
#include "phasetime/Host/CPUFrequency.h"

#include "gtest/gtest.h"

#include <thread>

using namespace phasetime;
using namespace phasetime::detail;

namespace {

const Ticks DuringStaticInit = Clock::best().now();

TEST(Clock, WorksDuringStaticInitialisation) {
  EXPECT_GT(DuringStaticInit, 0u);
  EXPECT_GE(Clock::best().now(), DuringStaticInit);
}

TEST(Clock, BestIsTheCounterOnlyWhereVouchedFor) {
  EXPECT_STREQ(Clock::monotonic().name(), "monotonic");
  const Clock *Counter = cpuCounterClock();
  EXPECT_EQ(&Clock::best(), Counter ? Counter : &Clock::monotonic());
}

TEST(Clock, BestAgreesWithTheSystem) {
  // The system's readings bracket each of ours, so load only widens the bounds.
  const Clock &Best = Clock::best(), &System = Clock::monotonic();
  Ticks Outer = System.now(), Ours = Best.now(), Inner = System.now();
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  Inner = System.now() - Inner;
  Ours = Best.now() - Ours;
  Outer = System.now() - Outer;
  // A time daemon may bend the system's clock by a few percent.
  double Seconds = double(Ours) / Best.ticksPerSecond();
  EXPECT_GE(Seconds, 0.9 * Inner / System.ticksPerSecond());
  EXPECT_LE(Seconds, 1.1 * Outer / System.ticksPerSecond());
}

/// Moves by \p Step at every \p Period reads.
struct CoarseClock : BuiltinClock {
  CoarseClock(Ticks Step, unsigned Period) : Step(Step), Period(Period) {}
  Ticks now() const override { return Reads++ / Period * Step; }
  uint64_t ticksPerSecond() const override { return 1; }
  const char *name() const override { return "coarse"; }

  Ticks Step;
  unsigned Period;
  mutable uint64_t Reads = 0;
};

TEST(Clock, ResolutionIsTheStepItShows) {
  EXPECT_EQ(CoarseClock(26, 1).resolution(), 26u);
  EXPECT_EQ(CoarseClock(4000000, 10000).resolution(), 4000000u);
  EXPECT_EQ(CoarseClock(0, 1).resolution(), 1u);
}

/// A 3 GHz counter beside a clock that takes 40 ns to read.
struct Machine {
  uint64_t Ns = 1000000000, SleptNs = 0;
  Ticks Count = 500;
  unsigned Reads = 0, PreemptEvery = 0;

  void run(uint64_t Duration) {
    Ns += Duration;
    Count += 3 * Duration;
  }

  ClockPair read() {
    ClockPair Pair;
    Pair.SleptNs = SleptNs;
    Pair.Before = Count;
    // The worst case: the clock is read first at one end, then at the other.
    run(Reads < 4 ? 0 : 40);
    Pair.Ns = Ns;
    run(Reads < 4 ? 40 : 0);
    if (++Reads, PreemptEvery && Reads % PreemptEvery == 0)
      run(3000000);
    Pair.After = Count;
    return Pair;
  }

  ClockPair start() {
    return tightestPair([this] { return read(); });
  }
  double frequency(ClockPair Start) {
    return double(measureFrequency(Start, [this] { return read(); }));
  }
};

TEST(Calibration, WaitsOnlyForWhatPrecisionNeeds) {
  Machine M;
  ClockPair Start = M.start();
  EXPECT_NEAR(M.frequency(Start), 3e9, 3e6);
  EXPECT_LT(M.Ns - Start.Ns, 41000u);
}

TEST(Calibration, DoesNotWaitAfterALongRun) {
  Machine M;
  ClockPair Start = M.start();
  M.run(1000000000);
  EXPECT_NEAR(M.frequency(Start), 3e9, 3e2);
  EXPECT_EQ(M.Reads, 8u);
}

TEST(Calibration, SurvivesPreemption) {
  Machine M;
  M.PreemptEvery = 2;
  EXPECT_NEAR(M.frequency(M.start()), 3e9, 3e6);
}

TEST(Calibration, SurvivesASuspendThatRunsOrResetsTheCounter) {
  for (Ticks AfterSleep : {Ticks(0), Ticks(180000000000)}) {
    Machine M;
    ClockPair Start = M.start();
    M.run(1000000000);
    M.SleptNs += 60000000000;
    M.Count = AfterSleep;
    EXPECT_NEAR(M.frequency(Start), 3e9, 3e6);
  }
}

TEST(Calibration, GivesZeroForAFrozenClock) {
  Ticks Count = 0;
  auto Read = [&] { return ClockPair{Count += 10, Count += 10, 7, 0}; };
  EXPECT_EQ(measureFrequency(Read(), Read), 0u);
}

TEST(CPUFrequency, KnowsJustTheCoresThatItLists) {
  CPUFrequency Sample = CPUFrequency::sample();
  EXPECT_EQ(Sample.cores().empty(), Sample.source() == std::string("unknown"));
  for (unsigned Core : Sample.cores())
    EXPECT_GT(Sample.mhz(Core), 0u);
  EXPECT_EQ(Sample.mhz(1000000), std::nullopt);
  EXPECT_EQ(summarizeMachine().rangeMHz().first.has_value(),
            !Sample.cores().empty());
  if (PLATFORM == std::string("Windows")) {
    EXPECT_STREQ(Sample.source(), "power-information");
    EXPECT_NE(summarizeMachine().CpuModel, "");
  }
}

TEST(CPUFrequency, SummaryGivesTheRange) {
  MachineSummary Summary{"M", {{0, 900}, {2, 400}, {5, 700}}};
  EXPECT_EQ(Summary.rangeMHz().first, 400u);
  EXPECT_EQ(Summary.rangeMHz().second, 900u);
  EXPECT_EQ(MachineSummary().rangeMHz().first, std::nullopt);
}

} // namespace
