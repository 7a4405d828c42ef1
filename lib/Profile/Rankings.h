//===- Rankings.h - Lists that keep only their leaders ----------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_RANKINGS_H
#define PHASETIME_LIB_PROFILE_RANKINGS_H

#include "phasetime/Profile/Profile.h"

namespace phasetime::detail {

/// Sums the subjects of one kind and name, and puts them in the order of
/// Profile::Subjects. Those of a kind past \p Limit go into its "(others)".
void rankSubjects(std::vector<SubjectTotals> &Subjects, size_t Limit);

/// Sums the entries of one name, puts them in the order of
/// Profile::RepeatedUnits, and keeps at most \p Limit.
void rankRepeats(std::vector<RepeatedUnit> &Repeats, size_t Limit);

/// Sorts \p List, drops its duplicates, and cuts it to its limit.
void rankMisuses(std::vector<MisuseRecord> &List);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_RANKINGS_H
