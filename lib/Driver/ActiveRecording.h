//===- ActiveRecording.h - A session and its threads ------------*- C++ -*-===//

#ifndef PHASETIME_LIB_DRIVER_ACTIVERECORDING_H
#define PHASETIME_LIB_DRIVER_ACTIVERECORDING_H

#include "Driver/Publisher.h"

#include <mutex>

namespace phasetime::detail {

/// All that a Recording keeps going in one process.
class ActiveRecording {
public:
  /// Starts the threads that \p Started and the settings call for, if any. In
  /// the child of a fork, \p Inherited is what is left of the parent's.
  ActiveRecording(std::shared_ptr<Session> Started, RecordingPlan Given,
                  ActiveRecording *Inherited);
  ~ActiveRecording();

  const RecordingPlan Plan;

  void report() { Reports.publish(*Recorded, Publisher::Occasion::Request); }
  /// Stops recording, without reporting or waiting for anything.
  void stop() { Recorded->stop(); }
  /// Stops recording and the threads, and makes the last report. A second
  /// call only waits for that.
  void finish();

private:
  class Repeater;
  using Duration = std::chrono::nanoseconds;

  /// \p Task first runs after \p Delay, and returns how long after its start it
  /// should run again.
  void repeat(const char *ThreadName, Duration Delay,
              std::function<Duration()> Task);

  const std::shared_ptr<Session> Recorded;
  /// Null unless the settings ask for it.
  const std::shared_ptr<UnitLogFile> Log;
  Publisher Reports;
  std::mutex Finishing;
  /// One for each task, so that a slow disk delays no tick.
  std::vector<std::unique_ptr<Repeater>> Threads;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_ACTIVERECORDING_H
