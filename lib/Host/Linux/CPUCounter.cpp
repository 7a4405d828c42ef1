//===- CPUCounter.cpp - The CPU's counter on Linux ------------------------===//

#include "Host/CPUCounter.h"
#include "Host/BuiltinClock.h"
#include "Host/Calibration.h"
#include "Host/Linux/CPUFiles.h"
#include "Host/Machine.h"
#include "Host/POSIX/ClockTime.h"

#include <sys/prctl.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

using namespace phasetime;
using namespace phasetime::detail;

namespace {

#if defined(__x86_64__)

class CounterClock final : public BuiltinClock {
public:
  Ticks now() const override { return readCPUCounter(); }
  const char *name() const override { return "tsc"; }

  uint64_t ticksPerSecond() const override {
    if (uint64_t Known = Frequency)
      return Known;
    return latch(
        Frequency,
        measureFrequency(HasStart ? Start : tightestPair(readPair), readPair));
  }

  bool isVouchedFor() {
    // Noted first, so that the checks below count toward the measurement.
    if (!StartClaimed.exchange(true)) {
      Start = tightestPair(readPair);
      HasStart = true;
    }
    constexpr unsigned PowerLeaf = 0x80000007, InvariantTSC = 1 << 8;
    unsigned A, B, C, D;
    __cpuid(PowerLeaf, A, B, C, D);
    return (D & InvariantTSC) && kernelTrustsClockSource("", "tsc");
  }

private:
  static ClockPair readPair() {
    ClockPair Pair;
    // In this order, preemption cannot pass for sleep in the later pair.
    uint64_t Boot = readClockNs(CLOCK_BOOTTIME).value_or(0);
    uint64_t Awake = readClockNs(CLOCK_MONOTONIC).value_or(0);
    Pair.SleptNs = Boot > Awake ? Boot - Awake : 0;
    Pair.Before = readCPUCounter();
    __builtin_ia32_lfence();
    // Time daemons bend the rate of the other clocks.
    Pair.Ns = readClockNs(CLOCK_MONOTONIC_RAW).value_or(0);
    __builtin_ia32_lfence();
    Pair.After = readCPUCounter();
    return Pair;
  }

  ClockPair Start;
  std::atomic<bool> StartClaimed{false}, HasStart{false};
  mutable std::atomic<uint64_t> Frequency{0};
};

#elif defined(__aarch64__)

class CounterClock final : public BuiltinClock {
public:
  Ticks now() const override { return readCPUCounter(); }
  const char *name() const override { return "cntvct"; }

  uint64_t ticksPerSecond() const override {
    uint64_t Frequency;
    __asm__("mrs %0, cntfrq_el0" : "=r"(Frequency));
    return Frequency;
  }

  bool isVouchedFor() const {
    return ticksPerSecond() && kernelTrustsClockSource("", "arch_sys_counter");
  }
};

#else

class CounterClock final : public BuiltinClock {
public:
  Ticks now() const override { return 0; }
  const char *name() const override { return "none"; }
  uint64_t ticksPerSecond() const override { return 0; }
  bool isVouchedFor() const { return false; }
};

#endif

} // namespace

static std::atomic<bool> IsSandboxExpected;

void detail::expectSandbox(bool MayEnter) { IsSandboxExpected = MayEnter; }

static bool mayOpenFiles() {
  return !IsSandboxExpected || prctl(PR_GET_SECCOMP, 0, 0, 0, 0) <= 0;
}

const Clock *detail::cpuCounterClock() {
  enum Verdict { Undecided, Trusted, Distrusted };
  static std::atomic<Verdict> Slot{Undecided};
  CounterClock &Counter = theOnly<CounterClock>();
  Verdict Known = Slot;
  if (Known == Undecided)
    Known = latch(Slot, mayOpenFiles() && Counter.isVouchedFor() ? Trusted
                                                                 : Distrusted);
  return Known == Trusted ? &Counter : nullptr;
}
