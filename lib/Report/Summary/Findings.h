//===- Findings.h - What matters most in a profile --------------*- C++ -*-===//
//
// The summary prints these, and the HTML page opens on them.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_SUMMARY_FINDINGS_H
#define PHASETIME_LIB_REPORT_SUMMARY_FINDINGS_H

#include "phasetime/Profile/Profile.h"

namespace phasetime::detail {

/// Something that took much time. Its strings may hold any bytes.
struct Finding {
  /// As the tables of a report give it.
  std::string Name;
  uint64_t Ns = 0;
  Figure Count;
  /// The source file, of a function.
  std::string_view File;
  /// Null unless this is a phase.
  const PhaseTotals *Phase = nullptr;

  /// Returns the unit that spent most in this phase, or null.
  const UnitShare *slowestUnit() const {
    return Phase && !Phase->SlowestUnits.empty() ? Phase->SlowestUnits.data()
                                                 : nullptr;
  }
};

/// The slowest things of one kind, slowest first. It is never empty.
struct FindingList {
  std::string Title;
  /// What a row's time is a part of.
  uint64_t WholeNs = 0;
  /// The kind of its subjects; empty if it lists none.
  std::string_view SubjectKind;
  std::vector<Finding> Rows;
};

/// Returns the slowest phases, files, subjects and build steps of \p P, which
/// must outlive them, with at most \p MaxRows in each list. Rows below a
/// hundredth of the first are left out.
std::vector<FindingList> findSlowest(const Profile &P, size_t MaxRows);

/// Returns the summed count and self time of the subjects of one kind.
Figures subjectTotals(const Profile &P, std::string_view Kind);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_SUMMARY_FINDINGS_H
