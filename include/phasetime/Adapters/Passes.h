//===- Passes.h - Timing LLVM's passes --------------------------*- C++ -*-===//
//
//   llvm::PassInstrumentationCallbacks Callbacks;
//   phasetime::timePasses(Callbacks);
//   llvm::PassBuilder Builder(Machine, {}, {}, &Callbacks);
//
// Link PhaseTime::Passes, and the host's own LLVM.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_ADAPTERS_PASSES_H
#define PHASETIME_ADAPTERS_PASSES_H

#include <memory>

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

/// While it lives, each function has one unit in all the timed pipelines that
/// the calling thread runs, the code generator's included. A unit is finished
/// once its code is generated, or when its function or this object is
/// destroyed.
class [[nodiscard]] SharedFunctionUnits {
public:
  SharedFunctionUnits();
  SharedFunctionUnits(const SharedFunctionUnits &) = delete;
  SharedFunctionUnits &operator=(const SharedFunctionUnits &) = delete;
  ~SharedFunctionUnits();

private:
  struct State;
  std::unique_ptr<State> Shared;
};

} // namespace phasetime

#endif // PHASETIME_ADAPTERS_PASSES_H
