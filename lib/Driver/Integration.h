//===- Integration.h - The Driver's calls into LLVM -------------*- C++ -*-===//
//
// libPhaseTime.so has a private copy of LLVM Support, but in a compiler the
// flags, statistics and streams that matter are the host's. So the Driver makes
// these calls through a table. Each back end of the plugin compiles
// LLVM/Support.cpp for its own version of LLVM, and passes its table in.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_DRIVER_INTEGRATION_H
#define PHASETIME_LIB_DRIVER_INTEGRATION_H

#include "Report/OptionTable.h"
#include "phasetime/Driver/Settings.h"

#include <memory>

namespace phasetime::detail {

/// Returns the flags that set \p Target, as the user who started the process
/// may give them: a privileged process takes no path from there.
OptionTable commandLineFlags(Settings &Target);

struct LLVMSupport {
  /// Applies the flags that llvm::cl has parsed, if they were registered.
  void (*ApplyParsedFlags)(Settings &Target);
  /// Has LLVM keep track of the statistics that change from now on.
  void (*TrackStatistics)();
  /// Appends them to \p P's counters. One thread at a time may call it.
  void (*AddStatistics)(Profile &P);
  /// Returns the descriptor that LLVM's own reports go to, open while it is
  /// held: that of -info-output-file, or else standard error.
  std::shared_ptr<int> (*OpenInfoOutput)();
  void (*AddSignalHandler)(void (*Handler)(void *), void *Cookie);
};

#ifdef PHASETIME_WITHOUT_LLVM
inline const LLVMSupport *llvmSupport() { return nullptr; }
#else
/// Returns the table that the Driver uses. The two-file build has none.
const LLVMSupport *llvmSupport();
/// Returns the table for the LLVM that the caller is linked with.
const LLVMSupport &linkedSupport();
/// Has the Driver use \p Table, which must last, in place of its own.
void useSupport(const LLVMSupport &Table);
#endif

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_INTEGRATION_H
