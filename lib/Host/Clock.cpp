//===- Clock.cpp - Monotonic tick clocks ----------------------------------===//

#include "Host/BuiltinClock.h"
#include "Host/CPUCounter.h"

#include <algorithm>
#include <limits>

using namespace phasetime;
using namespace phasetime::detail;

Clock::~Clock() = default;

const Clock &Clock::best() {
  const Clock *Counter = cpuCounterClock();
  return Counter ? *Counter : monotonic();
}

Ticks BuiltinClock::resolution() const {
  if (Ticks Known = Resolution)
    return Known;

  // A coarse clock needs many reads to move at all, and a frozen one never
  // does.
  constexpr unsigned UsualReads = 64, MostReads = 1 << 22;
  constexpr Ticks None = std::numeric_limits<Ticks>::max();
  Ticks Smallest = None, Last = now();
  for (unsigned I = 0; I < (Smallest == None ? MostReads : UsualReads); ++I) {
    Ticks Now = now();
    if (Now > Last)
      Smallest = std::min(Smallest, Now - Last);
    Last = Now;
  }
  return latch<Ticks>(Resolution, Smallest == None ? 1 : Smallest);
}
