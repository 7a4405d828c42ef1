//===- Machine.cpp - The machine, as reports describe it ------------------===//

#include "Host/Machine.h"
#include "phasetime/Host/CPUFrequency.h"

#include <algorithm>

using namespace phasetime;
using namespace phasetime::detail;

MachineSummary MachineSummary::of(std::string CpuModel,
                                  const CoreFrequencies &MHz) {
  MachineSummary Summary;
  Summary.CpuModel = std::move(CpuModel);
  for (auto [Core, Value] : MHz) {
    Summary.MinMHz = std::min(Summary.MinMHz.value_or(Value), Value);
    Summary.MaxMHz = std::max(Summary.MaxMHz.value_or(Value), Value);
  }
  return Summary;
}

std::vector<unsigned> CPUFrequency::cores() const {
  std::vector<unsigned> Cores;
  Cores.reserve(MHz.size());
  for (const auto &Entry : MHz)
    Cores.push_back(Entry.first);
  return Cores;
}

std::optional<uint64_t> CPUFrequency::mhz(unsigned Core) const {
  auto Found = MHz.find(Core);
  if (Found == MHz.end())
    return std::nullopt;
  return Found->second;
}
