//===- MLIR.h - Timing MLIR -------------------------------------*- C++ -*-===//
//
// Link PhaseTime::MLIR, and the host's own MLIR and LLVM.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_ADAPTERS_MLIR_H
#define PHASETIME_ADAPTERS_MLIR_H

#include "mlir/Support/Timing.h"

#include <memory>

namespace phasetime {

/// Returns a manager whose timers are phases, in the groups "mlir" and
/// "analysis". They appear under the scopes that are open at this call, in the
/// same tree for any number of threads; the root timer is no phase. Timers must
/// stop on the thread where they started, innermost first, as MLIR's own do.
/// With nothing being recorded, it hands out null timers.
///
/// \code
///   PM.enableTiming(phasetime::createTimingManager());
/// \endcode
std::unique_ptr<mlir::TimingManager> createTimingManager();

} // namespace phasetime

#endif // PHASETIME_ADAPTERS_MLIR_H
