//===- TimedProcess.h - Timing all of a process's compiles ------*- C++ -*-===//
//
// The plugin and the preload share this, so a process that has both counts
// nothing twice. The recording begins with the first compile, which is after
// the flags were parsed, unless the host has begun one of its own by then.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_ADAPTERS_BACKEND_TIMEDPROCESS_H
#define PHASETIME_LIB_ADAPTERS_BACKEND_TIMEDPROCESS_H

#include "Adapters/Passes/FunctionUnits.h"

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace phasetime::detail {

/// Has the code generator's pipelines timed from now on.
void timeAllCodeGen();

/// Call as a compile begins. Returns whether to time it.
bool beginCompile();

/// Times the passes that report to \p Callbacks, unless they are timed already.
void timeOptimizer(llvm::PassInstrumentationCallbacks &Callbacks);

/// Returns the table for the units of \p F's context. It lives as long as that.
FunctionUnits *unitsOfContext(const llvm::Function &F);

/// Returns the absolute path of a compiler's source file, since a build may
/// compile two files by one name. What names no file stays as it is.
std::string findSourcePath(llvm::StringRef Source);

/// Notes a file that is compiled. The profile names it if it is the only one.
void noteSourceFile(llvm::StringRef Source);

/// Has the plugin call \p Notify for each pipeline that it is attached to.
void setPipelineListener(void (*Notify)(llvm::PassInstrumentationCallbacks &));

/// Ends the recording and reports, unless it is the host's.
void finishTiming();

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_BACKEND_TIMEDPROCESS_H
