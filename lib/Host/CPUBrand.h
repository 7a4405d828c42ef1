//===- CPUBrand.h - The name that the CPU gives itself ----------*- C++ -*-===//

#ifndef PHASETIME_LIB_HOST_CPUBRAND_H
#define PHASETIME_LIB_HOST_CPUBRAND_H

#include <string>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace phasetime::detail {

/// Returns the CPU's model, or an empty string if no instruction tells it.
inline std::string cpuBrand() {
#ifdef __x86_64__
  unsigned Words[13] = {};
  for (unsigned I = 0; I < 3; ++I)
    __cpuid(0x80000002 + I, Words[4 * I], Words[4 * I + 1], Words[4 * I + 2],
            Words[4 * I + 3]);
  std::string Brand = reinterpret_cast<const char *>(Words);
  Brand.erase(Brand.find_last_not_of(' ') + 1);
  return Brand.erase(0, Brand.find_first_not_of(' '));
#else
  return "";
#endif
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_CPUBRAND_H
