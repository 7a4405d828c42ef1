//===- ProbeCost.h - What a scope costs -------------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_PROBECOST_H
#define PHASETIME_LIB_RECORD_PROBECOST_H

#include "Record/RecorderConfig.h"

namespace phasetime::detail {

/// Returns the nanoseconds that one enter and leave take in a hot loop, on a
/// recorder of its own. It takes about as long as two hundred scopes.
double measureProbeCost(const RecorderConfig &Config);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_PROBECOST_H
