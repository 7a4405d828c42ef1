//===- UnitState.h - What a unit has gathered -------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_UNITS_UNITSTATE_H
#define PHASETIME_LIB_RECORD_UNITS_UNITSTATE_H

#include "Record/Names.h"
#include "Record/Support.h"
#include "phasetime/Profile/Profile.h"
#include "phasetime/Record/Unit.h"

namespace phasetime::detail {

/// The state behind a Unit. Open scopes share it, so it outlives a Unit that
/// longjmp skipped. It takes no lock, and any thread may add time to it.
class UnitState {
public:
  /// Returns a state with one reference, or null if memory ran out.
  static UnitState *create(std::string_view Name, std::string_view Kind);
  static UnitState *of(const Unit *U) { return U ? U->State : nullptr; }

  void retain() { References.fetch_add(1, std::memory_order_relaxed); }
  void release() {
    if (References.fetch_sub(1) == 1)
      destroy();
  }

  /// While one of these lives, no state is freed. A snapshot can then follow a
  /// thread's pointers to units with no reference of its own.
  struct ReadGuard {
    ReadGuard();
    ReadGuard(const ReadGuard &) = delete;
    ~ReadGuard();
    /// Forgets the guards of the threads that a fork left behind.
    static void afterForkInChild();
  };

  std::string_view name() const { return {text(), NameSize}; }
  std::string_view kind() const { return {text() + NameSize, KindSize}; }

  /// Adds the time of recorded scopes, which began at \p StartNs.
  void addTime(uint64_t StartNs, uint64_t Ns, uint64_t CpuNs);
  /// Says which phase was innermost for some of that time.
  void addPhase(NameId Phase, uint64_t Ns);
  /// Calls \p Visit with each phase and its time, in no particular order.
  template <typename Fn> void forEachPhase(Fn Visit) const {
    for (const Block *B = &Phases; B; B = B->Next)
      for (unsigned I = 0; I != Block::Size; ++I)
        if (NameId Id = B->Ids[I])
          Visit(Id, uint64_t(B->Ns[I]));
  }

  /// Time the unit by the plain clock, for as long as any start is unmatched.
  void startStopwatch();
  void stopStopwatch();
  /// Notes a scope in a group that is off, whose time no report may show.
  void hide() { HasHiddenScope = true; }
  /// Returns whether it had only such scopes.
  bool isHidden() const { return HasHiddenScope && FirstNs == Never; }

  uint64_t costNs() const;

  /// Fixes all figures. Returns false if they were already fixed.
  bool finish();
  bool isFinished() const { return Finished.load(std::memory_order_relaxed); }

  /// Completes a finished unit's record. One that had no scope began at the
  /// time that \p NowNs returns.
  template <typename Fn> void fixRecord(bool HasCpuTime, Fn NowNs) {
    if (HasCpuTime)
      CpuNs = RecordedCpuNs;
    if (FirstNs == Never)
      FirstNs = NowNs();
  }
  /// Returns a finished unit, with NameIds for phases and no thread.
  UnitRecord record() const;
  /// Returns its time in \p Phase, as record() has it.
  UnitShare shareOf(NameId Phase) const;
  /// Orders finished units of equal time, as reports do.
  bool comesBefore(const UnitState &Other) const;

  /// Only the owner of the Unit sets these, and none after it is finished.
  uint64_t TotalNs = 0;
  Figure InputSize;
  Figure OutputSize;
  Figure QueueWaitNs;
  Figure CpuNs;
  std::string Reason;
  NameId File = 0;
  Outcome Result = Outcome::Succeeded;

private:
  static constexpr uint64_t Never = UINT64_MAX;

  /// A phase has slot Id % Size, in the first block where that was free.
  struct Block {
    static constexpr unsigned Size = 8;
    std::atomic<NameId> Ids[Size] = {};
    std::atomic<uint64_t> Ns[Size] = {};
    std::atomic<Block *> Next{nullptr};
  };

  UnitState() = default;
  ~UnitState();
  void destroy();
  uint64_t fitToTotal(uint64_t PhaseNs, uint64_t AllPhasesNs) const;
  /// The name and the kind follow the object.
  const char *text() const { return reinterpret_cast<const char *>(this + 1); }

  std::atomic<uint32_t> References{1};
  uint16_t NameSize = 0;
  uint16_t KindSize = 0;
  std::atomic<bool> Finished{false};
  std::atomic<bool> HasHiddenScope{false};
  std::atomic<uint64_t> FirstNs{Never};
  std::atomic<uint64_t> RecordedNs{0};
  std::atomic<uint64_t> RecordedCpuNs{0};
  /// The recorded time and the stopwatch's, with no moment counted twice.
  std::atomic<uint64_t> CostNs{0};
  /// The number of unmatched starts and, above that, the time of the first.
  std::atomic<uint64_t> Stopwatch{0};
  UnitState *NextUnfreed = nullptr;
  Block Phases;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_UNITS_UNITSTATE_H
