//===- GateReport.h - A gate's verdict in words -----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_GATE_GATEREPORT_H
#define PHASETIME_LIB_COMPARE_GATE_GATEREPORT_H

#include "Compare/Gate/Suite.h"
#include "Compare/Output/Findings.h"

namespace phasetime::compare {

/// Returns the rows that failed, in the order in which the verdict names them:
/// the one that explains most of the growth first.
std::vector<const GateRow *> findCulprits(const GateResult &Result);

Findings describeGate(const SuiteResult &Suite, const GateOptions &Options);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_GATE_GATEREPORT_H
