//===- Machine.h - The machine, as reports describe it ----------*- C++ -*-===//

#ifndef PHASETIME_LIB_HOST_MACHINE_H
#define PHASETIME_LIB_HOST_MACHINE_H

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace phasetime::detail {

/// Megahertz by the number of the core.
using CoreFrequencies = std::map<unsigned, uint64_t>;

struct MachineSummary {
  /// Empty if unknown.
  std::string CpuModel;
  /// The range of the cores' present frequencies; of a few, if there are many.
  std::optional<uint64_t> MinMHz;
  std::optional<uint64_t> MaxMHz;

  static MachineSummary of(std::string CpuModel, const CoreFrequencies &MHz);
};

/// Every recording calls this, so it takes as few system calls as it can.
MachineSummary summarizeMachine();

/// With timing off nothing is read of the machine, yet the host may go on to
/// enter a sandbox. While \p MayEnter holds and the process has a filter on its
/// system calls, Clock::best() opens no file to choose the clock.
void expectSandbox(bool MayEnter);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_MACHINE_H
