//===- AllocatorTest.cpp - Tests under a host's allocator -----------------===//

#include "../TestSession.h"
#include "phasetime/Record/Counter.h"
#include "phasetime/Record/Fiber.h"
#include "phasetime/Record/Handoff.h"
#include "phasetime/Record/SingleTimer.h"
#include "phasetime/Record/Span.h"
#include "phasetime/Record/Subject.h"
#include "phasetime/Record/Unit.h"

#include <climits>
#include <cstdlib>
#include <thread>

using namespace phasetime;
using namespace phasetime::test;

static std::atomic<bool> Instrumented;
static std::atomic<long> NumAllocations, NumBytes;
/// Allocations fail once this many have been made.
static std::atomic<long> FailFrom{LONG_MAX};
/// The host's own work in each allocation on this thread.
static thread_local void (*OnAllocation)();

[[gnu::noinline]] void *operator new(size_t Size) {
  if (NumAllocations++ >= FailFrom)
    throw std::bad_alloc();
  NumBytes += long(Size);
  if (OnAllocation)
    OnAllocation();
  if (!Instrumented)
    return std::malloc(Size);
  PHASETIME_SCOPE("allocate");
  Scope ByName(Size > 100 ? "large" : "small");
  noteAllocation(Size);
  return std::malloc(Size);
}

void *operator new(size_t Size, const std::nothrow_t &) noexcept {
  return std::malloc(Size);
}
[[gnu::noinline]] void operator delete(void *Memory) noexcept {
  std::free(Memory);
}
[[gnu::noinline]] void operator delete(void *Memory, size_t) noexcept {
  std::free(Memory);
}

TEST(Allocator, ScopesInsideTheLibraryRecordNothing) {
  RecordOptions Options;
  Options.Metrics = {Metric::Memory, Metric::Latency};
  TestSession S(Options);
  Instrumented = true;
  {
    Unit F("f");
    Scope Outer(Phase::get("made while instrumented"), F);
    void *volatile Memory = ::operator new(200);
    ::operator delete(Memory);
    resumeRecording();
    snapshot();
  }
  Instrumented = false;
  Profile P = snapshot();
  EXPECT_EQ(P.find("allocate")->Count, 1U);
  EXPECT_EQ(P.find("large")->SelfMemoryBytes, 200U);
  EXPECT_EQ(P.Phases.size(), 3U);
  EXPECT_EQ(P.Origin.MemorySources, std::set<std::string>{"hook"});
}

TEST(Allocator, SubjectsInsideTheLibraryRecordNothing) {
  TestSession S;
  OnAllocation = [] {
    SubjectScope Pool("pool", "small objects");
    addSubject("pool", "large objects", 1, 1, 1);
  };
  SubjectScope("script", "a name too long for a small string").end();
  OnAllocation = nullptr;
  Profile P = snapshot();
  ASSERT_EQ(P.Subjects.size(), 1U);
  EXPECT_EQ(P.Subjects[0].Kind, "script");
}

TEST(Allocator, SnapshotSaysThatAStoppedThreadHoldsSubjects) {
  static std::atomic<bool> Stopped, Released;
  Stopped = Released = false;
  TestSession S;
  addSubject("script", "first", 1, 1, 1);
  std::thread Mutator([] {
    OnAllocation = [] {
      for (Stopped = true; !Released;)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    };
    addSubject("script", "second", 1, 1, 1);
  });
  while (!Stopped)
    std::this_thread::yield();
  addSubject("script", "the collector's", 1, 1, 1);
  EXPECT_TRUE(snapshot().Origin.Partial);

  Released = true;
  Mutator.join();
  Profile P = snapshot();
  EXPECT_FALSE(P.Origin.Partial);
  EXPECT_EQ(P.Subjects.size(), 3U);
}

TEST(Allocator, WarmScopesAndTimersAllocateNothing) {
  TestSession S({}, TestSession::Real);
  SingleTimer Timer("a title too long for a small string");
  auto Work = [] { Scope Outer(A), Inner(B), Again(A); };
  Work();
  long Before = NumAllocations;
  for (int I = 0; I != 100000; ++I) {
    Timer.start();
    Work();
    Timer.stop();
  }
  EXPECT_EQ(NumAllocations, Before);
}

TEST(Allocator, SpansNeedMemoryOnlyForThoseInFlight) {
  TestSession S;
  std::vector<Span> InFlight(100);
  auto Replace = [&] {
    for (Span &Request : InFlight)
      Request = Span(A);
  };
  Replace();
  Replace();
  long Before = NumAllocations;
  for (int Round = 2; Round != 1000; ++Round)
    Replace();
  EXPECT_EQ(NumAllocations, Before);
  EXPECT_EQ(figuresOf("a"), "count=100000 self=0 inclusive=0 open=100");
}

TEST(Allocator, ThreadsShareTheNamesOfTheirUnits) {
  TestSession S;
  auto Compile = [](const std::string &Prefix) {
    for (int I = 0; I != 40000; ++I)
      Unit(Prefix + std::to_string(100000 + I)).finish();
  };
  Compile("a");
  long Before = NumBytes;
  onNewThread([&] { Compile("b"); });
  // This counts all that was ever allocated, and not the peak.
  EXPECT_LT(NumBytes - Before, 1 << 20);
}

/// Uses all of the API, with 200 ns inside the outermost scope.
static void useEverything(TestSession &S) {
  static constexpr Counter Methods("methods", "", "Methods compiled");
  static char Name[] = "p00";
  Unit F("f");
  Fiber Coroutine;
  Coroutine.resume();
  {
    Scope Work(B, Handoff::capture(), F);
    Work.setDetail([] { return "a detail too long for a small string"; });
    Work.suspend();
    Coroutine.park();
    Coroutine.resume();
    Work.resume();
    std::optional<Scope> Deep[50];
    for (unsigned I = 0; I != 50; ++I) {
      Name[2] = char('0' + I % 10);
      Deep[I].emplace(Name);
      S.advance(4);
    }
    Methods.add();
    SubjectScope("script", "a name too long for a small string").end();
    Span(B).end();
    snapshot();
  }
  Coroutine.park();
}

TEST(Allocator, TotalsAddUpWhereverMemoryRunsOut) {
  RecordOptions Options;
  Options.Metrics = {Metric::Latency};
  Options.TimelineEvents = 10;
  bool SawOverflow = false;
  for (long Allowed = 0;; ++Allowed) {
    TestSession S(Options);
    Scope Outer(A);
    FailFrom = NumAllocations + Allowed;
    useEverything(S);
    bool RanOut = NumAllocations > FailFrom.exchange(LONG_MAX);
    Outer.end();

    Profile P = snapshot();
    uint64_t Suspended = 0;
    for (const PhaseTotals &Each : P.Phases)
      Suspended += *Each.SuspendedNs;
    ASSERT_EQ(P.TotalNs + Suspended, 200U) << Allowed << " allocations";
    ASSERT_FALSE(P.Origin.Partial) << Allowed << " allocations";
    SawOverflow |= P.find("(overflow)") != nullptr;
    if (!RanOut)
      break;
  }
  EXPECT_TRUE(SawOverflow);
}

// Last, since it fills the process's table of names for good.
TEST(Allocator, NamesPastTheCapOverflow) {
  for (unsigned I = 0; I != detail::limits::Names; ++I)
    Phase::get(std::to_string(I));
  TestSession S;
  {
    Scope Known("0"), Unknown("one too many");
    S.advance(1);
  }
  EXPECT_EQ(pathsOf(), "0 0/(overflow)");
  EXPECT_EQ(figuresOf("(overflow)"), "count=1 self=1 inclusive=1");
}
