//===- Renames.h - Phases that differ only in name --------------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_DIFF_RENAMES_H
#define PHASETIME_LIB_COMPARE_DIFF_RENAMES_H

#include "Compare/Stats/Runs.h"

namespace phasetime::compare {

/// Gives one key to each pair of phases, one only in \p Old and one only in
/// \p New, that can only be the same phase. Returns the former keys of those
/// whose name or group really changed, by their new keys.
std::map<PhaseKey, PhaseKey> matchRenamedPhases(Runs &Old, Runs &New);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_DIFF_RENAMES_H
