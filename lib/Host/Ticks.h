//===- Ticks.h - A clock's ticks as nanoseconds -----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_HOST_TICKS_H
#define PHASETIME_LIB_HOST_TICKS_H

#include <cstdint>

namespace phasetime::detail {

inline constexpr uint64_t NsInSecond = 1000000000;
/// Fewer ticks than this can be multiplied by that.
inline constexpr uint64_t MaxExactTicks = UINT64_MAX / NsInSecond;

/// Rounds down, and saturates.
inline uint64_t ticksToNs(uint64_t Amount, uint64_t PerSecond) {
  uint64_t Seconds = Amount / PerSecond, Rest = Amount % PerSecond;
  if (Seconds >= MaxExactTicks)
    return UINT64_MAX;
  return Seconds * NsInSecond +
         (Rest < MaxExactTicks
              ? Rest * NsInSecond / PerSecond
              : uint64_t(double(Rest) * NsInSecond / double(PerSecond)));
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_TICKS_H
