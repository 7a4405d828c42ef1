//===- SignalTest.cpp - Tests under a host's signal handlers --------------===//

#include "../TestSession.h"
#include "phasetime/Record/Handoff.h"
#include "phasetime/Record/Span.h"
#include "phasetime/Record/Unit.h"

#include <csetjmp>
#include <csignal>
#include <pthread.h>
#include <semaphore.h>
#include <sys/time.h>

using namespace phasetime;
using namespace phasetime::test;

static constexpr Phase Later("later");
static sigjmp_buf Trap;

/// Repeats \p Body until a timer's handler jumps out of it, 300 times.
template <typename Fn> static void jumpOutOf(Fn Body) {
  std::signal(SIGALRM, [](int) { siglongjmp(Trap, 1); });
  for (volatile int Round = 0; Round != 300; Round = Round + 1) {
    Scope Statement(A);
    // Jumping out of malloc is undefined, so the first calls come before.
    Body();
    if (sigsetjmp(Trap, 1))
      continue;
    itimerval Soon{{0, 0}, {0, 100}};
    setitimer(ITIMER_REAL, &Soon, nullptr);
    while (true)
      Body();
  }
}

static void expectLaterScopesAreExact() {
  resetRecording();
  for (int I = 0; I != 100; ++I)
    Scope Outer(Later), Inner(B), Again(B);
  Profile P = snapshot();
  EXPECT_EQ(pathsOf(P), "later later/b later/b/b*");
  EXPECT_EQ(P.find("later")->Count, 100U);
  EXPECT_EQ(P.find("b")->MaxDepth, 2U);
  EXPECT_LE(P.TotalNs, *P.ElapsedNs);
  EXPECT_EQ(P.Threads.at(0).OpenUnit, "");
}

TEST(Signal, HandlerJumpsOutOfScopes) {
  TestSession S({}, TestSession::Real);
  jumpOutOf([] {
    Scope Outer(B), Again(B);
    Suspension Waiting;
    Again.switchTo(A);
  });
  expectLaterScopesAreExact();
}

TEST(Signal, HandlerJumpsOutOfScopesForAUnitAndAHandoff) {
  TestSession S({}, TestSession::Real);
  Unit F("f");
  Handoff From = Handoff().child(A);
  jumpOutOf([&] { Scope Outer(B, From, F), Again(B); });
  expectLaterScopesAreExact();
}

namespace {
/// A host's clock that jumps out when it is asked to.
struct TrappingClock : Clock {
  Ticks now() const override {
    if (std::exchange(Traps, false))
      siglongjmp(Trap, 1);
    return 0;
  }
  uint64_t ticksPerSecond() const override { return 1; }
  const char *name() const override { return "trapping"; }
  mutable bool Traps = false;
};
} // namespace

TEST(Signal, HandlerJumpsOutOfACallToTheHost) {
  auto Source = std::make_shared<TrappingClock>();
  RecordOptions Options;
  Options.HostClock = Source;
  TestSession S(Options, TestSession::Real);
  {
    Scope Statement(A);
    if (!sigsetjmp(Trap, 1)) {
      Source->Traps = true;
      Scope Lost(B);
    }
  }
  expectLaterScopesAreExact();
}

static sem_t Stopped, Released;

/// Stops the thread that repeats \p Body, and runs \p Collect meanwhile.
template <typename Fn, typename CollectFn>
static void stopTheWorld(int Rounds, Fn Body, CollectFn Collect) {
  sem_init(&Stopped, 0, 0);
  sem_init(&Released, 0, 0);
  std::signal(SIGUSR1, [](int) {
    sem_post(&Stopped);
    sem_wait(&Released);
  });
  std::atomic<bool> Done{false};
  std::atomic<int> Laps{0};
  std::thread Mutator([&] {
    for (; !Done; ++Laps)
      Body(Laps);
  });
  for (int Round = 0; Round != Rounds; ++Round) {
    for (int Seen = Laps; Laps < Seen + 2;)
      std::this_thread::sleep_for(std::chrono::microseconds(20));
    pthread_kill(Mutator.native_handle(), SIGUSR1);
    sem_wait(&Stopped);
    Collect(Round, Laps);
    sem_post(&Released);
  }
  Done = true;
  Mutator.join();
}

TEST(Signal, CollectorRecordsAndReadsWhileOthersAreStopped) {
  TestSession S({}, TestSession::Real);
  stopTheWorld(
      200,
      [](int Lap) {
        Unit Method("method");
        Scope(Phase::get("mutator " + std::to_string(Lap % 50)), Method).end();
        setGroupEnabled("other", Lap % 2);
        Span(B).end();
        Method.finish();
      },
      [](int Round, int Laps) {
        Scope Collecting("collector " + std::to_string(Round));
        uint64_t Units = snapshot().UnitKinds["function"].Latency.Count;
        EXPECT_GE(Units, uint64_t(Laps));
        EXPECT_LE(Units, uint64_t(Laps) + 1);
      });
}

namespace {
/// A host's clock that holds its next caller until it is released.
struct HoldingClock : Clock {
  Ticks now() const override {
    Ticks Reading = Now;
    if (Holds.exchange(false)) {
      sem_post(&Stopped);
      sem_wait(&Released);
    }
    return Reading;
  }
  uint64_t ticksPerSecond() const override { return 1000000000; }
  const char *name() const override { return "holding"; }

  /// Runs \p Meanwhile once another thread is held in \p Body.
  template <typename Fn, typename OtherFn>
  void hold(Fn Body, OtherFn Meanwhile) {
    sem_init(&Stopped, 0, 0);
    sem_init(&Released, 0, 0);
    std::thread Held(Body);
    sem_wait(&Stopped);
    Meanwhile();
    sem_post(&Released);
    Held.join();
  }

  std::atomic<Ticks> Now{0};
  mutable std::atomic<bool> Holds{false};
};
} // namespace

TEST(Signal, ResetWhileAThreadIsPreemptedLosesNoLaterTime) {
  auto Source = std::make_shared<HoldingClock>();
  RecordOptions Options;
  Options.HostClock = Source;
  TestSession S(Options, TestSession::Real);
  Source->hold(
      [&] {
        Scope Before(A);
        Source->Now = 10;
        Source->Holds = true;
        Before.end();
        Scope After(A);
        Source->Now += 5;
      },
      [&] {
        Source->Now = 1000;
        resetRecording();
      });
  EXPECT_EQ(figuresOf("a"), "count=1 self=5 inclusive=5");
  EXPECT_EQ(snapshot().Misuse.total(), 0U);
}

TEST(Signal, SnapshotGivesUpOnAReaderThatWasStopped) {
  auto Source = std::make_shared<HoldingClock>();
  RecordOptions Options;
  Options.HostClock = Source;
  TestSession S(Options, TestSession::Real);
  Source->hold(
      [&] {
        Source->Holds = true;
        snapshot();
      },
      [] { EXPECT_TRUE(snapshot().Origin.Partial); });
  EXPECT_EQ(S.Running->takeWarnings().size(), 1U);
  EXPECT_FALSE(snapshot().Origin.Partial);
}

TEST(Signal, ScopesInAKeyDestructorCount) {
  TestSession S;
  Scope{A}.end();
  pthread_key_t Key;
  pthread_key_create(&Key, [](void *) { Scope Teardown(B); });
  for (int I = 0; I != 10; ++I)
    onNewThread([&] {
      setThreadName("worker");
      Scope Work(A);
      pthread_setspecific(Key, &Key);
    });
  pthread_key_delete(Key);
  Profile P = snapshot();
  EXPECT_EQ(P.find("b")->Count, 10U);
  ASSERT_EQ(P.Threads.size(), 2U);
  EXPECT_EQ(P.Threads[1].Count, 10U);
}
