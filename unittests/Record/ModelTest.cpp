//===- ModelTest.cpp - The recorder against a simple model ----------------===//
//
// The model applies the definition of each figure literally, at every step of
// the clock. Seeded random programs must give the recorder the same figures.
//
//===----------------------------------------------------------------------===//

#include "TestSession.h"
#include "phasetime/Record/Fiber.h"

#include <random>

using namespace phasetime;
using namespace phasetime::test;

namespace {

constexpr unsigned NumPhases = 5;
constexpr Phase Phases[NumPhases] = {Phase("p0"), Phase("p1"), Phase("p2"),
                                     Phase("p3"), Phase("p4")};

struct Activation {
  unsigned Phase;
  detail::Token Id;
  bool Suspended = false;
};

struct Expected {
  uint64_t Count = 0, Recursive = 0, MaxDepth = 0;
  uint64_t Self = 0, Inclusive = 0, Suspended = 0;
};

/// Does each random step to the recorder and to the model.
class RandomProgram {
public:
  RandomProgram(unsigned Seed, TestSession &S) : Random(Seed), S(S) {}

  void step();
  void check(bool WithTimes) const;

private:
  unsigned pick(size_t Bound) { return Random() % Bound; }
  unsigned depth(unsigned P) const;
  void push(Activation New, bool Counted);
  void leave(size_t Index);
  void advance(Ticks Amount);
  void toggleFiber();

  std::mt19937 Random;
  TestSession &S;
  std::vector<Activation> Stack;
  Expected Totals[NumPhases];
  uint64_t Skipped = 0;
  bool Paused = false;
  /// After a reset or a pause, what a depth should be is a matter of taste.
  bool DepthsAreDefined = true;

  Fiber Coroutine;
  std::vector<Activation> Parked;
  std::optional<size_t> FiberBase;
};

} // namespace

unsigned RandomProgram::depth(unsigned P) const {
  return std::count_if(Stack.begin(), Stack.end(),
                       [&](const Activation &A) { return A.Phase == P; });
}

void RandomProgram::push(Activation New, bool Counted) {
  Stack.push_back(New);
  Expected &E = Totals[New.Phase];
  E.MaxDepth = std::max<uint64_t>(E.MaxDepth, depth(New.Phase));
  if (Paused || !Counted)
    return;
  ++E.Count;
  E.Recursive += depth(New.Phase) > 1;
}

/// Takes the activation at \p Index off the model, and those inside it.
void RandomProgram::leave(size_t Index) {
  if (!Paused)
    Skipped += Stack.size() - Index - 1;
  Stack.resize(Index);
}

void RandomProgram::advance(Ticks Amount) {
  S.advance(Amount);
  if (S.Running->isSampled())
    S.Running->tick();
  if (Stack.empty() || Paused)
    return;
  const Activation &Innermost = Stack.back();
  Expected &E = Totals[Innermost.Phase];
  (Innermost.Suspended ? E.Suspended : E.Self) += Amount;
  for (unsigned P = 0; P != NumPhases; ++P)
    if (depth(P) > unsigned(Innermost.Phase == P && Innermost.Suspended))
      Totals[P].Inclusive += Amount;
}

void RandomProgram::toggleFiber() {
  if (FiberBase) {
    ASSERT_TRUE(Coroutine.park());
    Parked.assign(Stack.begin() + *FiberBase, Stack.end());
    Stack.resize(*std::exchange(FiberBase, std::nullopt));
    return;
  }
  ASSERT_TRUE(Coroutine.resume());
  FiberBase = Stack.size();
  for (const Activation &A : Parked)
    push(A, /*Counted=*/false);
}

void RandomProgram::step() {
  unsigned P = pick(NumPhases), Kind = pick(1000);
  size_t Reachable = Stack.size() - FiberBase.value_or(0);
  size_t Outward = Reachable && !pick(10) ? pick(Reachable) : 0;
  size_t Index = Stack.size() - 1 - Outward;
  if (Kind < 300) {
    push({P, detail::enter(Phases[P])}, /*Counted=*/true);
  } else if (Kind < 550) {
    advance(1 + pick(1000));
  } else if (Kind < 590) {
    toggleFiber();
  } else if (Kind == 590) {
    (Paused = !Paused) ? suspendRecording() : resumeRecording();
    DepthsAreDefined = false;
  } else if (Kind == 591) {
    resetRecording();
    std::fill(std::begin(Totals), std::end(Totals), Expected());
    Skipped = 0;
    DepthsAreDefined = false;
  } else if (!Reachable) {
    return;
  } else if (Kind < 820) {
    ASSERT_EQ(detail::leave(Stack[Index].Id), !Outward);
    leave(Index);
  } else if (Kind < 900) {
    detail::Token Next = detail::switchTo(Stack[Index].Id, Phases[P]);
    leave(Index);
    push({P, Next}, /*Counted=*/true);
  } else {
    Stack[Index].Suspended = pick(2);
    ASSERT_TRUE(detail::setSuspended(Stack[Index].Id, Stack[Index].Suspended));
  }
  ASSERT_EQ(Phases[P].depth(), depth(P));
}

void RandomProgram::check(bool WithTimes) const {
  Profile Actual = snapshot();
  uint64_t Self = 0;
  for (unsigned P = 0; P != NumPhases; ++P) {
    const PhaseTotals *Found = Actual.find("p" + std::to_string(P));
    Figures F = Found ? Figures(*Found) : detail::zeroFigures();
    const Expected &E = Totals[P];
    ASSERT_EQ(F.Count, E.Count);
    ASSERT_EQ(F.RecursiveCount, E.Recursive);
    ASSERT_EQ(F.OpenCount.value_or(0), depth(P));
    ASSERT_LE(*F.InclusiveNs, *Actual.ElapsedNs);
    if (!WithTimes)
      continue;
    ASSERT_EQ(F.SelfNs, E.Self);
    ASSERT_EQ(F.InclusiveNs, E.Inclusive);
    ASSERT_EQ(F.SuspendedNs, E.Suspended);
    ASSERT_EQ(F.MaxDepth, DepthsAreDefined ? E.MaxDepth : F.MaxDepth);
    Self += E.Self;
  }
  ASSERT_EQ(Actual.TotalNs, WithTimes ? Self : Actual.TotalNs);
  ASSERT_EQ(Actual.Misuse.total(), Skipped);
}

static void runPrograms(const RecordOptions &Options,
                        TestSession::ClockChoice Which) {
  for (unsigned Seed = 1; Seed <= 60; ++Seed) {
    SCOPED_TRACE("seed " + std::to_string(Seed));
    TestSession S(Options, Which);
    RandomProgram Program(Seed, S);
    for (unsigned Step = 1; Step <= 1500; ++Step) {
      ASSERT_NO_FATAL_FAILURE(Program.step());
      if (Step % 50)
        continue;
      ASSERT_NO_FATAL_FAILURE(Program.check(Which == TestSession::Manual));
    }
  }
}

TEST(Model, Exact) { runPrograms({}, TestSession::Manual); }

// With a tick at every step of the clock, sampling is exact too.
TEST(Model, Sampled) {
  RecordOptions Options;
  Options.Timing = Mode::Sampled;
  runPrograms(Options, TestSession::Manual);
}

// The CPU's counter has paths of its own. Its times are unknown, but not
// counts.
TEST(Model, RealClock) { runPrograms({}, TestSession::Real); }

TEST(Model, RealClockWithLatencyAndTimeline) {
  RecordOptions Options;
  Options.Metrics = {Metric::Latency};
  Options.TimelineEvents = 100;
  runPrograms(Options, TestSession::Real);
}
