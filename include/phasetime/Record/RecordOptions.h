//===- RecordOptions.h - What is recorded, and how --------------*- C++ -*-===//
//
//   phasetime::Settings Chosen;
//   Chosen.Record.Metrics = {phasetime::Metric::Cpu};
//   Chosen.Record.Groups["analysis"] = false;
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_RECORD_RECORDOPTIONS_H
#define PHASETIME_RECORD_RECORDOPTIONS_H

#include "phasetime/Host/Clock.h"
#include "phasetime/Profile/Profile.h"

#include <memory>

namespace phasetime {

/// The built-in clocks. Where the system can tell, Auto and Monotonic leave the
/// time for which a thread was preempted out of phases, units and subjects, and
/// give it as Profile::PreemptedNs. Sleeping and blocking still count.
enum class ClockKind {
  /// Clock::best().
  Auto,
  /// Clock::monotonic().
  Monotonic,
  /// Each enter and leave moves its own thread's clock on by one millisecond,
  /// so the profile depends only on what the program did. Whatever would depend
  /// on the machine is left out: sampling, threads, the timeline, and all
  /// metrics but latency, series and the bytes given to noteAllocation().
  Step,
  /// Clock::best(), with preempted time left in.
  Wall
};

/// How time reaches the phases. Counts are exact either way.
enum class Mode {
  /// Each enter and leave reads the clock.
  Exact,
  /// A ticker charges each of its periods to the scopes then innermost. There
  /// are no metrics and no timeline.
  Sampled
};

/// What is recorded, and how.
struct RecordOptions {
  ClockKind Clock = ClockKind::Auto;
  /// If set, it is used in place of Clock, unless that is ClockKind::Step.
  /// Nothing is taken out of its time.
  std::shared_ptr<const phasetime::Clock> HostClock;
  Mode Timing = Mode::Exact;
  std::set<Metric> Metrics;

  /// If not empty, only phases of this name, and those inside them, are timed.
  std::string Root;
  /// Groups switched on or off by name, and the setting for all others.
  std::map<std::string, bool, std::less<>> Groups;
  bool OtherGroups = true;

  /// How many of the latest events the timeline keeps; 0 for no timeline.
  size_t TimelineEvents = 0;

  /// The most nodes in one thread's call tree; each takes about 200 bytes. Past
  /// that, the tree shows time as "(deeper)". Each phase's figures stay exact.
  size_t TreeNodes = 16384;
};

} // namespace phasetime

#endif // PHASETIME_RECORD_RECORDOPTIONS_H
