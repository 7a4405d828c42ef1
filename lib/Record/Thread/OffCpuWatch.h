//===- OffCpuWatch.h - When a thread did not run ----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_THREAD_OFFCPUWATCH_H
#define PHASETIME_LIB_RECORD_THREAD_OFFCPUWATCH_H

#include "Host/ResourceMeter.h"
#include "Record/TimeSource.h"

namespace phasetime::detail {

/// Compares a thread's CPU clock with the session's. A thread that loses the
/// CPU leaves a long interval between two events, so only those are checked,
/// and a usual scope makes no system call. A check now and then keeps what
/// interrupts took from piling up until it passes for a preemption.
///
/// The system counts waits and preemptions, but does not say when they were. A
/// wait in a short interval would make the next preemption look like a wait,
/// and a brief preemption would come out of the next long interval. So a thread
/// that is being preempted, and has either, checks some short intervals too.
class OffCpuWatch {
public:
  /// The shortest interval that is usually worth a system call.
  static constexpr uint64_t LongIntervalNs = 100000;

  /// The part of an interval for which the thread was off the CPU.
  struct Absence {
    Ticks Length = 0;
    /// False if it may have been an interrupt. Also false if the thread both
    /// waited and was preempted, since the system does not say for how long.
    bool WasPreempted = false;
  };

  /// Watches the calling thread. With \p FindsShortWaits, it checks more often,
  /// and looks for short waits even if the thread is never preempted.
  OffCpuWatch(const Scheduler &System, const TimeSource &Time,
              bool FindsShortWaits)
      : System(System), Time(Time), FindsShortWaits(FindsShortWaits),
        Counted(System.CountSwitches()) {
    restart(Time.readPrecise());
  }

  /// Say when check() must next be called: after an interval this long, and at
  /// this time.
  Ticks longInterval() const {
    return Time.toTicks(ShortChecksLeft ? ShortestWaitNs : LongIntervalNs);
  }
  Ticks due() const {
    uint64_t UsualNs = FindsShortWaits ? PeriodNs : 20 * PeriodNs;
    return CheckedAt +
           Time.toTicks(CheckedAt < BriefUntil ? BriefPeriodNs : UsualNs);
  }
  Ticks checkedAt() const { return CheckedAt; }

  /// Looks at the \p Interval that ends at \p Now.
  PHASETIME_NOINLINE Absence check(Ticks Now, Ticks Interval) {
    Ticks Unchecked = longInterval();
    bool SawShortOnes = ShortChecksLeft;
    ShortChecksLeft -= SawShortOnes;
    Ticks Whole = saturatingSub(Now, CheckedAt);
    Ticks Off = restart(Now);
    // The two clocks drift apart, and interrupts may count for only one.
    Ticks Jitter = Time.toTicks(JitterNs);
    if (Off <= Whole / Drift + Jitter)
      return {};

    Scheduler::Switches Before = std::exchange(Counted, System.CountSwitches());
    uint64_t Waits = Counted.Waits - Before.Waits;
    uint64_t Preemptions = Counted.Preemptions - Before.Preemptions;
    // On a crowded core, a program that is still being paged in must not have
    // many preemptions count as a wait. A fault often waits twice.
    if (Now - Whole < CrowdedUntil && Waits < Preemptions &&
        Waits <= 2 * (Counted.Faults - Before.Faults) &&
        Off < Preemptions * Time.toTicks(LongSliceNs))
      Waits = 0;
    bool IsLongAbsence = Off >= Time.toTicks(LongIntervalNs);
    bool AreBrief = Off < Preemptions * Time.toTicks(ShortSliceNs);
    if (IsLongAbsence && Preemptions)
      CrowdedUntil = Now + Time.toTicks(100 * PeriodNs);
    if (IsLongAbsence && AreBrief && Preemptions > 1)
      BriefUntil = CrowdedUntil;
    if (FindsShortWaits && Waits > (IsLongAbsence ? 1 : 0))
      ShortChecksLeft = 4096;
    else if ((Waits || AreBrief) && Now < CrowdedUntil)
      ShortChecksLeft = std::max(ShortChecksLeft, 16U);
    if (Interval < Unchecked)
      return {};

    // Leave in what the earlier intervals may hold.
    Ticks Earlier = saturatingSub(Whole, Interval);
    Ticks Elsewhere = Earlier / Drift;
    if (AreBrief)
      Elsewhere += std::min(Earlier, (Preemptions - 1) * Unchecked);
    Off = saturatingSub(Off, Elsewhere);
    // The thread ran at both ends, however little the clocks can tell of it.
    return {Off > Interval ? Interval - Jitter : Off,
            !Waits && (IsLongAbsence || (SawShortOnes && Preemptions))};
  }

  /// Return the time off the CPU since the last check or restart, which the
  /// second then forgets. Any thread may call them.
  Ticks pending(Ticks Now) const { return rise(Lag, lagAt(Now)); }
  Ticks restart(Ticks Now) {
    CheckedAt = Now;
    Ticks Latest = lagAt(Now);
    return rise(Lag.exchange(Latest), Latest);
  }

private:
  static constexpr uint64_t Drift = 512, JitterNs = 1000;
  static constexpr uint64_t ShortestWaitNs = 2000, PeriodNs = 1000000;
  /// A busy rival keeps the CPU for a time between about these.
  static constexpr uint64_t ShortSliceNs = 500000, LongSliceNs = 20000000;
  /// How often a thread that has had several brief preemptions checks, so that
  /// little can have fallen before a long interval.
  static constexpr uint64_t BriefPeriodNs = 50000;

  static Ticks rise(Ticks From, Ticks To) {
    return std::max<int64_t>(To - From, 0);
  }
  Ticks lagAt(Ticks Now) const {
    std::optional<uint64_t> CpuNs = System.ReadCpuNs(Thread);
    return CpuNs ? Now - Time.toTicks(*CpuNs) : Lag.load();
  }

  const Scheduler &System;
  const TimeSource &Time;
  const ThreadId Thread = currentThreadId();
  const bool FindsShortWaits;
  /// How far the CPU clock was behind the session's.
  std::atomic<Ticks> Lag{0};
  std::atomic<Ticks> CheckedAt{0};
  Scheduler::Switches Counted;
  Ticks CrowdedUntil = 0, BriefUntil = 0;
  /// For this many checks, an interval of ShortestWaitNs is worth one.
  unsigned ShortChecksLeft = 0;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_THREAD_OFFCPUWATCH_H
