//===- Relay.h - Running a command, and reading its output ------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_RUN_RELAY_H
#define PHASETIME_UTILS_PHASETIME_RUN_RELAY_H

#include "Process/Child.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace phasetime::tool {

/// Does what runChild() does, and passes the program's output on unchanged. The
/// program writes to a terminal where this process does.
///
/// \p OnLines is given the output in whole lines. \p OnIdle is called twice a
/// second while the output pauses between two lines. Only one thread at a time
/// calls them.
llvm::Expected<ChildResult>
relayChild(ChildOptions Options, DeferredSignals &Signals,
           llvm::function_ref<void(llvm::StringRef)> OnLines,
           llvm::function_ref<void()> OnIdle);

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_RUN_RELAY_H
