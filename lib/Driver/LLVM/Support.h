//===- Support.h - The Driver's calls into LLVM -----------------*- C++ -*-===//
//
// libPhaseTime.so has a private copy of LLVM Support, but in a compiler the
// flags, statistics and streams that matter are the host's. So the Driver makes
// these calls through a table. Each back end of the plugin compiles Support.cpp
// and CommandLine.cpp for its own version of LLVM, and passes its table in.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_DRIVER_LLVM_SUPPORT_H
#define PHASETIME_LIB_DRIVER_LLVM_SUPPORT_H

#include "phasetime/Driver/Settings.h"

#include <memory>

namespace phasetime::detail {

struct LLVMSupport {
  void (*ApplyParsedFlags)(Settings &Target);
  void (*EnableStatistics)();
  std::vector<std::pair<std::string, uint64_t>> (*GetStatistics)();
  std::string (*PrintStatistics)();
  /// Returns the descriptor for LLVM's own reports, open while it is held.
  std::shared_ptr<int> (*OpenInfoOutput)();
  void (*AddSignalHandler)(void (*Handler)(void *), void *Cookie);
};

/// Returns the table for the LLVM that the caller is linked with.
const LLVMSupport &linkedSupport();

/// Applies the flags that the same LLVM has parsed, if they were registered.
void applyParsedFlags(Settings &Target);

/// Has the Driver use \p Table, which must last, in place of its own.
void useSupport(const LLVMSupport &Table);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_LLVM_SUPPORT_H
