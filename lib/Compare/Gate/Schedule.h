//===- Schedule.h - Which runs a gate makes, and when -----------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_GATE_SCHEDULE_H
#define PHASETIME_LIB_COMPARE_GATE_SCHEDULE_H

#include "Compare/Gate/Suite.h"
#include "Compare/Runner.h"

#include <functional>

namespace phasetime::compare {

inline constexpr const char *SideNames[] = {"base", "new"};

/// A run of the base command, and one of the new.
using RunPair = std::array<Profile, 2>;

struct GatePlan {
  std::string Commands[2];
  /// What to run, untimed, before each run of each command; may be empty.
  std::string Preparations[2];
  std::vector<Workload> Workloads = {{}};
  GateOptions Options;
  /// The limit for all the workloads together, and that for each.
  uint64_t MaxNs = 60'000'000'000;
  unsigned MaxPairs = ~0u;
  /// Whether to use Valgrind even where the machine counts instructions.
  bool ForceValgrind = false;
  /// If set, is given each pair that counts, with its number.
  std::function<llvm::Error(const Workload &, const RunPair &, size_t Number)>
      Keep;
};

/// Returns whether runGate() will count instructions with Valgrind.
bool usesValgrind(const GatePlan &Plan, const Runner &Host);

/// Gives each workload in turn a pair of runs, the first as a warm-up, until it
/// has a verdict or there is no time for another. Under Valgrind each gets one.
llvm::Expected<SuiteResult> runGate(const GatePlan &Plan, Runner &Host);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_GATE_SCHEDULE_H
