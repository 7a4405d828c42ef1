//===- UnitSum.h - Finished units, in bounded memory ------------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_UNITSUM_H
#define PHASETIME_LIB_PROFILE_UNITSUM_H

#include "Profile/Builder.h"
#include "Profile/Fields.h"
#include "Profile/RepeatTable.h"

namespace phasetime::detail {

template <typename UnitType> uint64_t wastedNs(const UnitType &Unit) {
  return Unit.Result == Outcome::Succeeded ? 0 : Unit.TotalNs;
}

/// Counts a unit in the totals of its kind, apart from its reason. It takes a
/// UnitTotals and a UnitRecord, or the recorder's forms of them, which other
/// threads can read meanwhile.
template <typename TotalsType, typename UnitType>
void countUnit(TotalsType &Totals, const UnitType &Unit, Figure StartNs) {
  Totals.Latency.add(Unit.TotalNs);
  if (Unit.Result != Outcome::Succeeded) {
    (Unit.Result == Outcome::Failed ? Totals.Failed : Totals.Abandoned) += 1;
    addInto(Totals.WastedNs, Unit.TotalNs);
  }
  addInto(Totals.InputSize, Unit.InputSize);
  addInto(Totals.OutputSize, Unit.OutputSize);
  addInto(Totals.CpuNs, Unit.CpuNs);
  if (Unit.QueueWaitNs)
    Totals.QueueWait.add(*Unit.QueueWaitNs);
  if (StartNs)
    addInto(Totals.ByStart, *StartNs, Unit.TotalNs);
}

/// Sums a stream of finished units into all that a profile says of units.
///
/// Units name their phases by any small numbers that the caller likes, such as
/// those of a PhaseTable. A usual unit is not copied and allocates nothing, so
/// the caller can fill one UnitRecord again and again. If an allocation throws,
/// the sum is still valid, but may hold only part of that unit.
class UnitSum {
public:
  /// Further kinds, and further reasons of one kind, are summed as one.
  static constexpr size_t MaxKinds = 256;
  static constexpr size_t MaxReasons = 64;

  /// In clang's trace, the front end's unit of a function is part of the same
  /// compile as the back end's, and so no repeat.
  explicit UnitSum(bool IsOfTrace) : IsOfTrace(IsOfTrace) {}
  UnitSum() = default;

  /// \p Names has the phases, which order units that are otherwise alike.
  void add(const UnitRecord &Unit, const PhaseList *Names = nullptr);

  /// These add the parts of what add() does, for a caller that calls
  /// countUnit() itself: totals of one kind, a candidate for the slowest units,
  /// and repeats.
  void addTotals(const std::string &Kind, const UnitTotals &More);
  void keepIfSlow(const UnitRecord &Unit, const PhaseList *Names = nullptr);
  RepeatTable &repeats() { return Repeats; }

  /// Sets the units, unit kinds and repeats of \p P, and the slowest units of
  /// its phases, which it must number as the units do. \p P must then be
  /// canonicalized.
  void writeTo(Profile &P) const;

  /// Returns a canonical profile of these units alone. Each phase has the self
  /// time that it had in them, and no other figure.
  Profile toProfile(PhaseTable Names,
                    std::vector<UnitRecord> SlowForSize = {}) const;

private:
  struct InPhase {
    Figure SelfNs;
    std::vector<UnitShare> Slowest;
  };

  UnitTotals &kindCalled(const std::string &Kind);
  InPhase &phase(PhaseIndex Number);

  std::map<std::string, UnitTotals> Kinds;
  std::vector<UnitRecord> Slowest;
  std::vector<InPhase> Phases;
  RepeatTable Repeats;
  bool IsOfTrace = false;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_UNITSUM_H
