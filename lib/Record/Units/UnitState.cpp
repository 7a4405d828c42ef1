//===- UnitState.cpp - What a unit has gathered ---------------------------===//

#include "Record/Units/UnitState.h"
#include "Profile/Builder.h"
#include "Profile/Fields.h"
#include "phasetime/Host/Clock.h"

using namespace phasetime;
using namespace phasetime::detail;

/// Every state has room for this much text, so that the next can reuse it.
static constexpr size_t UsualUnitText = 128;

PHASETIME_NOINLINE static void *allocateUnitState(size_t TextSize) {
  size_t Room = std::max(TextSize, UsualUnitText);
  void *Memory = nullptr;
  allocating([&] { Memory = ::operator new(sizeof(UnitState) + Room); });
  return Memory;
}

PHASETIME_ALWAYS_INLINE UnitState *UnitState::create(std::string_view Name,
                                                     std::string_view Kind) {
  void *&Reusable = ThisThread.Current->ReusableUnit;
  void *Memory = Reusable;
  if (PHASETIME_LIKELY(Memory && Name.size() + Kind.size() <= UsualUnitText)) {
    Reusable = nullptr;
  } else {
    Name = firstBytes(Name, limits::NameLength);
    Kind = firstBytes(Kind, limits::NameLength);
    Memory = allocateUnitState(Name.size() + Kind.size());
    if (!Memory)
      return nullptr;
  }
  auto *State = new (Memory) UnitState;
  State->NameSize = Name.size();
  State->KindSize = Kind.size();
  char *Text = static_cast<char *>(Memory) + sizeof(UnitState);
  Name.copy(Text, Name.size());
  Kind.copy(Text + Name.size(), Kind.size());
  return State;
}

Unit::Unit(std::string_view Name, std::string_view Kind)
    : State(UnitState::create(Name, Kind)) {}

UnitState::~UnitState() {
  for (Block *B = MorePhases; B;)
    delete std::exchange(B, B->Next);
}

PHASETIME_NOINLINE void UnitState::destroy() {
  Cursor &Own = *ThisThread.Current;
  if (&Own == &ClosedCursor || Own.ReusableUnit || !isPrompt() || MorePhases ||
      MoreTexts)
    return freeLate();
  // It owns nothing, so its memory can be reused with no destructor.
  Own.ReusableUnit = this;
}

PHASETIME_NOINLINE void UnitState::addLaterPhase(NameId Phase, uint64_t Ns) {
  for (std::atomic<Block *> *Link = &MorePhases;; Link = &Link->load()->Next) {
    if (!*Link && !allocating([Link] { nextOrNew(*Link); }))
      return;
    Block &Next = **Link;
    if (Next.Slots[Phase % std::size(Next.Slots)].tryAdd(Phase, Ns))
      return;
  }
}

// The stopwatch is one word, so that threads can share it. Its time has 44 bits
// of 16 ns, so an interval may last three days.
static constexpr unsigned StopwatchShift = 20, StopwatchStepNs = 16;
static constexpr uint64_t StopwatchStarts = (1 << StopwatchShift) - 1;

static uint64_t stopwatchTime() {
  // Choosing the best clock reads files, which the host may have forbidden.
  const Clock &Source = Clock::monotonic();
  double StepsPerTick = 1e9 / StopwatchStepNs / double(Source.ticksPerSecond());
  return uint64_t(double(Source.now()) * StepsPerTick) << StopwatchShift;
}

PHASETIME_NOINLINE uint64_t UnitState::nsOnStopwatch(uint64_t Word) {
  if (!Word)
    return 0;
  uint64_t Elapsed = stopwatchTime() - (Word & ~StopwatchStarts);
  return (Elapsed >> StopwatchShift) * StopwatchStepNs;
}

PHASETIME_NOINLINE void UnitState::startStopwatch() {
  uint64_t Word = Stopwatch;
  while (!Stopwatch.compare_exchange_weak(Word,
                                          (Word ? Word : stopwatchTime()) + 1))
    continue;
}

PHASETIME_NOINLINE void UnitState::stopStopwatch() {
  uint64_t Word = Stopwatch;
  while (Word && !Stopwatch.compare_exchange_weak(
                     Word, (Word & StopwatchStarts) == 1 ? 0 : Word - 1))
    continue;
  if ((Word & StopwatchStarts) == 1 && !isFinished())
    UnrecordedNs += nsOnStopwatch(Word);
}

bool UnitState::comesBefore(const UnitState &Other) const {
  return unitOrder(name(), kind(), *this) <
         unitOrder(Other.name(), Other.kind(), Other);
}

bool UnitState::comesBeforeInPhase(const UnitState &Other) const {
  return shareOrder(name(), kind(), file(), Result) <
         shareOrder(Other.name(), Other.kind(), Other.file(), Other.Result);
}

PHASETIME_NOINLINE uint64_t UnitState::allPhasesNs() const {
  uint64_t Sum = 0;
  forEachPhase([&](NameId, uint64_t Ns) { Sum = saturatingAdd(Sum, Ns); });
  return Sum;
}

PHASETIME_NOINLINE uint64_t UnitState::fitToTotal(uint64_t PhaseNs,
                                                  uint64_t AllPhasesNs) const {
  if (AllPhasesNs <= TotalNs)
    return PhaseNs;
  return uint64_t(double(PhaseNs) * double(TotalNs) / double(AllPhasesNs));
}

UnitShare UnitState::shareOf(NameId Phase) const {
  uint64_t Own = 0;
  forEachPhase(
      [&](NameId Each, uint64_t Ns) { Own = Each == Phase ? Ns : Own; });
  return {std::string(name()), std::string(kind()), std::string(file()),
          fitToTotal(Own, allPhasesNs()), Result};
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
  if (MoreTexts) {
    Unit.Reason = MoreTexts->Reason;
    Unit.File = MoreTexts->File;
  }
  Unit.StartNs = startNs();

  const uint64_t AllNs = allPhasesNs();
  forEachPhase([&](NameId Phase, uint64_t Ns) {
    Unit.Phases.push_back({Phase, fitToTotal(Ns, AllNs)});
  });
  return Unit;
}
