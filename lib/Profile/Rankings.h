//===- Rankings.h - Lists that keep only their leaders ----------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_RANKINGS_H
#define PHASETIME_LIB_PROFILE_RANKINGS_H

#include "phasetime/Profile/Profile.h"

namespace phasetime::detail {

/// Puts \p Repeats in the order of Profile::RepeatedUnits.
void rankRepeats(std::vector<RepeatedUnit> &Repeats);

/// Sorts \p Notes, sums those that are equal, and cuts them to their limit.
void rankNotes(std::vector<ProfileNote> &Notes);

/// Sorts \p List, drops its duplicates, and cuts it to its limit.
void rankMisuses(std::vector<MisuseRecord> &List);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_RANKINGS_H
