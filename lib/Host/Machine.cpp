//===- Machine.cpp - The machine's clocks and CPUs ------------------------===//

#include "Host/Machine.h"
#include "Host/CPUCounter.h"
#include "Host/Process.h"
#include "phasetime/Host/CPUFrequency.h"

#include <algorithm>
#include <limits>

#ifdef __x86_64__
#include <cpuid.h>
#endif

using namespace phasetime;
using namespace phasetime::detail;

Clock::~Clock() = default;

const Clock &Clock::best() {
  const Clock *Counter = cpuCounterClock();
  return Counter ? *Counter : monotonic();
}

Ticks BuiltinClock::resolution() const {
  if (Ticks Known = Resolution)
    return Known;

  // A coarse clock needs many reads to move at all, and a frozen one never
  // does.
  constexpr unsigned UsualReads = 64, MostReads = 1 << 22;
  constexpr Ticks None = std::numeric_limits<Ticks>::max();
  Ticks Smallest = None, Last = now();
  for (unsigned I = 0; I < (Smallest == None ? MostReads : UsualReads); ++I) {
    Ticks Now = now();
    if (Now > Last)
      Smallest = std::min(Smallest, Now - Last);
    Last = Now;
  }
  return latch<Ticks>(Resolution, Smallest == None ? 1 : Smallest);
}

std::string detail::cpuBrand() {
#ifdef __x86_64__
  unsigned Words[13] = {};
  for (unsigned I = 0; I < 3; ++I)
    __cpuid(0x80000002 + I, Words[4 * I], Words[4 * I + 1], Words[4 * I + 2],
            Words[4 * I + 3]);
  return std::string(trim(reinterpret_cast<const char *>(Words)));
#else
  return "";
#endif
}

std::pair<std::optional<uint64_t>, std::optional<uint64_t>>
MachineSummary::rangeMHz() const {
  if (MHz.empty())
    return {};
  auto [Min, Max] =
      std::minmax_element(MHz.begin(), MHz.end(),
                          [](auto A, auto B) { return A.second < B.second; });
  return {Min->second, Max->second};
}

CPUFrequency CPUFrequency::sample() {
  MachineSummary Machine = summarizeMachine(/*AllCores=*/true);
  CPUFrequency Sample;
  Sample.MHz = std::move(Machine.MHz);
  Sample.Source = Machine.Source;
  return Sample;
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
