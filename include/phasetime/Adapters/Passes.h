//===- Passes.h - Timing LLVM's passes --------------------------*- C++ -*-===//
//
// Link PhaseTime::Passes, and the host's own LLVM.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_ADAPTERS_PASSES_H
#define PHASETIME_ADAPTERS_PASSES_H

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace phasetime {

/// Times every pass and analysis that reports to \p Callbacks, by LLVM's name,
/// in the groups "pass" and "analysis". Each function is a unit, which is
/// finished when the function or \p Callbacks is destroyed.
///
/// With nothing being recorded it adds no callback, so call it after making the
/// Recording. Like an analysis manager, \p Callbacks then holds handles to the
/// functions that it saw, and only one thread at a time may use it or them.
void timePasses(llvm::PassInstrumentationCallbacks &Callbacks);

} // namespace phasetime

#endif // PHASETIME_ADAPTERS_PASSES_H
