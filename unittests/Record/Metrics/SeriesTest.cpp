//===- SeriesTest.cpp - Tests of series and gauges ------------------------===//

#include "../TestSession.h"
#include "phasetime/Record/Counter.h"
#include "phasetime/Record/Gauge.h"
#include "phasetime/Record/Span.h"
#include "phasetime/Record/Unit.h"

#include <numeric>

using namespace phasetime;
using namespace phasetime::test;
using Values = std::vector<uint64_t>;

static constexpr Gauge Queued("queued", "jit", "Methods waiting");
static constexpr Ticks Ms = 1000000;

static RecordOptions withSeries() {
  RecordOptions Options;
  Options.Metrics = {Metric::Series};
  return Options;
}

static Values seriesOf(std::string_view Name) {
  return snapshot().find(Name)->SeriesNs;
}

TEST(Series, SplitsSelfTimeAtTheEdgesOfSlices) {
  for (size_t TreeNodes : {0, 100}) {
    RecordOptions Options = withSeries();
    Options.TreeNodes = TreeNodes;
    TestSession S(Options);
    S.advance(Ms + 100);
    Scope Outer(A);
    S.advance(5);
    {
      Scope Inner(B);
      S.advance(2 * Ms);
      EXPECT_EQ(seriesOf("b"), (Values{0, Ms - 105, Ms, 105}));
    }
    S.advance(7);
    Outer.suspend();
    S.advance(Ms);
    EXPECT_EQ(seriesOf("a"), (Values{0, 5, 0, 7, 0}));
    EXPECT_EQ(seriesOf("b"), (Values{0, Ms - 105, Ms, 105, 0}));
    EXPECT_EQ(snapshot().SeriesIntervalNs, Ms);
  }
}

TEST(Series, SlicesWidenAsTheRunGoesOn) {
  TestSession S(withSeries());
  for (int I = 0; I != 1000; ++I) {
    Scope Work(I < 500 ? A : B);
    S.advance(Ms);
  }
  Values Early(250), Late(250);
  std::fill_n(Early.begin(), 125, 4 * Ms);
  std::fill_n(Late.rbegin(), 125, 4 * Ms);
  EXPECT_EQ(snapshot().SeriesIntervalNs, 4 * Ms);
  EXPECT_EQ(seriesOf("a"), Early);
  EXPECT_EQ(seriesOf("b"), Late);

  S.advance(1000000000 * Ms);
  EXPECT_LE(seriesOf("a").size(), Profile::MaxSlices);
  EXPECT_EQ(seriesOf("a")[0], 500 * Ms);
}

TEST(Series, SumsThreadsAndSpans) {
  TestSession S(withSeries());
  Span Link(B);
  onNewThread([&] {
    Scope Work(A);
    S.advance(Ms + 1);
  });
  Scope Work(A);
  S.advance(Ms);
  EXPECT_EQ(seriesOf("b"), (Values{Ms, Ms, 1}));
  Link.end();
  S.advance(2);
  EXPECT_EQ(seriesOf("a"), (Values{Ms, Ms, 3}));
  EXPECT_EQ(seriesOf("b"), (Values{Ms, Ms, 1}));
}

TEST(Series, LeavesOutWhatWasResetOrSuspended) {
  TestSession S(withSeries());
  Scope Work(A);
  S.advance(Ms + 10);
  resetRecording();
  S.advance(Ms);
  suspendRecording();
  S.advance(2 * Ms);
  EXPECT_EQ(seriesOf("a"), (Values{0, Ms - 10, 10, 0, 0}));
  resumeRecording();
  S.advance(5);
  Work.end();
  EXPECT_EQ(seriesOf("a"), (Values{0, Ms - 10, 10, 0, 5}));
}

TEST(Series, KeepsItsWindowForThreadsThatExit) {
  TestSession S(withSeries());
  onNewThread([&] {
    Scope Work(A);
    S.advance(Ms + 10);
    resetRecording();
    S.advance(Ms);
  });
  onNewThread([&] {
    Scope Work(B);
    S.advance(20);
    suspendRecording();
    S.advance(Ms);
  });
  resumeRecording();
  EXPECT_EQ(seriesOf("a"), (Values{0, Ms - 10, 10, 0}));
  EXPECT_EQ(seriesOf("b"), (Values{0, 0, 20, 0}));
}

TEST(Series, LeavesOutWhatWasResetAfterItsSlicesWiden) {
  TestSession S(withSeries());
  Span Link(B);
  Scope Work(A);
  S.advance(3 * Ms);
  resetRecording();
  S.advance(297 * Ms);
  Values Expected(150, 2 * Ms);
  Expected[0] = 0;
  Expected[1] = Ms;
  EXPECT_EQ(seriesOf("a"), Expected);
  EXPECT_EQ(seriesOf("b"), Expected);
}

TEST(Series, AddsUpToSelfTimeOnTheRealClock) {
  TestSession S(withSeries(), TestSession::Real);
  while (*snapshot().ElapsedNs < 5 * Ms)
    for (int I = 0; I != 1000; ++I)
      Scope Outer(A), Inner(B);
  for (const PhaseTotals &Each : snapshot().Phases)
    EXPECT_EQ(Each.SelfNs, std::accumulate(Each.SeriesNs.begin(),
                                           Each.SeriesNs.end(), uint64_t(0)));
}

TEST(Gauge, KeepsItsLastAndHighestValues) {
  Queued.set(100);
  TestSession S;
  Queued.set(3);
  onNewThread([] { Queued.set(9); });
  Queued.set(4);
  GaugeValue Value = snapshot().Gauges.at(0);
  EXPECT_EQ(Value.Description, "Methods waiting");
  EXPECT_EQ(Value.Last, 4U);
  EXPECT_EQ(Value.Peak, 9U);
  resetRecording();
  EXPECT_EQ(snapshot().Gauges.at(0).Peak, 4U);
}

TEST(Gauge, HoldsItsLevelUntilItIsSetAgain) {
  TestSession S(withSeries());
  S.advance(Ms);
  Queued.set(9);
  Queued.set(5);
  S.advance(2 * Ms + 1);
  onNewThread([] { Queued.set(2); });
  S.advance(2 * Ms);
  EXPECT_EQ(snapshot().Gauges.at(0).Series, (Values{0, 9, 5, 5, 2, 2}));
}

TEST(Gauge, LeavesOutASuspension) {
  TestSession S(withSeries());
  Queued.set(5);
  S.advance(2 * Ms);
  suspendRecording();
  Queued.set(100);
  S.advance(Ms);
  GaugeValue Value = snapshot().Gauges.at(0);
  EXPECT_EQ(Value.Last, 5U);
  EXPECT_EQ(Value.Peak, 5U);
  Queued.set(3);
  resumeRecording();
  S.advance(Ms);
  EXPECT_EQ(snapshot().Gauges.at(0).Series, (Values{5, 5, 0, 3}));
  suspendRecording();
  resetRecording();
  EXPECT_TRUE(snapshot().Gauges.empty());
  resumeRecording();
}

TEST(Timeline, HasUnitsSuspensionsAndTracks) {
  static constexpr Counter Bytes("bytes");
  RecordOptions Options;
  Options.TimelineEvents = 100;
  TestSession S(Options);
  Unit F("f");
  {
    Scope Work(A, F);
    Bytes.add(10);
    S.advance(1);
    Suspension Waiting;
    S.advance(2);
    Bytes.add(5);
    Queued.set(7);
  }
  Timeline Trace = *snapshot().Trace;
  ASSERT_EQ(Trace.Events.size(), 2U);
  EXPECT_EQ(Trace.Events[0].Role, EventRole::Suspension);
  EXPECT_EQ(Trace.Events[0].DurationNs, 2U);
  EXPECT_EQ(Trace.Events[1].Unit, "f");
  std::map<std::string, Values> Samples;
  for (const TimelineTrack &Track : Trace.Tracks)
    for (TimelineTrack::Sample Each : Track.Samples)
      Samples[Track.Name].insert(Samples[Track.Name].end(),
                                 {Each.AtNs, Each.Value});
  EXPECT_EQ(Samples["bytes"], (Values{0, 10, 3, 15}));
  EXPECT_EQ(Samples["queued"], (Values{3, 7}));
}
