//===- TimeSource.h - Where a session's time comes from ---------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_TIMESOURCE_H
#define PHASETIME_LIB_RECORD_TIMESOURCE_H

#include "Host/CPUCounter.h"
#include "Profile/Fields.h"
#include "Record/Support.h"

namespace phasetime::detail {

inline constexpr uint64_t NsPerSecond = 1000000000;
uint64_t manyTicksToNs(Ticks Amount, uint64_t Frequency);

/// Converts the ticks of a clock of \p Frequency. Rounds down, and saturates.
inline uint64_t ticksToNs(Ticks Amount, uint64_t Frequency) {
  return PHASETIME_LIKELY(Amount < UINT64_MAX / NsPerSecond)
             ? Amount * NsPerSecond / Frequency
             : manyTicksToNs(Amount, Frequency);
}

/// The clock of one session. Any thread may read it.
struct TimeSource {
  /// The step clock's step; its ticks are nanoseconds.
  static constexpr Ticks Step = 1000000;

  /// Null under the step clock, where each thread keeps its own time.
  const Clock *Precise = nullptr;
  /// In sampled mode, the time at the ticker's last tick. Scopes read this in
  /// place of the clock, which charges each period to the innermost scope.
  const SingleWriter<Ticks> *Sampled = nullptr;
  /// Whether read() is readCPUCounter().
  bool IsCounter = false;
  /// Whether Precise is the host's code, which may itself hold scopes.
  bool IsForeign = false;
  /// What readPrecise() gave when the session began.
  Ticks Origin = 0;
  /// Asked for as late as possible, since it is being measured meanwhile.
  mutable std::atomic<uint64_t> Frequency{0};

  /// Both return 0 under the step clock.
  Ticks read() const {
    if (IsCounter)
      return readCPUCounter();
    return Sampled ? Sampled->get() : readPrecise();
  }
  Ticks readPrecise() const;

  uint64_t ticksPerSecond() const;
  uint64_t toNs(Ticks Amount) const {
    uint64_t Known = Frequency.load(std::memory_order_relaxed);
    return ticksToNs(Amount,
                     PHASETIME_LIKELY(Known) ? Known : ticksPerSecond());
  }
  Ticks toTicks(uint64_t Ns) const {
    return Ticks(double(Ns) * (double(ticksPerSecond()) / NsPerSecond));
  }
  uint64_t sinceOriginNs(Ticks Reading) const {
    return toNs(saturatingSub(Reading, Origin));
  }
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_TIMESOURCE_H
