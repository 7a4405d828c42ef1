//===- LimitsTest.cpp - Tests at the recorder's limits --------------------===//

#include "Record/Limits.h"
#include "../TestSession.h"
#include "phasetime/Record/Unit.h"

using namespace phasetime;
using namespace phasetime::test;
namespace limits = detail::limits;

static const Phase &numbered(unsigned I) {
  return Phase::get("n" + std::to_string(I));
}

TEST(Limits, AHundredThousandPhasesWork) {
  TestSession S;
  for (unsigned I = 0; I != 100000; ++I) {
    Scope Work(numbered(I));
    S.advance(1);
  }
  Profile P = snapshot();
  // One more is "(deeper)".
  EXPECT_EQ(P.Phases.size(), 100001U);
  EXPECT_EQ(figuresOf("n99999", P), "count=1 self=1 inclusive=1");
}

TEST(Limits, PathsPastTheCapAreFolded) {
  TestSession S;
  std::vector<Scope> Open;
  for (unsigned I = 0; I != limits::PathLength + 10; ++I) {
    Open.emplace_back(numbered(I));
    S.advance(1);
  }
  while (!Open.empty())
    Open.pop_back();
  Profile P = snapshot();
  EXPECT_EQ(P.Tree.size(), limits::PathLength + 1);
  EXPECT_EQ(describe(P.Tree.back()), "count=10 self=10 inclusive=10");
  EXPECT_EQ(figuresOf("n0", P), "count=1 self=1 inclusive=4106");
  EXPECT_EQ(figuresOf("n4100", P), "count=1 self=1 inclusive=6");
}

static RecordOptions withTreeNodes(size_t Count) {
  RecordOptions Options;
  Options.TreeNodes = Count;
  return Options;
}

TEST(Limits, AFullTreeShowsTimeUnderTheLastRealNode) {
  TestSession S(withTreeNodes(2));
  Scope First(numbered(0)), Second(numbered(1)), Third(numbered(2));
  S.advance(1);
  Scope Again(numbered(0));
  S.advance(10);
  EXPECT_EQ(pathsOf(), "n0 n0/n1 n0/n1/(deeper)");
  EXPECT_EQ(describe(snapshot().Tree.back()), "count=2 self=11 inclusive=11");
  EXPECT_EQ(figuresOf("n0"),
            "count=2 recursive=1 depth=2 self=10 inclusive=11 open=2");
  EXPECT_EQ(figuresOf("n2"), "count=1 self=1 inclusive=11 open=1");
  EXPECT_EQ(snapshot().find("(deeper)")->SelfNs, std::nullopt);
  char Line[100];
  describeOpenScopes(Line, sizeof(Line));
  EXPECT_STREQ(Line, "in n0 > n1 > (deeper) > n0");
}

TEST(Limits, ExitedThreadsPastTheCapAreFolded) {
  TestSession S(withTreeNodes(3));
  for (unsigned I = 1; I != 100; ++I)
    onNewThread([&] {
      Scope Outer(numbered(I)), Inner(numbered(0)), Again(numbered(I));
      S.advance(I);
    });
  Profile P = snapshot();
  EXPECT_EQ(P.Tree.size(), 3 * limits::ExitedTrees + 1);
  EXPECT_EQ(figuresOf("n0", P), "count=99 self=0 inclusive=4950");
  EXPECT_EQ(figuresOf("n99", P),
            "count=2 recursive=1 depth=2 self=99 inclusive=99");
}

TEST(Limits, LongNamesAreCut) {
  TestSession S;
  {
    Scope Long(std::string(10000, 'x')), Longer(std::string(100000, 'y'));
  }
  Profile P = snapshot();
  EXPECT_EQ(P.Phases.at(0).Name.size(), 10000U);
  EXPECT_EQ(P.Phases.at(1).Name.size(), limits::NameLength);
}

TEST(Limits, ThreadNamesAndUnitKindsPastTheCapOverflow) {
  TestSession S;
  for (unsigned I = 0; I != limits::ListedThreads + 5; ++I)
    onNewThread([&] {
      setThreadName("t" + std::to_string(I));
      Unit F("f", "kind " + std::to_string(I));
      Scope Work(numbered(0), F);
      S.advance(1);
    });
  Profile P = snapshot();
  EXPECT_EQ(P.Threads.at(0).Name, "(overflow)");
  EXPECT_EQ(P.Threads.at(0).Count, 5U);
  EXPECT_EQ(P.UnitKinds["(overflow)"].Latency.Count,
            limits::ListedThreads + 5 - detail::UnitSum::MaxKinds);
  EXPECT_EQ(P.TotalNs, limits::ListedThreads + 5);
}

TEST(Limits, ArithmeticHoldsForYears) {
  constexpr uint64_t Hertz = 5000000000, Year = 31536000;
  auto Time = std::make_shared<ManualClock>(Hertz);
  Time->set(60 * Year * Hertz);
  RecordOptions Options;
  Options.HostClock = Time;
  TestSession S(Options, TestSession::Real);
  Scope Work(numbered(0));
  Time->advance(30 * Year * Hertz + 5);
  EXPECT_EQ(totals(numbered(0)).SelfNs, 30 * Year * 1000000000 + 1);
}

TEST(Limits, ClockWithNoFrequencyIsReplaced) {
  RecordOptions Options;
  Options.HostClock = std::make_shared<ManualClock>(0);
  TestSession S(Options, TestSession::Real);
  EXPECT_EQ(*snapshot().Origin.Clocks.begin(), Clock::best().name());
  EXPECT_EQ(S.Running->takeWarnings().size(), 1U);
}
