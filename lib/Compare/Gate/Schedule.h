//===- Schedule.h - Which runs a gate makes, and when -----------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_GATE_SCHEDULE_H
#define PHASETIME_LIB_COMPARE_GATE_SCHEDULE_H

#include "Compare/Gate/Suite.h"
#include "Compare/Runner.h"

#include <functional>

namespace phasetime::compare {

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

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_GATE_SCHEDULE_H
