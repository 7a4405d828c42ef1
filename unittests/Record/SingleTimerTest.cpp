//===- SingleTimerTest.cpp - Tests of the stopwatch -----------------------===//

#include "phasetime/Record/SingleTimer.h"

#include <gtest/gtest.h>

using namespace phasetime;

TEST(SingleTimer, OwnsItsTitle) {
  std::string Title = "compile";
  SingleTimer Timer(Title);
  Title[0] = 'x';
  EXPECT_EQ(Timer.title(), "compile");
  EXPECT_EQ(SingleTimer().title(), "");
}

TEST(SingleTimer, RepeatedCallsDoNothing) {
  ManualClock Time;
  SingleTimer Timer("", Time);
  EXPECT_EQ(Timer.stop(), 0U);
  Timer.start();
  Time.advance(3);
  Timer.start();
  Time.advance(4);
  EXPECT_EQ(Timer.stop(), 7U);
  Time.advance(100);
  EXPECT_EQ(Timer.stop(), 7U);
}

TEST(SingleTimer, TotalsWithAndWithoutTheOpenInterval) {
  ManualClock Time(/*TicksPerSecond=*/4);
  SingleTimer Timer("", Time);
  Timer.start();
  Time.advance(2);
  Timer.stop();
  Timer.start();
  Time.advance(1);
  EXPECT_TRUE(Timer.isRunning());
  EXPECT_EQ(Timer.ticks(), 3U);
  EXPECT_EQ(Timer.seconds(), 0.75);
  EXPECT_EQ(Timer.ticks(SingleTimer::WithoutOpenInterval), 2U);
  EXPECT_EQ(Timer.seconds(SingleTimer::WithoutOpenInterval), 0.5);

  Timer.reset();
  Time.advance(1);
  EXPECT_FALSE(Timer.isRunning());
  EXPECT_EQ(Timer.ticks(), 0U);
}

TEST(SingleTimer, TotalOutgrows32Bits) {
  ManualClock Time(/*TicksPerSecond=*/1000000);
  SingleTimer Timer("", Time);
  Timer.start();
  Time.advance(7200000000);
  EXPECT_EQ(Timer.stop(), 7200000000U);
  EXPECT_EQ(Timer.seconds(), 7200);
}

TEST(SingleTimer, ClockWithNoFrequencyGivesZeroSeconds) {
  ManualClock Time(/*TicksPerSecond=*/0);
  SingleTimer Timer("", Time);
  Timer.start();
  Time.advance(5);
  EXPECT_EQ(Timer.stop(), 5U);
  EXPECT_EQ(Timer.seconds(), 0);
}

TEST(SingleTimer, ClockRunningBackwardAddsNothing) {
  ManualClock Time;
  Time.set(100);
  SingleTimer Timer("", Time);
  Timer.start();
  Time.set(40);
  EXPECT_EQ(Timer.stop(), 0U);
}
