//===- ModelTest.cpp - The recorder against a simple model ----------------===//
//
// The model applies the definition of each figure literally, at every step of
// the clock. Seeded random programs must give the recorder the same figures.
//
//===----------------------------------------------------------------------===//

#include "../TestSession.h"
#include "phasetime/Record/Fiber.h"
#include "phasetime/Record/Handoff.h"
#include "phasetime/Record/Span.h"
#include "phasetime/Record/Unit.h"

#include <list>
#include <numeric>
#include <random>

using namespace phasetime;
using namespace phasetime::test;

namespace {

/// How many activations of each open phase there are.
using OpenPhases = std::map<unsigned, unsigned>;

struct Activation {
  unsigned Phase;
  detail::Token Id;
  /// The phases that handed it over, if any did.
  std::optional<OpenPhases> From;
  bool ForUnit = false;
  bool Suspended = false;
};

struct OpenSpan {
  Span Timed;
  unsigned Phase;
  OpenPhases Around;
};

struct Expected {
  uint64_t Count = 0, Recursive = 0, MaxDepth = 0;
  uint64_t Self = 0, Inclusive = 0, Suspended = 0;
};

/// What a random program may do, and what can be known of its figures.
struct Shape {
  unsigned NumPhases = 5;
  size_t TreeNodes = RecordOptions().TreeNodes;
  /// Whether it resets and suspends the recording. What a depth should be is
  /// then a matter of taste.
  bool Steers = false;
  /// Whether it has scopes for a unit, which close the lanes.
  bool HasUnit = false;
  TestSession::ClockChoice Clock = TestSession::Manual;
};

/// Does each random step to the recorder and to the model.
class RandomProgram {
public:
  RandomProgram(unsigned Seed, const Shape &Kind, TestSession &S);

  void step();
  void check() const;
  void checkUnit();

private:
  unsigned pick(size_t Bound) { return Random() % Bound; }
  OpenPhases openPhases() const;
  void count(unsigned P, unsigned Depth, bool Counted);
  void push(const Activation &New, bool Counted);
  void enter(unsigned P);
  void leave(size_t Index);
  void advance(Ticks Amount);
  void toggleFiber();
  void toggleSpan(unsigned P);
  void steer();

  std::mt19937 Random;
  const Shape Kind;
  TestSession &S;
  std::vector<const Phase *> Phases;
  std::vector<Activation> Stack;
  std::vector<Expected> Totals;
  std::vector<uint64_t> InUnit;
  uint64_t Skipped = 0;
  bool Paused = false;

  Unit Function{"f"};
  Handoff Place;
  OpenPhases PlacePhases;
  std::list<OpenSpan> Spans;
  Fiber Coroutine;
  std::vector<Activation> Parked;
  std::optional<size_t> FiberBase;
};

} // namespace

static std::string nameOf(unsigned P) { return "p" + std::to_string(P); }

RandomProgram::RandomProgram(unsigned Seed, const Shape &Kind, TestSession &S)
    : Random(Seed), Kind(Kind), S(S), Totals(Kind.NumPhases),
      InUnit(Kind.NumPhases) {
  Phases.reserve(Kind.NumPhases);
  for (unsigned P = 0; P != Kind.NumPhases; ++P)
    Phases.push_back(&Phase::get(nameOf(P)));
}

OpenPhases RandomProgram::openPhases() const {
  OpenPhases Open;
  for (auto A = Stack.rbegin(); A != Stack.rend(); ++A) {
    ++Open[A->Phase];
    if (!A->From)
      continue;
    for (auto [P, Depth] : *A->From)
      ++Open[P];
    break;
  }
  return Open;
}

void RandomProgram::count(unsigned P, unsigned Depth, bool Counted) {
  Expected &E = Totals[P];
  E.MaxDepth = std::max<uint64_t>(E.MaxDepth, Depth);
  E.Count += Counted && !Paused;
  E.Recursive += Counted && !Paused && Depth > 1;
}

void RandomProgram::push(const Activation &New, bool Counted) {
  Stack.push_back(New);
  count(New.Phase, openPhases()[New.Phase], Counted);
}

void RandomProgram::enter(unsigned P) {
  Activation New{P};
  if (!pick(12))
    New.From = PlacePhases;
  New.ForUnit = Kind.HasUnit && !pick(12);
  New.Id = New.From || New.ForUnit
               ? detail::enter(*Phases[P], New.From ? &Place : nullptr,
                               New.ForUnit ? &Function : nullptr)
               : detail::enter(*Phases[P]);
  push(New, /*Counted=*/true);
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
  if (std::any_of(Stack.begin(), Stack.end(),
                  [](const Activation &A) { return A.ForUnit; }))
    InUnit[Stack.back().Phase] += Amount;
  if (Paused)
    return;
  for (const OpenSpan &Each : Spans) {
    Totals[Each.Phase].Self += Amount;
    for (auto [P, Depth] : Each.Around)
      Totals[P].Inclusive += Amount;
  }
  if (Stack.empty())
    return;
  const Activation &Innermost = Stack.back();
  Expected &E = Totals[Innermost.Phase];
  (Innermost.Suspended ? E.Suspended : E.Self) += Amount;
  for (auto [P, Depth] : openPhases())
    if (Depth > unsigned(Innermost.Phase == P && Innermost.Suspended))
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

void RandomProgram::toggleSpan(unsigned P) {
  if (pick(4) < Spans.size())
    return Spans.pop_front();
  OpenPhases Around = openPhases();
  count(P, Around.count(P) + 1, /*Counted=*/true);
  Around[P] = 1;
  Spans.push_back({Span(*Phases[P]), P, Around});
}

void RandomProgram::steer() {
  if (pick(2))
    return (Paused = !Paused) ? suspendRecording() : resumeRecording();
  resetRecording();
  std::fill(Totals.begin(), Totals.end(), Expected());
  Skipped = 0;
}

void RandomProgram::step() {
  // A few hot phases recurse even among hundreds.
  unsigned P = pick(pick(2) ? 5 : Kind.NumPhases), Action = pick(1000);
  size_t Reachable = Stack.size() - FiberBase.value_or(0);
  size_t Outward = Reachable && !pick(20) ? pick(Reachable) : 0;
  size_t Index = Stack.size() - 1 - Outward;
  if (Action < 300) {
    enter(P);
  } else if (Action < 520) {
    advance(1 + pick(1000000));
  } else if (Action < 550) {
    toggleFiber();
  } else if (Action < 570) {
    toggleSpan(P);
  } else if (Action < 590) {
    Place = Handoff::capture();
    PlacePhases = openPhases();
  } else if (Action < 594) {
    if (Kind.Steers)
      steer();
  } else if (!Reachable) {
    return;
  } else if (Action < 820) {
    ASSERT_EQ(detail::leave(Stack[Index].Id), !Outward);
    leave(Index);
  } else if (Action < 900) {
    Activation Next = Stack[Index];
    Next.Id = detail::switchTo(Next.Id, *Phases[Next.Phase = P]);
    Next.Suspended = false;
    leave(Index);
    push(Next, /*Counted=*/true);
  } else {
    Stack[Index].Suspended = pick(2);
    ASSERT_TRUE(detail::setSuspended(Stack[Index].Id, Stack[Index].Suspended));
  }
  ASSERT_EQ(Phases[P]->depth(), openPhases()[P]);
}

void RandomProgram::check() const {
  Profile Actual = snapshot();
  std::vector<uint64_t> Open(Kind.NumPhases);
  for (const Activation &A : Stack)
    ++Open[A.Phase];
  for (const OpenSpan &Each : Spans)
    ++Open[Each.Phase];

  uint64_t Self = 0, Count = 0;
  for (unsigned P = 0; P != Kind.NumPhases; ++P) {
    SCOPED_TRACE(nameOf(P));
    const PhaseTotals *Found = Actual.find(nameOf(P));
    Figures F = Found && Found->Count ? Figures(*Found) : detail::zeroFigures();
    const Expected &E = Totals[P];
    ASSERT_EQ(F.Count, E.Count);
    ASSERT_EQ(F.RecursiveCount, E.Recursive);
    ASSERT_EQ(F.OpenCount.value_or(0), Open[P]);
    if (!Kind.Steers) {
      ASSERT_EQ(F.MaxDepth, E.MaxDepth);
    }
    if (Kind.Clock != TestSession::Manual)
      continue;
    ASSERT_EQ(F.SelfNs, E.Self);
    ASSERT_EQ(F.InclusiveNs, E.Inclusive);
    ASSERT_EQ(F.SuspendedNs, E.Suspended);
    Self += E.Self;
    Count += E.Count;
  }
  ASSERT_EQ(Actual.Misuse.total(), Skipped);
  if (Kind.Clock != TestSession::Manual)
    return;

  // The tree holds all the time and all the scopes, folded or not.
  ASSERT_EQ(Actual.TotalNs, Self);
  uint64_t TreeSelf = 0, TreeCount = 0;
  for (const TreeNode &N : Actual.Tree) {
    TreeSelf += *N.SelfNs;
    TreeCount += *N.Count;
  }
  ASSERT_EQ(TreeSelf, Self);
  ASSERT_EQ(TreeCount, Count);
  ASSERT_LE(Actual.Tree.size(), 2 * Kind.TreeNodes + 1);
}

void RandomProgram::checkUnit() {
  resumeRecording();
  ASSERT_EQ(uint64_t(Function.finish().count()),
            std::accumulate(InUnit.begin(), InUnit.end(), uint64_t(0)));
  Profile Actual = snapshot();
  std::vector<uint64_t> Parts(Kind.NumPhases);
  for (const PhaseDuration &Part : Actual.Units.at(0).Phases)
    Parts[std::stoi(Actual.Phases[Part.Phase].Name.substr(1))] = Part.Ns;
  ASSERT_EQ(Parts, InUnit);
}

static void runProgram(unsigned Seed, RecordOptions Options,
                       const Shape &Kind) {
  Options.TreeNodes = Kind.TreeNodes;
  TestSession S(Options, Kind.Clock);
  RandomProgram Program(Seed, Kind, S);
  for (unsigned Step = 1; Step <= 1500; ++Step) {
    ASSERT_NO_FATAL_FAILURE(Program.step());
    if (Step % 150)
      continue;
    ASSERT_NO_FATAL_FAILURE(Program.check());
  }
  if (Kind.HasUnit)
    Program.checkUnit();
}

/// Runs programs with few phases and with many, in trees of every size.
static void runPrograms(const RecordOptions &Options,
                        TestSession::ClockChoice Clock = TestSession::Manual) {
  unsigned Seed = 0;
  for (unsigned NumPhases : {5, 24, 300})
    for (size_t TreeNodes : {0, 3, 40, 16384})
      for (unsigned Variant = 0; Variant != 3; ++Variant) {
        SCOPED_TRACE("seed " + std::to_string(++Seed));
        Shape Kind{NumPhases, TreeNodes, /*Steers=*/Variant == 1,
                   /*HasUnit=*/Variant == 2 && Clock == TestSession::Manual,
                   Clock};
        ASSERT_NO_FATAL_FAILURE(runProgram(Seed, Options, Kind));
      }
}

TEST(Model, InGeneral) { runPrograms({}); }

// The lanes are one piece of code, in which sampling changes only the word that
// is read as the time. With a tick at every step, sampling is exact.
TEST(Model, OnALane) {
  RecordOptions Options;
  Options.Timing = Mode::Sampled;
  runPrograms(Options);
}

static RecordOptions withObservers() {
  RecordOptions Options;
  Options.Metrics = {Metric::Latency, Metric::Series};
  Options.TimelineEvents = 100;
  return Options;
}

TEST(Model, WithObservers) { runPrograms(withObservers()); }

// The times of the CPU's counter are unknown, but not the counts and depths.
TEST(Model, RealClock) { runPrograms({}, TestSession::Real); }
