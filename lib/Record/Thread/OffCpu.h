//===- OffCpu.h - Finding the time that a thread did not run ----*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_THREAD_OFFCPU_H
#define PHASETIME_LIB_RECORD_THREAD_OFFCPU_H

#include "Host/ThreadGauge.h"
#include "Record/TimeSource.h"

namespace phasetime::detail {

/// Compares a thread's CPU clock with the session's. A thread that loses the
/// CPU leaves a long interval between two events, so only those are checked,
/// and a usual scope makes no system call.
class OffCpuWatch {
public:
  /// The shortest interval that is worth a system call.
  static constexpr uint64_t LongIntervalNs = 100000;

  OffCpuWatch(const Scheduler &System, const TimeSource &Time)
      : System(System), Time(Time), CheckedAt(Time.readPrecise()),
        CpuNs(System.ReadCpuNs()), NumWaits(System.CountWaits()) {}

  Ticks checkedAt() const { return CheckedAt; }

  /// Returns for how much of the \p Interval that ends at \p Now the thread was
  /// preempted. The system does not say how long a wait took, so an interval in
  /// which the thread also waited is left whole.
  Ticks check(Ticks Now, Ticks Interval) {
    Ticks Whole = saturatingSub(Now, std::exchange(CheckedAt, Now));
    uint64_t EarlierCpuNs = std::exchange(CpuNs, System.ReadCpuNs());
    Ticks Off = saturatingSub(Whole, Time.toTicks(CpuNs - EarlierCpuNs));
    // The two clocks drift apart, and interrupts count for only one of them.
    if (Off <= Whole / Drift + Time.toTicks(JitterNs))
      return 0;
    uint64_t EarlierWaits = std::exchange(NumWaits, System.CountWaits());
    if (NumWaits != EarlierWaits)
      return 0;
    return std::min(Off - saturatingSub(Whole, Interval) / Drift, Interval);
  }

private:
  static constexpr uint64_t Drift = 512, JitterNs = 1000;

  const Scheduler &System;
  const TimeSource &Time;
  Ticks CheckedAt;
  uint64_t CpuNs, NumWaits;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_THREAD_OFFCPU_H
