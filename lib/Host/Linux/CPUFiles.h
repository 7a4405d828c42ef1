//===- CPUFiles.h - What /proc and /sys say of CPUs -------------*- C++ -*-===//
//
// Each function reads under \p Root, which is empty except in tests.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_HOST_LINUX_CPUFILES_H
#define PHASETIME_LIB_HOST_LINUX_CPUFILES_H

#include "Host/Machine.h"

#include <string_view>

namespace phasetime::detail {

/// Returns, at less cost than readCpufreq(), whether the first core has it.
bool hasCpufreq(const std::string &Root);

/// Returns what cpufreq says of the online cores, or of \p MostCores of them
/// that are evenly spread. Empty where there is no cpufreq.
CoreFrequencies readCpufreq(const std::string &Root,
                            size_t MostCores = SIZE_MAX);

struct CpuInfo {
  std::string Model;
  CoreFrequencies MHz;
};

/// Parses the first \p MostBytes of /proc/cpuinfo. The kernel writes only as
/// much as is read.
CpuInfo readCpuInfo(const std::string &Root, size_t MostBytes = SIZE_MAX);

/// Returns whether the kernel holds the clock source \p Name to be stable.
/// Allocates nothing.
bool kernelTrustsClockSource(const char *Root, std::string_view Name);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_LINUX_CPUFILES_H
