//===- CPUFrequency.cpp - How fast each core runs -------------------------===//

#include "phasetime/Host/CPUFrequency.h"

using namespace phasetime;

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
