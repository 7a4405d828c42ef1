//===- TimeSource.h - Where a session's time comes from ---------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_TIMESOURCE_H
#define PHASETIME_LIB_RECORD_TIMESOURCE_H

#include "Host/CPUCounter.h"
#include "Profile/Fields.h"
#include "Record/ThreadSlot.h"

namespace phasetime::detail {

/// The clock of one session. Any thread may read it.
struct TimeSource {
  static constexpr uint64_t NsPerSecond = 1000000000;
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
  uint64_t TicksPerSecond = NsPerSecond;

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
    return PHASETIME_LIKELY(Amount < MaxFactor)
               ? Amount * NsPerSecond / TicksPerSecond
               : manyToNs(Amount);
  }
  uint64_t sinceOriginNs(Ticks Reading) const {
    return toNs(saturatingSub(Reading, Origin));
  }
  Ticks toTicks(uint64_t Ns) const {
    return Ticks(double(Ns) * (double(TicksPerSecond) / NsPerSecond));
  }

private:
  static constexpr uint64_t MaxFactor = UINT64_MAX / NsPerSecond;

  PHASETIME_NOINLINE uint64_t manyToNs(Ticks Amount) const {
    uint64_t Seconds = Amount / TicksPerSecond, Rest = Amount % TicksPerSecond;
    if (Seconds >= MaxFactor)
      return UINT64_MAX;
    return Seconds * NsPerSecond + (Rest < MaxFactor
                                        ? Rest * NsPerSecond / TicksPerSecond
                                        : uint64_t(double(Rest) * NsPerSecond /
                                                   double(TicksPerSecond)));
  }
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_TIMESOURCE_H
