//===- ControlTest.cpp - Tests of steering the recorder -------------------===//

#include "../TestSession.h"
#include "Record/Hooks.h"
#include "phasetime/Record/Counter.h"
#include "phasetime/Record/Handoff.h"
#include "phasetime/Record/Unit.h"

using namespace phasetime;
using namespace phasetime::test;

TEST(Control, DoesNothingWithoutARecording) {
  resetRecording();
  suspendRecording();
  setGroupEnabled("g", false);
  noteAllocation(1);
  Scope Untimed(A);
  EXPECT_FALSE(isRecording());
  EXPECT_EQ(A.depth(), 0U);
  EXPECT_EQ(totals(A).Count, std::nullopt);
  EXPECT_TRUE(snapshot().Phases.empty());
}

static RecordOptions latencyAndTimeline() {
  RecordOptions Options;
  Options.Metrics = {Metric::Latency};
  Options.TimelineEvents = 100;
  return Options;
}

/// Adds to every kind of figure, in \p Ns of time.
static void doOneOfEach(TestSession &S, Ticks Ns) {
  static constexpr Counter Methods("methods");
  Unit F("f");
  Scope Work(B, F);
  Methods.add(Ns);
  S.advance(Ns);
}

static void expectOnlyTheOneOf2Ns(const Profile &P) {
  EXPECT_EQ(figuresOf("a", P), "count=0 self=0 inclusive=2 open=1");
  EXPECT_EQ(figuresOf("b", P), "count=1 self=2 inclusive=2");
  EXPECT_EQ(pathsOf(P), "a a/b");
  EXPECT_EQ(P.ElapsedNs, 2U);
  EXPECT_EQ(P.Counters.at(0).Value, 2U);
  EXPECT_EQ(P.find("b")->Latency->Count, 1U);
  EXPECT_EQ(P.find("b")->Latency->MaxNs, 2U);
  EXPECT_EQ(P.UnitKinds.at("function").Latency.SumNs, 2U);
  EXPECT_EQ(P.Units.size(), 1U);
}

TEST(Control, ResetDropsEverythingButOpenScopes) {
  TestSession S(latencyAndTimeline());
  onNewThread([&] { doOneOfEach(S, 30); });
  Scope Open(A);
  doOneOfEach(S, 40);
  doOneOfEach(S, 50);
  resetRecording();
  doOneOfEach(S, 2);
  expectOnlyTheOneOf2Ns(snapshot());
  EXPECT_EQ(snapshot().Trace->Events.size(), 2U);
}

TEST(Control, EarlierRecursionIsForgotten) {
  TestSession S;
  {
    Scope Outer(A), Inner(A), Innermost(A);
  }
  Profile Earlier = snapshot();
  {
    Scope Once(A);
  }
  EXPECT_EQ(pathsOf(difference(snapshot(), Earlier)), "a");
  resetRecording();
  {
    Scope Once(A);
  }
  EXPECT_EQ(figuresOf("a"), "count=1 self=0 inclusive=0");
}

TEST(Control, SuspensionLeavesEverythingOut) {
  TestSession S(latencyAndTimeline());
  suspendRecording();
  Scope Open(A);
  doOneOfEach(S, 40);
  resumeRecording();
  resumeRecording();
  doOneOfEach(S, 2);
  suspendRecording();
  onNewThread([&] { doOneOfEach(S, 30); });
  expectOnlyTheOneOf2Ns(snapshot());
  resumeRecording();
  expectOnlyTheOneOf2Ns(snapshot());
}

TEST(Control, SuspensionsNest) {
  TestSession S;
  Scope Work(A);
  resumeRecording();
  suspendRecording();
  suspendRecording();
  resumeRecording();
  S.advance(40);
  resumeRecording();
  S.advance(2);
  EXPECT_EQ(totals(A).SelfNs, 2U);
}

TEST(Control, DifferenceOfSnapshotsIsWhatCameBetween) {
  TestSession S(latencyAndTimeline());
  onNewThread([&] { doOneOfEach(S, 30); });
  Scope Open(A);
  doOneOfEach(S, 40);
  Profile Earlier = snapshot();
  doOneOfEach(S, 2);
  expectOnlyTheOneOf2Ns(difference(snapshot(), Earlier));
}

TEST(Control, RootAppliesToHandedOverWork) {
  RecordOptions Options;
  Options.Root = "b";
  TestSession S(Options);
  Scope Outside(A), Root(B);
  onNewThread([From = Handoff::capture()] {
    {
      Scope Elsewhere(C);
    }
    Scope Inside(C, From);
  });
  EXPECT_EQ(pathsOf(), "b b/c");
  EXPECT_EQ(totals(C).Count, 1U);
}

TEST(Control, GroupsSwitchOnTheFastPathToo) {
  static constexpr Phase Analysis("analysis", "analyses");
  TestSession S({}, TestSession::Real);
  for (bool Enabled : {true, false, true}) {
    setGroupEnabled("analyses", Enabled);
    for (int I = 0; I != 3; ++I)
      Scope Work(Analysis);
  }
  EXPECT_EQ(totals(Analysis).Count, 6U);
  EXPECT_EQ(snapshot().Misuse.total(), 0U);
}

TEST(Control, TimelineKeepsTheLatestEventsAndCountsTheRest) {
  RecordOptions Options;
  Options.TimelineEvents = 2;
  TestSession S(Options);
  // More than a thread's buffer holds, with nobody draining it.
  for (int I = 0; I != 70000; ++I)
    Scope Early(A);
  EXPECT_EQ(snapshot().Trace->Dropped, 69998U);
  {
    Scope Outer(B);
    S.advance(1);
    Scope Inner(C);
    S.advance(2);
  }
  Profile P = snapshot();
  EXPECT_EQ(P.Trace->Dropped, 70000U);
  const TimelineEvent &Inner = P.Trace->Events.at(0);
  EXPECT_EQ(P.Phases[Inner.Phase].Name, "c");
  EXPECT_EQ(Inner.StartNs, 1U);
  EXPECT_EQ(Inner.DurationNs, 2U);
  EXPECT_EQ(P.Trace->Events.at(1).DurationNs, 3U);
}

TEST(Control, AllocationsWhileSuspendedCount) {
  RecordOptions Options;
  Options.Metrics = {Metric::Memory};
  TestSession S(Options);
  Scope Work(A);
  noteAllocation(1);
  Work.suspend();
  noteAllocation(100);
  EXPECT_EQ(totals(A).SelfMemoryBytes, 101U);
}

// Load stretches the spin's wall time, and cannot add CPU time to the sleep.
TEST(Control, CpuTimeTellsWorkFromWaiting) {
  std::string WhyNot;
  auto Cpu = detail::ResourceMeter::open(detail::ResourceMeter::CpuNs, WhyNot);
  ASSERT_TRUE(Cpu) << WhyNot;
  RecordOptions Options;
  Options.Metrics = {Metric::Cpu};
  TestSession S(Options);
  constexpr uint64_t SpinNs = 100000000;
  Scope Work(A);
  for (uint64_t End = *Cpu->read() + SpinNs; *Cpu->read() < End;)
    continue;
  EXPECT_GE(*totals(A).SelfCpuNs, SpinNs);
  Work.switchTo(B);
  std::this_thread::sleep_for(std::chrono::nanoseconds(SpinNs));
  Work.end();
  EXPECT_LT(*totals(B).SelfCpuNs, SpinNs / 2);
  EXPECT_EQ(totals(B).SelfCycles, std::nullopt);
}

static std::string describeWithin(size_t Size) {
  std::string Text(Size, 'x');
  Text.resize(describeOpenScopes(Text.data(), Size));
  return Text;
}

TEST(Control, DescribesOpenScopes) {
  TestSession S;
  EXPECT_EQ(describeWithin(100), "");
  Unit F("f\n");
  Scope Optimize(Phase::get("optimize"), F), Pass("GVNPass");
  Pass.suspend();
  EXPECT_EQ(describeWithin(100), "while compiling f?, in optimize > GVNPass");
  EXPECT_EQ(describeWithin(42), "while compiling f?, in optimize > GVNPass");
  EXPECT_EQ(describeWithin(41), "while compiling f?, in ... > GVNPass");
  EXPECT_EQ(describeWithin(6), "while");
  EXPECT_EQ(describeWithin(0), "");
}

TEST(Control, DescribesScopesInWholeAndSafeCharacters) {
  TestSession S;
  Scope Pass("\xc3\xa9\xc2\x9b\xff");
  EXPECT_EQ(describeWithin(100), "in \xc3\xa9??");
  EXPECT_EQ(describeWithin(5), "in ");
}

TEST(Control, CutsALongNameBetweenCharacters) {
  TestSession S;
  std::string Name;
  while (Name.size() <= detail::limits::ThreadNameLength)
    Name += "\xc3\xa9";
  std::thread([&] {
    setThreadName(Name);
    Scope Work(A);
  }).join();
  EXPECT_EQ(snapshot().Threads.back().Name, Name.substr(2));
}

TEST(Control, ANoteIsKeptOnce) {
  TestSession S;
  detail::addNote("Unseen", "templates were not seen.");
  detail::addNote("Unseen", "templates were not seen.");
  Profile P = snapshot();
  ASSERT_EQ(P.Notes.size(), 1U);
  EXPECT_EQ(P.Notes[0].Label, "Unseen");
  EXPECT_EQ(P.Notes[0].Text, "templates were not seen.");
  EXPECT_EQ(P.Notes[0].Count, 1U);
}
