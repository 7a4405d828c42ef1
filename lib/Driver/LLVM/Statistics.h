//===- Statistics.h - The host's llvm::Statistic values ---------*- C++ -*-===//

#ifndef PHASETIME_LIB_DRIVER_LLVM_STATISTICS_H
#define PHASETIME_LIB_DRIVER_LLVM_STATISTICS_H

#include "phasetime/Profile/Profile.h"

namespace phasetime::detail {

/// Has LLVM keep track of the statistics that change from now on.
void trackStatistics();

/// Adds them to \p P's counters. LLVM gives out their groups and descriptions
/// only without its lock, so those are read only if no other thread exists.
void addStatistics(Profile &P);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_LLVM_STATISTICS_H
