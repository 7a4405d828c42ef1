//===- Machine.cpp - The machine on other POSIX systems -------------------===//

#include "Host/Machine.h"
#include "Host/CPUBrand.h"
#include "phasetime/Host/CPUFrequency.h"

using namespace phasetime;

detail::MachineSummary detail::summarizeMachine() { return {cpuBrand()}; }

CPUFrequency CPUFrequency::sample() { return {}; }
