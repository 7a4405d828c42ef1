//===- TimeSource.cpp - Where a session's time comes from -----------------===//

#include "Record/TimeSource.h"
#include "Record/ThreadSlot.h"

using namespace phasetime;
using namespace phasetime::detail;

Ticks TimeSource::readPrecise() const {
  if (!IsForeign)
    return Precise ? Precise->now() : 0;
  LibraryCall Call;
  return Precise->now();
}

uint64_t TimeSource::ticksPerSecond() const {
  if (PHASETIME_UNLIKELY(!Frequency)) {
    LibraryCall Call;
    Frequency = Precise ? Precise->ticksPerSecond() : NsPerSecond;
  }
  return Frequency;
}

uint64_t detail::manyTicksToNs(Ticks Amount, uint64_t Frequency) {
  constexpr uint64_t MaxFactor = UINT64_MAX / NsPerSecond;
  uint64_t Seconds = Amount / Frequency, Rest = Amount % Frequency;
  if (Seconds >= MaxFactor)
    return UINT64_MAX;
  return Seconds * NsPerSecond +
         (Rest < MaxFactor
              ? Rest * NsPerSecond / Frequency
              : uint64_t(double(Rest) * NsPerSecond / double(Frequency)));
}
