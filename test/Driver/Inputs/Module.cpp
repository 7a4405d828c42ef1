//===- Module.cpp - A library that defines a phase ------------------------===//

#include "phasetime/Record/Counter.h"
#include "phasetime/Record/Scope.h"

extern "C" void runModule() {
  static constexpr phasetime::Counter Calls("calls", "module", "Calls made");
  PHASETIME_SCOPE("in module", "module");
  Calls.add();
}
