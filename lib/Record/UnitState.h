//===- UnitState.h - What a unit has gathered -------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_UNITSTATE_H
#define PHASETIME_LIB_RECORD_UNITSTATE_H

#include "Record/Names.h"
#include "phasetime/Host/Clock.h"
#include "phasetime/Profile/Profile.h"
#include "phasetime/Record/Unit.h"

#include <utility>

namespace phasetime::detail {

/// The state behind a Unit. Open scopes share it, so it outlives a Unit that
/// longjmp skipped. It takes no lock, which a fork could leave held.
class UnitState {
public:
  /// Returns a state with one reference.
  static UnitState *create(std::string_view Name, std::string_view Kind);
  static UnitState *of(const Unit *U) { return U ? U->State : nullptr; }

  void retain() { References.fetch_add(1, std::memory_order_relaxed); }
  void release();

  std::string_view name() const { return {text(), NameSize}; }
  std::string_view kind() const { return {text() + NameSize, KindSize}; }
  uint64_t totalNs() const { return TotalNs.load(std::memory_order_relaxed); }

  /// Adds one stretch of work, and its phases by NameId.
  void addStretch(uint64_t Ns, const std::vector<PhaseDuration> &Phases);

  /// Time the unit by the plain clock, from the first start to the last stop.
  void startStopwatch();
  void stopStopwatch();
  /// Returns the time on the stopwatch that totalNs() does not yet include.
  uint64_t stopwatchNs() const;

  /// Fixes the total. Returns false if it was already fixed.
  bool finish();
  bool isFinished() const { return Finished.load(std::memory_order_relaxed); }

  /// Removes and returns the time of each phase, by NameId.
  std::vector<PhaseDuration> takePhases();

  Figure InputSize;
  Figure OutputSize;

private:
  /// The phases of some stretches, as pairs of base-128 numbers. A compiler has
  /// thousands of units unfinished at once, and most are never decoded.
  struct Packet;

  UnitState() = default;
  ~UnitState();
  /// The name and the kind follow the object.
  const char *text() const { return reinterpret_cast<const char *>(this + 1); }
  void push(const std::vector<PhaseDuration> &Phases);

  std::atomic<uint64_t> TotalNs{0};
  std::atomic<Packet *> Packets{nullptr};
  std::atomic<Ticks> StopwatchStart{0};
  std::atomic<uint32_t> References{1};
  std::atomic<uint32_t> StopwatchDepth{0};
  uint16_t NameSize = 0;
  uint16_t KindSize = 0;
  std::atomic<uint8_t> NumPushes{0};
  std::atomic<bool> Finished{false};
};

/// A counted reference to a UnitState, or null.
class UnitRef {
public:
  explicit UnitRef(UnitState *State = nullptr) : State(State) {
    if (State)
      State->retain();
  }
  UnitRef(const UnitRef &Other) : UnitRef(Other.State) {}
  UnitRef(UnitRef &&Other) noexcept
      : State(std::exchange(Other.State, nullptr)) {}
  UnitRef &operator=(UnitRef Other) noexcept {
    std::swap(State, Other.State);
    return *this;
  }
  ~UnitRef() {
    if (State)
      State->release();
  }

  UnitState *get() const { return State; }

private:
  UnitState *State;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_UNITSTATE_H
