//===- CompiledOut.cpp - Probes under PHASETIME_DISABLE -------------------===//

#define PHASETIME_DISABLE
#include "phasetime/Record/Counter.h"
#include "phasetime/Record/Scope.h"

void runCompiledOutProbes() {
  static constexpr phasetime::Counter Count("compiled out");
  PHASETIME_SCOPE("compiled out");
  phasetime::Scope Named("compiled out too");
  Named.suspend();
  phasetime::Suspension Waiting;
  Count.add();
}
