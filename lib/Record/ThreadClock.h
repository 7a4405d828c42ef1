//===- ThreadClock.h - Time, as one thread sees it --------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_THREADCLOCK_H
#define PHASETIME_LIB_RECORD_THREADCLOCK_H

#include "Host/CPUCounter.h"
#include "Record/Support.h"

#include <algorithm>

namespace phasetime::detail {

/// Where a session's time comes from.
struct TimeSource {
  /// The step clock's step; its ticks are nanoseconds.
  static constexpr Ticks Step = 1000000;

  /// Null under the step clock.
  const Clock *Precise = nullptr;
  /// In sampled mode, the time at the ticker's last tick. Probes read this in
  /// place of the clock, which charges each period to the innermost scope.
  const SingleWriter<Ticks> *Sampled = nullptr;

  uint64_t ticksPerSecond() const {
    return Precise ? Precise->ticksPerSecond() : 1000000000;
  }
};

/// Converts ticks to nanoseconds, rounding down and saturating.
class TickScale {
public:
  explicit TickScale(const TimeSource &Source)
      : Frequency(Source.ticksPerSecond()) {}

  uint64_t toNs(Ticks Amount) const {
    __uint128_t Ns = __uint128_t(Amount) * 1000000000 / Frequency;
    return Ns >> 64 ? ~uint64_t(0) : uint64_t(Ns);
  }

private:
  uint64_t Frequency;
};

/// One thread's view of a TimeSource. It never runs backward: if the source
/// does, the view stands still for that interval and goes on from there.
class ThreadClock {
public:
  explicit ThreadClock(const TimeSource &Source) : Source(Source) {
    Last.set(now());
  }

  /// Returns the time of the thread's last event.
  Ticks last() const { return Last.get(); }
  void setLast(Ticks Time) { Last.set(Time); }

  /// Return what the source reads, which is less than last() if it ran back.
  Ticks readCounter() const { return readCPUCounter() + Skew.get(); }
  Ticks readSampled() const { return Source.Sampled->get(); }
  Ticks read(bool TakeStep) const {
    if (Source.Sampled)
      return readSampled();
    if (!Source.Precise)
      return last() + (TakeStep ? TimeSource::Step : 0);
    Ticks Offset = Skew.acquire();
    return Source.Precise->now() + Offset;
  }

  /// Makes up for a source that read only \p Reading.
  void absorbStepBack(Ticks Reading) {
    Skew.publish(Skew.get() + (last() - Reading));
  }

  /// Returns the present. Any thread may call it.
  Ticks now() const { return std::max(read(/*TakeStep=*/false), last()); }

  /// Returns last(), or in sampled mode the true time. Units are timed by this,
  /// since most are shorter than the ticker's period.
  Ticks precise() const {
    return Source.Sampled ? Source.Precise->now() : last();
  }

  /// Converts with one multiplication; exact for ticks of whole nanoseconds.
  uint64_t toNs(Ticks Amount) {
    // Not sooner: the counter's frequency is being measured meanwhile.
    if (PHASETIME_UNLIKELY(NsPerTick == 0))
      NsPerTick = 1e9 / double(Source.ticksPerSecond());
    return int64_t(std::min(double(int64_t(Amount)) * NsPerTick, 9e18));
  }

private:
  SingleWriter<Ticks> Last;
  SingleWriter<Ticks> Skew;
  TimeSource Source;
  double NsPerTick = 0;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_THREADCLOCK_H
