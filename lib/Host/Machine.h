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
  /// The cores' present frequencies, and what CPUFrequency::source() says.
  CoreFrequencies MHz;
  const char *Source = "";

  /// Returns the lowest and the highest of those, if there are any.
  std::pair<std::optional<uint64_t>, std::optional<uint64_t>> rangeMHz() const;
};

/// Every recording calls this, so by default it takes as few system calls as it
/// can, and may read only a few cores. \p AllCores may leave out the model.
MachineSummary summarizeMachine(bool AllCores = false);

/// Returns the CPU's model, or an empty string if no instruction tells it.
std::string cpuBrand();

/// With timing off nothing is read of the machine, yet the host may go on to
/// enter a sandbox. While \p MayEnter holds and the process has a filter on its
/// system calls, Clock::best() opens no file to choose the clock.
void expectSandbox(bool MayEnter);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_MACHINE_H
