//===- PassTimer.h - Timing LLVM's passes -----------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_ADAPTERS_PASSES_PASSTIMER_H
#define PHASETIME_LIB_ADAPTERS_PASSES_PASSTIMER_H

#include "Adapters/Passes/FunctionUnits.h"

#include <functional>

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace phasetime::detail {

using UnitSink = std::function<void(std::unique_ptr<FunctionUnits>)>;

/// Does the work of timePasses(). When \p Callbacks is destroyed, the units
/// that are left go to \p Sink or, if that is null, are finished.
void addPassTimer(llvm::PassInstrumentationCallbacks &Callbacks, UnitSink Sink);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_PASSES_PASSTIMER_H
