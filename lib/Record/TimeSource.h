//===- TimeSource.h - Where a session's time comes from ---------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_TIMESOURCE_H
#define PHASETIME_LIB_RECORD_TIMESOURCE_H

#include "Host/CPUCounter.h"
#include "Host/Ticks.h"
#include "Profile/Fields.h"
#include "Record/ThreadSlot.h"

namespace phasetime::detail {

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
  uint64_t TicksPerSecond = NsInSecond;

  /// Both return 0 under the step clock.
  Ticks read() const {
    if (IsCounter)
      return readCPUCounter();
    return Sampled ? Sampled->get() : readPrecise();
  }
  PHASETIME_NOINLINE Ticks readPrecise() const {
    if (!IsForeign)
      return Precise ? Precise->now() : 0;
    LibraryCall Call;
    return Precise->now();
  }

  /// Rounds down, and saturates.
  uint64_t toNs(Ticks Amount) const {
    return PHASETIME_LIKELY(Amount < MaxExactTicks)
               ? Amount * NsInSecond / TicksPerSecond
               : manyToNs(Amount);
  }
  uint64_t sinceOriginNs(Ticks Reading) const {
    return toNs(saturatingSub(Reading, Origin));
  }
  Ticks toTicks(uint64_t Ns) const {
    return Ticks(double(Ns) * (double(TicksPerSecond) / NsInSecond));
  }

private:
  PHASETIME_NOINLINE uint64_t manyToNs(Ticks Amount) const {
    return ticksToNs(Amount, TicksPerSecond);
  }
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_TIMESOURCE_H
