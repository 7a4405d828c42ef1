//===- Suite.h - Several workloads under one verdict ------------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_GATE_SUITE_H
#define PHASETIME_LIB_COMPARE_GATE_SUITE_H

#include "Compare/Gate/Gate.h"
#include "llvm/ADT/StringRef.h"

namespace phasetime::compare {

/// What both commands are to be run on. A gate with no suite has one workload,
/// with neither a name nor arguments.
struct Workload {
  std::string Name;
  std::string Arguments;

  /// Returns \p Command with the arguments in place of "{args}", or else at its
  /// end.
  std::string applyTo(llvm::StringRef Command) const;
};

/// Reads a "NAME: ARGUMENTS" from each line that is not blank or a comment.
llvm::Expected<std::vector<Workload>> parseSuite(llvm::StringRef Text,
                                                 llvm::StringRef FileName);

struct WorkloadResult : GateResult {
  std::string Name;
};

struct SuiteResult {
  Verdict Status = Verdict::Undecided;
  std::vector<WorkloadResult> Workloads;
  /// The geometric mean of their growths, if there are several and each has
  /// one.
  std::optional<GateRow> Mean;
  std::vector<std::string> Warnings;
};

/// Returns the GateOptions::RiskShare of each of so many workloads.
double riskShareOfEach(size_t NumWorkloads);

/// Sets the mean and the verdict of \p Suite from its workloads.
void concludeSuite(SuiteResult &Suite, const GateOptions &Options);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_GATE_SUITE_H
