//===- TimeUnder.h - A unit's time under a phase ----------------*- C++ -*-===//
//
// A unit has only the self time of each of its phases. Its time under a phase
// adds those of the phases that, by the call tree, ran nowhere but inside it.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_TIMEUNDER_H
#define PHASETIME_LIB_REPORT_TIMEUNDER_H

#include "Profile/Filter.h"
#include "phasetime/Profile/Profile.h"

namespace phasetime::detail {

/// What the times of units in a phase are.
enum class TimeBasis {
  /// The phase holds no others.
  Whole,
  /// The profile does not tell what ran inside the phase.
  Self,
  /// They include all that ran inside it.
  Under,
  /// They may lack some of that.
  AtLeastUnder
};

/// rankByTimeUnder() leaves one of these notes, indexed by TimeBasis.
inline constexpr const char *RankedTexts[] = {
    "", "units go by their self time in the phase.",
    "units go by their time in the phase and the phases inside it.",
    "units go by their time in and inside the phase, as far as that is known."};

/// Returns what the times of the units in \p P are, by that note.
inline TimeBasis basisOfUnits(const Profile &P) {
  // A merge may have several notes, and then the weakest holds.
  for (TimeBasis Basis :
       {TimeBasis::AtLeastUnder, TimeBasis::Self, TimeBasis::Under})
    for (const ProfileNote &Note : P.Notes)
      if (Note.Text == RankedTexts[size_t(Basis)])
        return Basis;
  return TimeBasis::Whole;
}
inline bool unitsAreLowerBounds(const Profile &P) {
  return basisOfUnits(P) == TimeBasis::AtLeastUnder;
}

/// Tells which units were slowest under each phase of a profile, which must
/// outlive this.
class TimeUnder {
public:
  explicit TimeUnder(const Profile &P);

  struct Ranking {
    TimeBasis Basis = TimeBasis::Whole;
    /// Slowest first. At most Profile::MaxSlowestInPhase.
    std::vector<UnitShare> Units;
    /// The time of each of Profile::Units, unless only self time counts.
    std::vector<uint64_t> NsOfUnit;
  };
  Ranking rank(PhaseIndex Phase) const;

private:
  /// Returns the self time that each other phase had inside \p Phase.
  std::map<PhaseIndex, uint64_t> selfTimesInside(PhaseIndex Phase) const;

  const Profile &P;
  /// The nodes of each phase, and the position after each node's subtree.
  std::vector<std::vector<uint32_t>> NodesOf;
  std::vector<uint32_t> EndOf;
};

/// Prepares \p P for keepPhases(). If \p Keep accepts one phase, each unit is
/// given its time under that phase.
void rankByTimeUnder(Profile &P, const PhaseFilter &Keep);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_TIMEUNDER_H
