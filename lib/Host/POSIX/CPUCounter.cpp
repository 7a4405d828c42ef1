//===- CPUCounter.cpp - Where no kernel vouches for the counter -----------===//

#include "Host/CPUCounter.h"
#include "Host/Machine.h"

const phasetime::Clock *phasetime::detail::cpuCounterClock() { return nullptr; }

void phasetime::detail::expectSandbox(bool) {}
