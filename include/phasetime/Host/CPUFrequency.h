//===- CPUFrequency.h - How fast each core runs -----------------*- C++ -*-===//
//
//   CPUFrequency Now = CPUFrequency::sample();
//   for (unsigned Core : Now.cores())
//     show(Core, *Now.mhz(Core));
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_HOST_CPUFREQUENCY_H
#define PHASETIME_HOST_CPUFREQUENCY_H

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace phasetime {

/// The frequency of each online core at one moment.
class CPUFrequency {
public:
  /// Reads all the cores, which takes some microseconds for each.
  static CPUFrequency sample();

  /// Returns the cores whose frequency is known, by the system's numbers, in
  /// order. There may be gaps.
  std::vector<unsigned> cores() const;

  /// Returns nothing for a core that is offline, missing or of unknown speed.
  std::optional<uint64_t> mhz(unsigned Core) const;

  /// Returns where the figures came from: "cpufreq"; "cpuinfo", which in a
  /// virtual machine gives only the nominal speed; "power-information", on
  /// Windows; or "unknown".
  const char *source() const { return MHz.empty() ? "unknown" : Source; }

private:
  std::map<unsigned, uint64_t> MHz;
  const char *Source = "";
};

} // namespace phasetime

#endif // PHASETIME_HOST_CPUFREQUENCY_H
