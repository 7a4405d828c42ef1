//===- CPUCounter.cpp - Where no kernel vouches for the counter -----------===//

#include "Host/CPUCounter.h"

const phasetime::Clock *phasetime::detail::cpuCounterClock() { return nullptr; }
