//===- RecorderConfig.h - What a session tells its recorders ----*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_RECORDERCONFIG_H
#define PHASETIME_LIB_RECORD_RECORDERCONFIG_H

#include "Record/ThreadClock.h"
#include "phasetime/Profile/Profile.h"

namespace phasetime::detail {

/// Whether the recording is suspended, and how often it has been reset. Sums
/// are corrected for both when they are read; this is for what is not a sum.
struct Window {
  uint32_t Generation = 0;
  uint32_t Suspended = 0;
};

/// What all the recorders of a session share.
struct RecorderConfig {
  TimeSource Time;
  std::set<Metric> Metrics;
  std::string Root;
  bool Timeline = false;
  /// Lesser tokens are from earlier sessions.
  uint64_t FirstToken = 0;
  std::atomic<Window> Current{Window()};

  bool wants(Metric M) const { return Metrics.count(M); }
  Window window() const { return Current.load(std::memory_order_relaxed); }
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_RECORDERCONFIG_H
