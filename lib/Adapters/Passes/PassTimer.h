//===- PassTimer.h - Timing LLVM's passes -----------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_ADAPTERS_PASSES_PASSTIMER_H
#define PHASETIME_LIB_ADAPTERS_PASSES_PASSTIMER_H

#include "Adapters/Passes/FunctionUnits.h"
#include "Profile/Words.h"
#include "llvm/ADT/Any.h"
#include "llvm/Config/llvm-config.h"

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace phasetime::detail {

/// Returns the \p T that \p IR points to, or null if it is something else.
template <typename T> const T *getIf(const llvm::Any &IR) {
#if LLVM_VERSION_MAJOR < 16
  return llvm::any_isa<const T *>(IR) ? llvm::any_cast<const T *>(IR) : nullptr;
#else
  const T *const *Found = llvm::any_cast<const T *>(&IR);
  return Found ? *Found : nullptr;
#endif
}

/// Does the work of timePasses(). \p FindUnits is destroyed with \p Callbacks.
void addPassTimer(llvm::PassInstrumentationCallbacks &Callbacks,
                  UnitFinder FindUnits);

/// Returns timed callbacks that any number of pipelines may use at once, on any
/// threads, for the life of the process. All calls must pass the same finder.
llvm::PassInstrumentationCallbacks &
sharedPassTimer(FunctionUnits *(*FindUnits)(const llvm::Function &));

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_PASSES_PASSTIMER_H
