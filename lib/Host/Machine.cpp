//===- Machine.cpp - The machine, as reports describe it ------------------===//

#include "Host/Machine.h"

#include <algorithm>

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
