//===- Clock.h - Monotonic tick clocks --------------------------*- C++ -*-===//
//
//   const Clock &C = Clock::best();
//   Ticks Start = C.now();
//   work();
//   double Seconds = double(C.now() - Start) / C.ticksPerSecond();
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_HOST_CLOCK_H
#define PHASETIME_HOST_CLOCK_H

#include <atomic>
#include <cstdint>

namespace phasetime {

/// A reading of a Clock, or the difference of two.
using Ticks = uint64_t;

/// A monotonic source of ticks. A host may derive its own; any thread may call
/// any member at any time.
class Clock {
public:
  virtual ~Clock();

  /// Returns the ticks since an arbitrary moment.
  virtual Ticks now() const = 0;
  /// Returns the frequency, which never changes, or 0 if it is unknown.
  virtual uint64_t ticksPerSecond() const = 0;
  /// Returns the smallest step that now() really shows.
  virtual Ticks resolution() const { return 1; }
  /// Returns a short name for reports.
  virtual const char *name() const = 0;

  /// Returns the cheapest trustworthy clock: the CPU's counter ("tsc" or
  /// "cntvct") where the CPU and the kernel vouch for it, or else monotonic().
  /// The built-in clocks are usable during static construction and destruction.
  static const Clock &best();
  /// Returns the operating system's clock, named "monotonic".
  static const Clock &monotonic();
};

/// A clock for tests, which moves only when told to.
class ManualClock final : public Clock {
public:
  explicit ManualClock(uint64_t TicksPerSecond = 1000000000)
      : Frequency(TicksPerSecond) {}

  /// Moves the clock on by \p Amount.
  void advance(Ticks Amount) { Now += Amount; }
  /// Moves the clock to \p Time, even backward.
  void set(Ticks Time) { Now = Time; }

  Ticks now() const override { return Now; }
  uint64_t ticksPerSecond() const override { return Frequency; }
  const char *name() const override { return "manual"; }

private:
  std::atomic<Ticks> Now{0};
  uint64_t Frequency;
};

} // namespace phasetime

#endif // PHASETIME_HOST_CLOCK_H
