//===- Run.h - A session with its background threads ------------*- C++ -*-===//

#ifndef PHASETIME_LIB_DRIVER_RUN_H
#define PHASETIME_LIB_DRIVER_RUN_H

#include "Driver/Publisher.h"
#include "Driver/Repeater.h"

namespace phasetime::detail {

/// All that a Recording keeps going in one process.
class Run {
public:
  /// Starts the threads that \p Started and the settings call for, if any.
  Run(std::shared_ptr<Session> Started, RunPlan Given, uint64_t Serial);

  const RunPlan Plan;
  /// That of the Recording that it belongs to.
  const uint64_t Serial;

  void report() { Reports.publish(*Recorded, Publisher::Occasion::Request); }
  /// Stops recording, without reporting or waiting for anything.
  void stop() { Recorded->stop(); }
  /// Stops recording and the threads, and makes the last report. A second
  /// call only waits for that.
  void finish();

private:
  void startThread(const char *Name, Repeater::Duration Delay,
                   std::function<Repeater::Duration()> Task);

  const std::shared_ptr<Session> Recorded;
  /// Null unless the settings ask for it.
  const std::shared_ptr<UnitLogFile> Log;
  Publisher Reports;
  std::mutex Finishing;
  /// One for each task, so that a slow disk delays no tick.
  std::vector<std::unique_ptr<Repeater>> Threads;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_RUN_H
