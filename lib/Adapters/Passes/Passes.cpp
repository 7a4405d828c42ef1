//===- Passes.cpp - The public side of the pass adapter -------------------===//

#include "phasetime/Adapters/Passes.h"

#include "Adapters/Passes/PassTimer.h"
#include "phasetime/Record/Control.h"

using namespace phasetime;

void phasetime::timePasses(llvm::PassInstrumentationCallbacks &Callbacks) {
  if (isRecording())
    detail::addPassTimer(Callbacks, nullptr);
}

struct SharedFunctionUnits::State {
  detail::FunctionUnits Units;
  detail::BorrowedUnits Lent{&Units};
};

SharedFunctionUnits::SharedFunctionUnits()
    : Shared(isRecording() ? std::make_unique<State>() : nullptr) {}

SharedFunctionUnits::~SharedFunctionUnits() = default;
