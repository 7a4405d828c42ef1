//===- ScopeTest.cpp - Tests of scopes on one thread ----------------------===//

#include "Record/Hooks.h"
#include "TestSession.h"
#include "phasetime/Record/Counter.h"
#include "phasetime/Record/Fiber.h"

#include <csetjmp>

using namespace phasetime;
using namespace phasetime::test;

void runCompiledOutProbes();

TEST(Scope, SitesWithOneNameAndGroupShareAPhase) {
  TestSession S;
  {
    PHASETIME_SCOPE("load", "classes");
    S.advance(1);
  }
  {
    Scope ByName(std::string("lo") + "ad", "classes");
    S.advance(2);
  }
  {
    Scope Made(Phase::get("link", "classes"));
    S.advance(4);
  }
  {
    PHASETIME_SCOPE("load");
    S.advance(8);
  }
  EXPECT_EQ(describe(totals(Phase::get("load", "classes"))),
            "count=2 self=3 inclusive=3");
  EXPECT_EQ(figuresOf("load"), "count=1 self=8 inclusive=8");
  EXPECT_EQ(snapshot().groupTotalNs("classes"), 7U);
  EXPECT_EQ(describe(totals(A)), "count=0 self=0 inclusive=0");
}

TEST(Scope, DirectRecursionKeepsTheTreeSmall) {
  TestSession S;
  std::vector<Scope> Open;
  for (int I = 0; I != 100000; ++I) {
    Open.emplace_back(A);
    S.advance(1);
  }
  EXPECT_EQ(A.depth(), 100000U);
  while (!Open.empty())
    Open.pop_back();
  EXPECT_EQ(A.depth(), 0U);
  EXPECT_EQ(
      figuresOf("a"),
      "count=100000 recursive=99999 depth=100000 self=100000 inclusive=100000");
  EXPECT_EQ(pathsOf(), "a a/a*");
}

TEST(Scope, MutualRecursionKeepsTheTreeSmall) {
  TestSession S;
  std::vector<Scope> Open;
  for (int I = 0; I != 100000; ++I) {
    Open.emplace_back(I % 2 ? B : A);
    S.advance(1);
  }
  while (!Open.empty())
    Open.pop_back();
  EXPECT_EQ(
      figuresOf("a"),
      "count=50000 recursive=49999 depth=50000 self=50000 inclusive=100000");
  EXPECT_EQ(
      figuresOf("b"),
      "count=50000 recursive=49999 depth=50000 self=50000 inclusive=99999");
  EXPECT_EQ(pathsOf(), "a a/b a/b/a* a/b/b*");
}

TEST(Scope, SuspensionReachesTheInnermostScope) {
  TestSession S;
  {
    Suspension OutsideAnyScope;
  }
  Scope Outer(A), Inner(B);
  {
    Suspension Waiting;
    {
      Suspension Again;
    }
    S.advance(5);
  }
  S.advance(1);
  EXPECT_EQ(figuresOf("a"), "count=1 self=0 inclusive=6 open=1");
  EXPECT_EQ(figuresOf("b"), "count=1 self=1 inclusive=1 suspended=5 open=1");
  EXPECT_EQ(snapshot().Misuse.total(), 0U);
}

TEST(Scope, SuspensionReachesPastFramesThatTimeNothing) {
  static constexpr Phase LeftOut("left out", "off");
  TestSession S;
  setGroupEnabled("off", false);
  Scope Outer(A);
  Unit Function("f");
  {
    Scope Filtered(LeftOut, Function);
    {
      Suspension Waiting;
      S.advance(5);
    }
    S.advance(1);
  }
  Fiber Coroutine;
  Coroutine.resume();
  {
    Suspension Waiting;
    S.advance(20);
  }
  S.advance(2);
  Coroutine.park();
  EXPECT_EQ(figuresOf("a"), "count=1 self=3 inclusive=3 suspended=25 open=1");
  EXPECT_EQ(snapshot().Misuse.total(), 0U);
}

namespace {
struct CountingClock : Clock {
  Ticks now() const override { return ++Reads; }
  uint64_t ticksPerSecond() const override { return 1000000000; }
  const char *name() const override { return "counting"; }
  mutable Ticks Reads = 0;
};
} // namespace

TEST(Scope, SwitchingToASiblingReadsTheClockOnce) {
  auto Source = std::make_shared<CountingClock>();
  RecordOptions Options;
  Options.HostClock = Source;
  TestSession S(Options, TestSession::Real);
  Scope Current(A);
  Ticks Before = Source->Reads;
  Current.switchTo(B);
  EXPECT_EQ(Source->Reads, Before + 1);
  Current.end();
  EXPECT_EQ(figuresOf("a"), "count=1 self=1 inclusive=1");
  EXPECT_EQ(pathsOf(), "a b");
  EXPECT_EQ(snapshot().Origin.Clocks, std::set<std::string>{"counting"});
}

TEST(Scope, ExceptionsEndScopesInOrder) {
  TestSession S;
  auto Throw = [&] {
    Scope Outer(A), Inner(B);
    S.advance(2);
    throw 0;
  };
  EXPECT_THROW(Throw(), int);
  S.advance(10);
  EXPECT_EQ(figuresOf("a"), "count=1 self=0 inclusive=2");
  EXPECT_EQ(snapshot().Misuse.total(), 0U);
}

[[noreturn]] static void jumpOverScopes(TestSession &S, std::jmp_buf Target) {
  // Like scopes in the frames that longjmp skips, these are never destroyed.
  alignas(Scope) char Storage[2][sizeof(Scope)];
  new (Storage[0]) Scope(B);
  new (Storage[1]) Scope(C);
  S.advance(2);
  std::longjmp(Target, 1);
}

TEST(Scope, ScopesSkippedByLongjmpEndWithTheEnclosingOne) {
  TestSession S;
  {
    Scope Outer(A);
    std::jmp_buf Target;
    if (!setjmp(Target))
      jumpOverScopes(S, Target);
    S.advance(1);
  }
  S.advance(10);
  {
    Scope Later(C);
    S.advance(4);
  }
  EXPECT_EQ(figuresOf("a"), "count=1 self=0 inclusive=3");
  EXPECT_EQ(figuresOf("c"), "count=2 self=7 inclusive=7");
  EXPECT_EQ(pathsOf(), "a a/b a/b/c c");
  EXPECT_EQ(snapshot().Misuse.SkippedScopes, 2U);
}

TEST(Scope, UnwindingToAMarkIsNoMisuse) {
  TestSession S;
  Scope Outer(A);
  detail::Token Mark = detail::mark();
  detail::enter(B);
  S.advance(2);
  EXPECT_TRUE(detail::unwind(Mark));
  S.advance(1);
  EXPECT_EQ(figuresOf("b"), "count=1 self=2 inclusive=2");
  EXPECT_EQ(snapshot().Misuse.total(), 0U);
}

TEST(Scope, EndingOnAnotherThreadIsAStrayLeave) {
  TestSession S;
  Scope Outer(A), Moved(B);
  onNewThread([&] {
    Scope Own(C);
    Moved.end();
    S.advance(1);
  });
  Outer.end();
  EXPECT_EQ(figuresOf("c"), "count=1 self=1 inclusive=1");
  EXPECT_EQ(snapshot().Misuse.StrayLeaves, 1U);
  EXPECT_EQ(snapshot().Misuse.SkippedScopes, 1U);
}

TEST(Scope, MisusedPhasesAreNamedWithTheirThreads) {
  TestSession S;
  setThreadName("main");
  Scope Outer(A), Moved(B);
  onNewThread([&] {
    setThreadName("worker");
    Moved.end();
  });
  auto Describe = [] {
    std::string Text;
    for (const MisuseRecord &M : snapshot().MisusedPhases)
      Text += detail::MisuseKindNames[size_t(M.Kind)] + (" " + M.Phase) +
              " on " + M.Thread + ";";
    return Text;
  };
  EXPECT_EQ(Describe(), "wrong_thread b on worker;");
  Outer.end();
  EXPECT_EQ(Describe(), "skipped_scope b on main;wrong_thread b on worker;");
  resetRecording();
  EXPECT_EQ(Describe(), "");
}

TEST(Scope, ScopesFromBeforeTheRecordingAreUntimed) {
  Scope WhileOff(A);
  std::optional<TestSession> S(std::in_place);
  Scope InEarlierRecording(B);
  S.emplace();
  {
    Scope Timed(C);
    S->advance(1);
  }
  InEarlierRecording.end();
  WhileOff.end();
  EXPECT_EQ(pathsOf(), "c");
  EXPECT_EQ(snapshot().Misuse.UntimedScopes, 2U);
  EXPECT_EQ(snapshot().Misuse.StrayLeaves, 0U);
}

TEST(Scope, AnyValueIsSafeAsAToken) {
  TestSession S({}, TestSession::Real);
  for (detail::Token T = 2; T != 300; ++T)
    EXPECT_FALSE(detail::leave(~T));
  {
    Scope Later(A);
  }
  for (detail::Token T = 2; T != 64; ++T)
    EXPECT_FALSE(detail::leave(T));
  EXPECT_EQ(snapshot().Misuse.total(), 298U + 62U);
  EXPECT_EQ(totals(A).Count, 1U);
}

TEST(Scope, KeepsErrno) {
  TestSession S;
  errno = EDOM;
  {
    Scope First(A);
  }
  EXPECT_EQ(errno, EDOM);
}

TEST(Scope, CompiledOutProbesRecordNothing) {
  TestSession S;
  Scope Outer(A);
  runCompiledOutProbes();
  EXPECT_EQ(pathsOf(), "a");
  EXPECT_TRUE(snapshot().Counters.empty());
}

TEST(Scope, DetailIsComputedOnlyForATimeline) {
  int Calls = 0;
  auto Run = [&] {
    Scope Labelled(A);
    Labelled.setDetail([&] { return std::string(30, char('0' + ++Calls)); });
  };
  Run();
  {
    TestSession S;
    Run();
  }
  RecordOptions Options;
  Options.TimelineEvents = 10;
  TestSession S(Options);
  Run();
  EXPECT_EQ(snapshot().Trace->Events.at(0).Detail, std::string(30, '1'));
}

TEST(Scope, KeepsItsLengthWhenTheClockStepsBack) {
  RecordOptions Options;
  Options.Metrics = {Metric::Latency};
  TestSession S(Options);
  S.Time->set(100);
  Scope Outer(A);
  S.advance(7);
  Scope Inner(B);
  S.Time->set(50);
  Inner.end();
  S.advance(3);
  Outer.end();
  EXPECT_EQ(snapshot().find("a")->Latency->MaxNs, 10U);
}

TEST(Counter, AddsUpOverSitesAndThreads) {
  static constexpr Counter Bytes("bytes", "jit", "Bytes emitted"),
      Same("bytes", "jit");
  Bytes.add(1000);
  TestSession S({}, TestSession::Real);
  Bytes.add(1);
  Bytes.add(2);
  onNewThread([] { Same.add(4); });
  Profile P = snapshot();
  ASSERT_EQ(P.Counters.size(), 1U);
  EXPECT_EQ(P.Counters[0].Value, 7U);
  EXPECT_EQ(P.Counters[0].Description, "Bytes emitted");
  EXPECT_TRUE(P.Phases.empty());
}
