//===- UnitState.cpp - What a unit has gathered ---------------------------===//

#include "Record/Units/UnitState.h"
#include "Profile/Fields.h"
#include "Record/ThreadSlot.h"
#include "Record/TimeSource.h"

#include <tuple>

using namespace phasetime;
using namespace phasetime::detail;

UnitState *UnitState::create(std::string_view Name, std::string_view Kind) {
  Name = Name.substr(0, limits::NameLength);
  Kind = Kind.substr(0, limits::NameLength);
  void *Memory = nullptr;
  if (!allocating([&] {
        Memory = ::operator new(sizeof(UnitState) + Name.size() + Kind.size());
      }))
    return nullptr;
  auto *State = new (Memory) UnitState;
  char *Text = reinterpret_cast<char *>(State + 1);
  State->NameSize = Name.copy(Text, Name.size());
  State->KindSize = Kind.copy(Text + Name.size(), Kind.size());
  return State;
}

UnitState::~UnitState() {
  for (Block *B = Phases.Next; B;)
    delete std::exchange(B, B->Next);
}

static std::atomic<unsigned> NumUnitReaders;
/// States whose last reference went during a ReadGuard.
static std::atomic<UnitState *> UnfreedUnits;

UnitState::ReadGuard::ReadGuard() { ++NumUnitReaders; }
UnitState::ReadGuard::~ReadGuard() { --NumUnitReaders; }
void UnitState::ReadGuard::afterForkInChild() { NumUnitReaders = 0; }

PHASETIME_NOINLINE void UnitState::destroy() {
  if (NumUnitReaders)
    return pushFront(UnfreedUnits, this, NextUnfreed);
  if (UnfreedUnits.load(std::memory_order_relaxed))
    NextUnfreed = UnfreedUnits.exchange(nullptr);

  LibraryCall Call;
  for (UnitState *State = this, *Next; State; State = Next) {
    Next = State->NextUnfreed;
    // A reader may have begun before the list was taken.
    if (NumUnitReaders) {
      pushFront(UnfreedUnits, State, State->NextUnfreed);
      continue;
    }
    State->~UnitState();
    ::operator delete(State);
  }
}

void UnitState::addTime(uint64_t StartNs, uint64_t Ns, uint64_t CpuNs) {
  if (isFinished())
    return;
  if (StartNs < FirstNs.load(std::memory_order_relaxed))
    FirstNs.store(StartNs, std::memory_order_relaxed);
  RecordedNs += Ns;
  if (!Stopwatch)
    CostNs += Ns;
  if (CpuNs)
    RecordedCpuNs += CpuNs;
}

void UnitState::addPhase(NameId Phase, uint64_t Ns) {
  if (isFinished())
    return;
  unsigned I = Phase % Block::Size;
  for (Block *B = &Phases; B; B = B->Next) {
    NameId Id = B->Ids[I].load(std::memory_order_relaxed);
    if (!Id && B->Ids[I].compare_exchange_strong(Id, Phase))
      Id = Phase;
    if (Id == Phase) {
      B->Ns[I] += Ns;
      return;
    }
    if (!B->Next)
      allocating([&] {
        auto *New = new Block;
        if (Block *Empty = nullptr;
            !B->Next.compare_exchange_strong(Empty, New))
          delete New;
      });
  }
}

// The stopwatch is one word, so that threads can share it. Its time has 44 bits
// of 16 ns, so an interval may last three days.
static constexpr unsigned StopwatchShift = 20, StopwatchStepNs = 16;
static constexpr uint64_t StopwatchStarts = (1 << StopwatchShift) - 1;

static uint64_t stopwatchTime() {
  const Clock &Source = Clock::best();
  uint64_t Ns = ticksToNs(Source.now(), Source.ticksPerSecond());
  return Ns / StopwatchStepNs << StopwatchShift;
}

static uint64_t nsOnStopwatch(uint64_t Word) {
  if (!Word)
    return 0;
  uint64_t Elapsed = stopwatchTime() - (Word & ~StopwatchStarts);
  // Another core's clock may be a little behind.
  bool IsNegative = Elapsed > UINT64_MAX - (uint64_t(1) << 40);
  return IsNegative ? 0 : (Elapsed >> StopwatchShift) * StopwatchStepNs;
}

void UnitState::startStopwatch() {
  uint64_t Word = Stopwatch;
  while (!Stopwatch.compare_exchange_weak(Word,
                                          (Word ? Word : stopwatchTime()) + 1))
    continue;
}

void UnitState::stopStopwatch() {
  uint64_t Word = Stopwatch;
  while (Word && !Stopwatch.compare_exchange_weak(
                     Word, (Word & StopwatchStarts) == 1 ? 0 : Word - 1))
    continue;
  if ((Word & StopwatchStarts) == 1 && !isFinished())
    CostNs += nsOnStopwatch(Word);
}

uint64_t UnitState::costNs() const {
  uint64_t Ns = CostNs;
  return isFinished() ? Ns : Ns + nsOnStopwatch(Stopwatch);
}

bool UnitState::finish() {
  if (Finished.exchange(true))
    return false;
  if (uint64_t Word = Stopwatch)
    CostNs += nsOnStopwatch(Word);
  TotalNs = HasHiddenScope ? RecordedNs : CostNs;
  return true;
}

bool UnitState::comesBefore(const UnitState &Other) const {
  auto Key = [](const UnitState &U) {
    return std::tuple(U.name(), U.kind(), U.Result, U.InputSize, U.OutputSize);
  };
  return Key(*this) < Key(Other);
}

/// Sampled phases come in whole periods, so they can exceed the unit's time.
uint64_t UnitState::fitToTotal(uint64_t PhaseNs, uint64_t AllPhasesNs) const {
  if (AllPhasesNs <= TotalNs)
    return PhaseNs;
  return uint64_t(double(PhaseNs) * double(TotalNs) / double(AllPhasesNs));
}

UnitShare UnitState::shareOf(NameId Phase) const {
  uint64_t Own = 0, Sum = 0;
  forEachPhase([&](NameId Each, uint64_t Ns) {
    Own = Each == Phase ? Ns : Own;
    Sum = saturatingAdd(Sum, Ns);
  });
  return {std::string(name()), std::string(kind()),
          std::string(File ? Names::entry(File).Name : ""),
          fitToTotal(Own, Sum), Result};
}

UnitRecord UnitState::record() const {
  UnitRecord Unit;
  Unit.Name = name();
  Unit.Kind = kind();
  Unit.Result = Result;
  Unit.TotalNs = TotalNs;
  Unit.InputSize = InputSize;
  Unit.OutputSize = OutputSize;
  Unit.QueueWaitNs = QueueWaitNs;
  Unit.CpuNs = CpuNs;
  Unit.Reason = Reason;
  if (File)
    Unit.File = Names::entry(File).Name;
  if (uint64_t Ns = FirstNs; Ns != Never)
    Unit.StartNs = Ns;

  uint64_t Sum = 0;
  forEachPhase([&](NameId Phase, uint64_t Ns) {
    Unit.Phases.push_back({Phase, Ns});
    Sum = saturatingAdd(Sum, Ns);
  });
  for (PhaseDuration &Part : Unit.Phases)
    Part.Ns = fitToTotal(Part.Ns, Sum);
  return Unit;
}
