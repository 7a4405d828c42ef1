//===- UnitState.cpp - What a unit has gathered ---------------------------===//

#include "Record/UnitState.h"
#include "Profile/Fields.h"
#include "Record/Limits.h"
#include "Record/ThreadClock.h"

using namespace phasetime;
using namespace phasetime::detail;

struct UnitState::Packet {
  Packet *Next;
  size_t Size;

  uint8_t *bytes() { return reinterpret_cast<uint8_t *>(this + 1); }
};

static size_t encodedSize(uint64_t Value) {
  return (63 - __builtin_clzll(Value | 1)) / 7 + 1;
}

static void encode(uint64_t Value, uint8_t *&Cursor) {
  for (; Value >= 0x80; Value >>= 7)
    *Cursor++ = uint8_t(Value | 0x80);
  *Cursor++ = uint8_t(Value);
}

static uint64_t decode(const uint8_t *&Cursor) {
  uint64_t Value = 0;
  for (unsigned Shift = 0;; Shift += 7) {
    Value |= uint64_t(*Cursor & 0x7f) << Shift;
    if (*Cursor++ < 0x80)
      return Value;
  }
}

UnitState *UnitState::create(std::string_view Name, std::string_view Kind) {
  Name = Name.substr(0, limits::NameLength);
  Kind = Kind.substr(0, limits::NameLength);
  void *Memory = ::operator new(sizeof(UnitState) + Name.size() + Kind.size());
  auto *State = new (Memory) UnitState;
  char *Text = reinterpret_cast<char *>(State + 1);
  State->NameSize = Name.copy(Text, Name.size());
  State->KindSize = Kind.copy(Text + Name.size(), Kind.size());
  return State;
}

UnitState::~UnitState() {
  for (Packet *P = Packets; P;)
    ::operator delete(std::exchange(P, P->Next));
}

void UnitState::release() {
  if (References.fetch_sub(1, std::memory_order_acq_rel) != 1)
    return;
  this->~UnitState();
  ::operator delete(this);
}

void UnitState::push(const std::vector<PhaseDuration> &Phases) {
  size_t Size = 0;
  for (const PhaseDuration &Part : Phases)
    Size += encodedSize(Part.Phase) + encodedSize(Part.Ns);
  auto *New = new (::operator new(sizeof(Packet) + Size)) Packet{Packets, Size};
  uint8_t *Cursor = New->bytes();
  for (const PhaseDuration &Part : Phases) {
    encode(Part.Phase, Cursor);
    encode(Part.Ns, Cursor);
  }
  while (!Packets.compare_exchange_weak(New->Next, New))
    continue;
}

std::vector<PhaseDuration> UnitState::takePhases() {
  std::vector<PhaseDuration> Parts;
  for (Packet *P = Packets.exchange(nullptr); P;) {
    tryAllocating([&] {
      for (const uint8_t *In = P->bytes(); In != P->bytes() + P->Size;)
        Parts.push_back({PhaseIndex(decode(In)), decode(In)});
    });
    ::operator delete(std::exchange(P, P->Next));
  }

  std::sort(Parts.begin(), Parts.end(),
            [](const PhaseDuration &A, const PhaseDuration &B) {
              return A.Phase < B.Phase;
            });
  size_t Size = 0;
  for (const PhaseDuration &Part : Parts) {
    if (Size && Parts[Size - 1].Phase == Part.Phase)
      Parts[Size - 1].Ns += Part.Ns;
    else
      Parts[Size++] = Part;
  }
  return {Parts.begin(), Parts.begin() + Size};
}

void UnitState::addStretch(uint64_t Ns,
                           const std::vector<PhaseDuration> &Phases) {
  if (isFinished())
    return;
  TotalNs.fetch_add(Ns, std::memory_order_relaxed);
  if (Phases.empty())
    return;
  tryAllocating([&] {
    // Merging now and then bounds the memory of a unit with many stretches.
    if (++NumPushes % 64 == 0)
      push(takePhases());
    push(Phases);
  });
}

void UnitState::startStopwatch() {
  if (!StopwatchDepth++)
    StopwatchStart = Clock::best().now();
}

uint64_t UnitState::stopwatchNs() const {
  Ticks Start = StopwatchStart;
  if (!Start || isFinished())
    return 0;
  const Clock &Source = Clock::best();
  Ticks Elapsed = saturatingSub(Source.now(), Start);
  return TickScale({&Source}).toNs(Elapsed);
}

void UnitState::stopStopwatch() {
  if (--StopwatchDepth)
    return;
  TotalNs += stopwatchNs();
  StopwatchStart = 0;
}

bool UnitState::finish() {
  uint64_t Open = stopwatchNs();
  if (Finished.exchange(true))
    return false;
  TotalNs += Open;
  return true;
}
