//===- SingleTimer.h - A stopwatch ------------------------------*- C++ -*-===//
//
//   phasetime::SingleTimer Budget;
//   Budget.start();
//   while (Budget.seconds() < 0.01 && optimizeMore())
//     continue;
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_RECORD_SINGLETIMER_H
#define PHASETIME_RECORD_SINGLETIMER_H

#include "phasetime/Host/Clock.h"

#include <string>
#include <utility>

namespace phasetime {

/// A stopwatch for production decisions, such as a compile budget. It works
/// with or without a Recording, appears in no report, and allocates nothing to
/// start or stop. One thread at a time may use it.
class SingleTimer {
public:
  /// Whether a total includes the interval in progress.
  enum Interval { WithOpenInterval, WithoutOpenInterval };

  /// Makes a stopped timer. \p Source must outlive it.
  explicit SingleTimer(std::string Title = {},
                       const Clock &Source = Clock::best())
      : Title(std::move(Title)), Source(&Source) {}

  const std::string &title() const { return Title; }
  bool isRunning() const { return Running; }

  /// Starts an interval. Does nothing if the timer is already running.
  void start() {
    if (!std::exchange(Running, true))
      Started = Source->now();
  }

  /// Stops the timer and returns the total of all its intervals. Does nothing
  /// more if it is already stopped, so error paths may call it freely.
  Ticks stop() {
    Total = ticks();
    Running = false;
    return Total;
  }

  /// Stops the timer and sets its total to zero.
  void reset() {
    Total = 0;
    Running = false;
  }

  /// Returns the total. An interval in which the clock ran backward adds zero.
  Ticks ticks(Interval Which = WithOpenInterval) const {
    if (!Running || Which == WithoutOpenInterval)
      return Total;
    Ticks Now = Source->now();
    return Now > Started ? Total + (Now - Started) : Total;
  }

  /// Returns the total in seconds, or 0 if the clock's frequency is 0.
  double seconds(Interval Which = WithOpenInterval) const {
    Ticks Amount = ticks(Which);
    uint64_t Frequency = Source->ticksPerSecond();
    return Frequency ? double(Amount) / double(Frequency) : 0;
  }

private:
  std::string Title;
  const Clock *Source;
  Ticks Started = 0;
  Ticks Total = 0;
  bool Running = false;
};

} // namespace phasetime

#endif // PHASETIME_RECORD_SINGLETIMER_H
