//===- PhaseNames.h - How users and results name phases ---------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_STATS_PHASENAMES_H
#define PHASETIME_LIB_COMPARE_STATS_PHASENAMES_H

#include "Compare/Stats/Runs.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace phasetime::compare {

/// The name of the row for a command as it is seen from outside.
inline constexpr const char *WholeName = "(whole command)";

/// Returns the name of a phase, as "name [group]" if \p All has a namesake.
std::string phaseLabel(const PhaseKey &Key, const std::set<PhaseKey> &All);

/// Returns the entry of \p All that \p Label names, with or without its group.
/// An error suggests the nearest label, and calls the entry a \p Noun.
llvm::Expected<PhaseKey> findByLabel(llvm::StringRef Label,
                                     const std::set<PhaseKey> &All,
                                     llvm::StringRef Noun = "phase");

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_STATS_PHASENAMES_H
