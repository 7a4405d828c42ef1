//===- UnitState.h - What a unit has gathered -------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_UNITS_UNITSTATE_H
#define PHASETIME_LIB_RECORD_UNITS_UNITSTATE_H

#include "Record/Names.h"
#include "Record/Sharing.h"
#include "phasetime/Profile/Profile.h"
#include "phasetime/Record/Unit.h"

namespace phasetime::detail {

/// The state behind a Unit. Open scopes share it, so it outlives a Unit that
/// longjmp skipped. It takes no lock, and any thread may add time to it. A
/// snapshot reads it under a ReadGuard.
class UnitState final : public LateFreed {
public:
  static UnitState *of(const Unit *U) { return U ? U->State : nullptr; }

  void retain() { References.fetch_add(1, std::memory_order_relaxed); }
  void release() {
    if (References.fetch_sub(1) == 1)
      destroy();
  }

  std::string_view name() const { return {text(), NameSize}; }
  std::string_view kind() const { return {text() + NameSize, KindSize}; }
  std::string_view file() const {
    return MoreTexts ? MoreTexts->File : std::string_view();
  }

  /// Adds the time of recorded scopes, which began at \p StartNs.
  void addTime(uint64_t StartNs, uint64_t Ns) {
    if (StartNs < FirstNs.load(std::memory_order_relaxed))
      FirstNs.store(StartNs, std::memory_order_relaxed);
    RecordedNs += Ns;
    if (PHASETIME_UNLIKELY(Stopwatch))
      UnrecordedNs -= Ns;
  }
  void addCpuTime(uint64_t Ns) {
    RecordedCpuNs += Ns;
    HasScopeCpuTime = true;
  }
  /// Says which phase was innermost for some of that time.
  void addPhase(NameId Phase, uint64_t Ns) {
    if (!FirstPhases[Phase % std::size(FirstPhases)].tryAdd(Phase, Ns))
      addLaterPhase(Phase, Ns);
  }
  /// Calls \p Visit with each phase and its time, in no particular order.
  template <typename Fn> void forEachPhase(Fn Visit) const {
    auto VisitUsed = [&](const Slot &Each) {
      if (NameId Id = Each.Phase)
        Visit(Id, uint64_t(Each.Ns));
    };
    VisitUsed(FirstPhases[0]);
    VisitUsed(FirstPhases[1]);
    for (const Block *B = MorePhases; PHASETIME_UNLIKELY(B); B = B->Next)
      std::for_each(std::begin(B->Slots), std::end(B->Slots), VisitUsed);
  }
  uint64_t allPhasesNs() const;
  /// Returns what reports show for \p PhaseNs, which is no more. Sampled phases
  /// come in whole periods, so together they can exceed a finished unit's time.
  uint64_t fitToTotal(uint64_t PhaseNs, uint64_t AllPhasesNs) const;

  /// Time the unit by the plain clock, for as long as any start is unmatched.
  void startStopwatch();
  void stopStopwatch();
  /// Notes a scope in a group that is off, whose time no report may show.
  void hide() { HasHiddenScope = true; }
  /// Returns whether it had only such scopes.
  bool isHidden() const { return HasHiddenScope && FirstNs == Never; }

  uint64_t costNs() const { return RecordedNs + UnrecordedNs; }
  /// Returns what the stopwatch has yet to add to that.
  uint64_t runningNs() const {
    return isFinished() ? 0 : nsOnStopwatch(Stopwatch);
  }

  /// Fixes the total. Returns false if it was already fixed. Callers of the
  /// members above then add no more.
  bool finish() {
    if (Finished.exchange(true))
      return false;
    if (PHASETIME_UNLIKELY(Stopwatch))
      UnrecordedNs += nsOnStopwatch(Stopwatch);
    TotalNs = RecordedNs + (HasHiddenScope ? 0 : UnrecordedNs.load());
    return true;
  }
  bool isFinished() const { return Finished.load(std::memory_order_relaxed); }

  /// Completes a finished unit's record. One that had no scope began at the
  /// time that \p NowNs returns.
  template <typename Fn> void fixRecord(bool HasCpuTime, Fn NowNs) {
    // A span has no CPU time.
    if (HasCpuTime && (HasScopeCpuTime || !RecordedNs))
      CpuNs = RecordedCpuNs;
    if (FirstNs == Never)
      FirstNs = NowNs();
  }
  uint64_t startNs() const { return FirstNs; }
  /// Returns a finished unit, with NameIds for phases and no thread.
  UnitRecord record() const;
  /// Returns its time in \p Phase, as record() has it.
  UnitShare shareOf(NameId Phase) const;
  /// Order finished units of equal time, in all or in a phase, as reports do.
  bool comesBefore(const UnitState &Other) const;
  bool comesBeforeInPhase(const UnitState &Other) const;

  /// Sets one of MoreTexts, unless memory runs out.
  template <typename T> void setText(T Which, std::string_view Text) {
    allocating([this, Which, Text] {
      if (!MoreTexts)
        MoreTexts = std::make_unique<Texts>();
      (*MoreTexts).*Which = Text;
    });
  }

  /// Only the owner of the Unit sets these, and none after it is finished.
  uint64_t TotalNs = 0;
  Figure InputSize;
  Figure OutputSize;
  Figure QueueWaitNs;
  Figure CpuNs;
  struct Texts {
    std::string Reason, File;
  };
  /// Null until one is set.
  std::unique_ptr<Texts> MoreTexts;
  Outcome Result = Outcome::Succeeded;

private:
  friend class phasetime::Unit;

  static constexpr uint64_t Never = UINT64_MAX;

  struct Slot {
    /// Returns false if the slot is another phase's.
    bool tryAdd(NameId Id, uint64_t More) {
      NameId Owner = Phase.load(std::memory_order_relaxed);
      if (!Owner)
        Owner = latch(Phase, Id);
      if (Owner == Id)
        Ns += More;
      return Owner == Id;
    }

    std::atomic<NameId> Phase{0};
    std::atomic<uint64_t> Ns{0};
  };
  /// A phase has the slot that its id names, in the first block where that was
  /// free.
  struct Block {
    Slot Slots[32];
    std::atomic<Block *> Next{nullptr};
  };

  /// Returns a state with one reference, or null if memory ran out.
  static inline UnitState *create(std::string_view Name, std::string_view Kind);
  UnitState() {}
  ~UnitState() override;
  /// The memory is larger than the object.
  static void operator delete(void *Memory) { ::operator delete(Memory); }
  void destroy();
  void addLaterPhase(NameId Phase, uint64_t Ns);
  static uint64_t nsOnStopwatch(uint64_t Word);
  /// The name and the kind follow the object.
  const char *text() const {
    return reinterpret_cast<const char *>(this) + sizeof(UnitState);
  }

  std::atomic<uint32_t> References{1};
  uint16_t NameSize = 0;
  uint16_t KindSize = 0;
  std::atomic<bool> Finished{false};
  std::atomic<bool> HasHiddenScope{false};
  std::atomic<bool> HasScopeCpuTime{false};
  std::atomic<uint64_t> FirstNs{Never};
  std::atomic<uint64_t> RecordedNs{0};
  std::atomic<uint64_t> RecordedCpuNs{0};
  /// The stopwatch's time, less what was also recorded.
  std::atomic<uint64_t> UnrecordedNs{0};
  /// The number of unmatched starts and, above that, the time of the first.
  std::atomic<uint64_t> Stopwatch{0};
  Slot FirstPhases[2];
  std::atomic<Block *> MorePhases{nullptr};
};

inline bool isFinished(const Unit &U) {
  const UnitState *State = UnitState::of(&U);
  return State && State->isFinished();
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_UNITS_UNITSTATE_H
