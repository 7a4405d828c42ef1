//===- OSClock.cpp - The monotonic clock on Windows -----------------------===//

#include "Host/BuiltinClock.h"
#include "Host/Windows/Win32.h"

using namespace phasetime;
using namespace phasetime::detail;

namespace {

class OSClock final : public BuiltinClock {
public:
  Ticks now() const override {
    LARGE_INTEGER Count;
    QueryPerformanceCounter(&Count);
    return Count.QuadPart;
  }
  uint64_t ticksPerSecond() const override {
    LARGE_INTEGER Frequency;
    QueryPerformanceFrequency(&Frequency);
    return Frequency.QuadPart;
  }
  const char *name() const override { return "monotonic"; }
};

} // namespace

const Clock &Clock::monotonic() { return theOnly<OSClock>(); }
