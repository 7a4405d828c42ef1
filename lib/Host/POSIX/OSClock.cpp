//===- OSClock.cpp - The monotonic clock on POSIX -------------------------===//

#include "Host/BuiltinClock.h"
#include "Host/POSIX/ClockTime.h"

using namespace phasetime;
using namespace phasetime::detail;

namespace {

class OSClock final : public BuiltinClock {
public:
  Ticks now() const override {
#ifdef __APPLE__
    // Its CLOCK_MONOTONIC shows only microseconds.
    return readClockNs(CLOCK_UPTIME_RAW).value_or(0);
#else
    return readClockNs(CLOCK_MONOTONIC).value_or(0);
#endif
  }
  uint64_t ticksPerSecond() const override { return 1000000000; }
  const char *name() const override { return "monotonic"; }
};

} // namespace

const Clock &Clock::monotonic() { return theOnly<OSClock>(); }
