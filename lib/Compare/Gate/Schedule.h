//===- Schedule.h - Which runs a gate makes, and when -----------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_GATE_SCHEDULE_H
#define PHASETIME_LIB_COMPARE_GATE_SCHEDULE_H

#include "Compare/Gate/Gate.h"
#include "Compare/Runner.h"

#include <functional>

namespace phasetime::compare {

inline constexpr const char *SideNames[] = {"base", "new"};

/// A run of the base command, and one of the new.
using RunPair = std::array<Profile, 2>;

struct GatePlan {
  std::string Commands[2];
  GateOptions Options;
  uint64_t MaxNs = 60'000'000'000;
  unsigned MaxPairs = ~0u;
  /// If set, is given each pair that counts, with its number.
  std::function<llvm::Error(const RunPair &, size_t Number)> Keep;
};

/// Warms both commands up, then runs them in pairs until there is a verdict or
/// no time for another pair.
llvm::Expected<GateResult> runGate(const GatePlan &Plan, Runner &Host);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_GATE_SCHEDULE_H
