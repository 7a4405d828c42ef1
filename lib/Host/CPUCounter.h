//===- CPUCounter.h - The CPU's counter, and measuring it -------*- C++ -*-===//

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

/// A clock that finds its resolution by watching itself.
class BuiltinClock : public Clock {
public:
  Ticks resolution() const override;

private:
  mutable std::atomic<Ticks> Resolution{0};
};

/// A counter and the operating system's clock, read together.
struct ClockPair {
  /// The counter just before and just after the clock was read.
  Ticks Before = 0, After = 0;
  uint64_t Ns = 0;
  /// How long the machine has been suspended since it booted.
  uint64_t SleptNs = 0;

  Ticks width() const { return After - Before; }
  Ticks middle() const { return Before + width() / 2; }
};

/// Returns the tightest of a few pairs, since any one may be preempted.
template <typename ReadFn> ClockPair tightestPair(ReadFn Read) {
  ClockPair Best = Read();
  for (int I = 0; I < 3; ++I)
    if (ClockPair Next = Read(); Next.width() < Best.width())
      Best = Next;
  return Best;
}

/// Returns the counter's ticks per second to 0.1%, or 0 if the clock stands
/// still. Waits only if \p Start is too recent to give that precision.
template <typename ReadFn>
uint64_t measureFrequency(ClockPair Start, ReadFn Read) {
  // SleptNs comes from two clocks, so it wobbles.
  constexpr uint64_t SleepWobbleNs = 100000;
  for (;;) {
    ClockPair End = tightestPair(Read);
    // A suspended machine stops its clock, and may run or reset its counter.
    if (End.SleptNs > Start.SleptNs + SleepWobbleNs ||
        End.Before < Start.After || End.Ns < Start.Ns) {
      Start = End;
      continue;
    }
    Ticks Span = End.middle() - Start.middle();
    Ticks WorstError = (Start.width() + End.width()) / 2 + 1;
    if (Span / 1000 < WorstError)
      continue;
    if (End.Ns == Start.Ns)
      return 0;
    return uint64_t(1e9 * double(Span) / double(End.Ns - Start.Ns));
  }
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_CPUCOUNTER_H
