//===- Machine.cpp - The machine's description on Linux -------------------===//

#include "Host/Machine.h"
#include "Host/CPUBrand.h"
#include "Host/Linux/CPUFiles.h"
#include "phasetime/Host/CPUFrequency.h"

using namespace phasetime;
using namespace phasetime::detail;

MachineSummary detail::summarizeMachine() {
  // Each core costs some microseconds, so a large machine is only sampled.
  // Of /proc/cpuinfo this covers the first core: machines without cpufreq are
  // mostly virtual, and give every core the same nominal figure.
  constexpr size_t MostCores = 4, MostCpuInfoBytes = 1024;

  std::string Model;
  CoreFrequencies MHz;
  if (hasCpufreq("")) {
    // Spare real hardware /proc/cpuinfo, where older kernels sleep to measure.
    Model = cpuBrand();
    MHz = readCpufreq("", MostCores);
  }
  if (Model.empty() || MHz.empty()) {
    CpuInfo Info = readCpuInfo("", MostCpuInfoBytes);
    if (Model.empty())
      Model = std::move(Info.Model);
    if (MHz.empty())
      MHz = std::move(Info.MHz);
  }
  return MachineSummary::of(std::move(Model), MHz);
}

CPUFrequency CPUFrequency::sample() {
  CPUFrequency Sample;
  Sample.MHz = readCpufreq("");
  Sample.Source = "cpufreq";
  if (Sample.MHz.empty()) {
    Sample.MHz = readCpuInfo("").MHz;
    Sample.Source = "cpuinfo";
  }
  return Sample;
}
