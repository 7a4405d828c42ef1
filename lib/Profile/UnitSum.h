//===- UnitSum.h - A profile made of units alone ----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_UNITSUM_H
#define PHASETIME_LIB_PROFILE_UNITSUM_H

#include "Profile/Builder.h"
#include "Profile/RepeatTable.h"

namespace phasetime::detail {

/// Sums finished units, in bounded memory. Each phase gets the self time that
/// it had in them, and no other figure.
class UnitSum {
public:
  /// Returns the index by which units name a phase.
  PhaseIndex intern(std::string_view Name, std::string_view Group) {
    return Phases.intern(Name, Group);
  }
  void add(UnitRecord Unit);
  /// Lists a unit, which was added too, in Profile::SlowForSize.
  void addSlowForSize(UnitRecord Unit) {
    Sum.SlowForSize.push_back(std::move(Unit));
  }

  Profile finish() &&;

private:
  Profile Sum;
  PhaseTable Phases;
  RepeatTable Repeats;
  /// No unit faster than this can be among the slowest.
  uint64_t LeastListedNs = 0;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_UNITSUM_H
