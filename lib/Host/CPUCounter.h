//===- CPUCounter.h - The CPU's own tick counter ----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_HOST_CPUCOUNTER_H
#define PHASETIME_LIB_HOST_CPUCOUNTER_H

#include "phasetime/Host/Clock.h"

namespace phasetime::detail {

/// Reads the counter, with no fence: one would triple the cost. Meaningful
/// only where cpuCounterClock() is not null.
inline Ticks readCPUCounter() {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
  Ticks Value;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(Value));
  return Value;
#else
  return 0;
#endif
}

/// Returns the clock whose now() is readCPUCounter(), or null where the CPU or
/// the kernel does not vouch for the counter.
const Clock *cpuCounterClock();

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_CPUCOUNTER_H
