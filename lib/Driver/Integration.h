//===- Integration.h - What the Driver asks of LLVM -------------*- C++ -*-===//
//
// The LLVM room defines these. In the two-file build, WithoutLLVM.cpp does.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_DRIVER_INTEGRATION_H
#define PHASETIME_LIB_DRIVER_INTEGRATION_H

#include "phasetime/Driver/Settings.h"

namespace phasetime::detail {

/// Applies the flags that llvm::cl has parsed, if they were registered.
void applyCommandLine(Settings &Target);

/// Has LLVM keep track of the statistics that change from now on.
void trackStatistics();

/// Adds them to \p P's counters. LLVM gives out their groups and descriptions
/// only without its lock, so those are read only if no other thread exists.
void addStatistics(Profile &P);

/// Calls \p Use with the descriptor that LLVM's own reports go to: that of
/// -info-output-file, or else standard error.
void withDefaultOutput(const std::function<void(int FD)> &Use);

/// Call these around fork(), so that the child inherits none of LLVM's locks
/// from a thread of ours.
void holdBackLLVMCalls();
void allowLLVMCalls();

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_INTEGRATION_H
