//===- LimitsTest.cpp - Tests at the recorder's limits --------------------===//

#include "Record/Limits.h"
#include "TestSession.h"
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
  EXPECT_EQ(P.Phases.size(), 100000U);
  EXPECT_EQ(figuresOf("n99999", P), "count=1 self=1 inclusive=1");
}

TEST(Limits, PathsPastTheCapOverflow) {
  TestSession S;
  std::vector<Scope> Open;
  for (unsigned I = 0; I != limits::PathLength + 10; ++I) {
    Open.emplace_back(numbered(I));
    S.advance(1);
  }
  while (!Open.empty())
    Open.pop_back();
  EXPECT_EQ(figuresOf("(overflow)"),
            "count=10 recursive=9 depth=10 self=10 inclusive=10");
  EXPECT_EQ(figuresOf("n0"), "count=1 self=1 inclusive=4106");
}

TEST(Limits, NodesPastTheCapOverflow) {
  std::vector<const Phase *> All(1030);
  for (unsigned I = 0; I != All.size(); ++I)
    All[I] = &numbered(I);
  TestSession S;
  for (const Phase *Parent : All) {
    Scope Outer(*Parent);
    for (const Phase *Child : All) {
      Scope Inner(*Child);
      S.advance(1);
    }
  }
  Profile P = snapshot();
  EXPECT_EQ(P.TotalNs, 1030U * 1030U);
  // The root and the top overflow node are two of the nodes.
  EXPECT_EQ(P.find("(overflow)")->Count, 1030U * 1031U - (limits::Nodes - 2));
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
            limits::ListedThreads + 5 - limits::UnitKinds);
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
