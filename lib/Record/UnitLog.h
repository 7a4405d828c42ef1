//===- UnitLog.h - Finished units, in bounded memory ------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_UNITLOG_H
#define PHASETIME_LIB_RECORD_UNITLOG_H

#include "phasetime/Profile/Profile.h"

namespace phasetime::detail {

class UnitState;

/// The totals of finished units, and the slowest of them. Phases are NameIds.
struct UnitLog {
  void add(UnitState &Finished, Outcome Result);
  void add(const UnitLog &Other);

  std::map<std::string, UnitTotals, std::less<>> Kinds;
  /// A heap with the fastest first.
  std::vector<UnitRecord> Slowest;

private:
  UnitTotals &totalsOf(std::string_view Kind);
  bool mayBeSlowest(uint64_t TotalNs, std::string_view Name) const;
  void keepIfSlowest(UnitRecord Unit);
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_UNITLOG_H
