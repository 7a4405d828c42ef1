//===- PhaseTime.h - Phase timing for JITs, VMs and compilers ---*- C++ -*-===//
//
//   int main(int Argc, char **Argv) {
//     phasetime::Recording Recording(Argc, Argv); // reports under -time-phases
//     PHASETIME_SCOPE("compile");
//     ...
//   }
//
// All that a host needs to time itself. It includes no LLVM header.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_PHASETIME_H
#define PHASETIME_PHASETIME_H

#include "phasetime/Driver/Recording.h"
#include "phasetime/Record/Control.h"
#include "phasetime/Record/Counter.h"
#include "phasetime/Record/Fiber.h"
#include "phasetime/Record/Gauge.h"
#include "phasetime/Record/Handoff.h"
#include "phasetime/Record/Scope.h"
#include "phasetime/Record/SingleTimer.h"
#include "phasetime/Record/Span.h"
#include "phasetime/Record/Subject.h"
#include "phasetime/Record/Unit.h"

#endif // PHASETIME_PHASETIME_H
