//===- Suite.h - Several workloads under one verdict ------------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_GATE_SUITE_H
#define PHASETIME_LIB_COMPARE_GATE_SUITE_H

#include "Compare/Gate/Gate.h"
#include "Compare/Runner.h"

namespace phasetime::compare {

/// What both commands are to be run on. A gate with no suite has one workload,
/// with neither a name nor arguments.
struct Workload {
  std::string Name;
  std::string Arguments;

  /// Returns \p Command with the arguments in place of any "{args}".
  std::string fillIn(llvm::StringRef Command) const;
  /// Does the same, but puts them at the end of a command that has none.
  std::string applyTo(llvm::StringRef Command) const;
};

/// Reads a "NAME: ARGUMENTS" from each line that is not blank or a comment.
llvm::Expected<std::vector<Workload>> parseSuite(llvm::StringRef Text,
                                                 llvm::StringRef FileName);

/// A file, a subject or a unit that accounts for much of a slowdown.
struct Cause {
  std::string Kind;
  std::string Name;
  double AddedNs = 0;
};

struct WorkloadResult : GateResult {
  std::string Name;
  std::vector<Cause> Causes;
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

inline constexpr const char *SideNames[] = {"base", "new"};

struct GatePlan {
  std::string Commands[2];
  /// What to run, untimed, before each run: one for both commands, or one each.
  std::vector<std::string> Preparations;
  std::vector<Workload> Workloads = {{}};
  GateOptions Options;
  /// The limit for all the workloads together, and that for each.
  uint64_t MaxNs = 60'000'000'000;
  unsigned MaxPairs = ~0u;
  /// Whether to use Valgrind even where the machine counts instructions.
  bool ForceValgrind = false;
  /// If set, is given each run that counts, with the number of its pair.
  std::function<llvm::Error(const Workload &, size_t Side, size_t Number,
                            const Profile &)>
      Keep;
};

/// Returns whether runGate() will count instructions with Valgrind.
bool usesValgrind(const GatePlan &Plan, const Runner &Host);

/// Gives each workload in turn a pair of runs, the first as a warm-up, until it
/// has a verdict or there is no time for another. Under Valgrind each gets one.
llvm::Expected<SuiteResult> runGate(const GatePlan &Plan, Runner &Host);

/// Fills in all of \p V but its command and its title.
void describeGate(const SuiteResult &Suite, const GateOptions &Options,
                  VerdictReport &V);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_GATE_SUITE_H
