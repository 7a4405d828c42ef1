//===- Integration.h - What the Driver asks of LLVM -------------*- C++ -*-===//
//
// What the files in LLVM/ need and define. The two-file build has none of them.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_DRIVER_INTEGRATION_H
#define PHASETIME_LIB_DRIVER_INTEGRATION_H

#include "Host/OutputFile.h"
#include "Report/OptionTable.h"
#include "phasetime/Driver/Settings.h"

namespace phasetime::detail {

/// Returns the flags that set \p Target, as the user who started the process
/// may give them: a privileged process takes no path from there.
OptionTable commandLineFlags(Settings &Target);

#ifndef PHASETIME_WITHOUT_LLVM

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

#else

inline void applyCommandLine(Settings &) {}
inline void trackStatistics() {}
inline void addStatistics(Profile &) {}
template <typename Fn> void withDefaultOutput(Fn Use) { Use(StandardError); }
inline void holdBackLLVMCalls() {}
inline void allowLLVMCalls() {}

#endif

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_INTEGRATION_H
