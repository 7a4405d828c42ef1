//===- Repeater.h - A background thread that repeats one task ---*- C++ -*-===//

#ifndef PHASETIME_LIB_DRIVER_REPEATER_H
#define PHASETIME_LIB_DRIVER_REPEATER_H

#include "Host/Process.h"

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace phasetime::detail {

/// Repeats a task on a thread of its own, which no profile shows.
class Repeater {
public:
  using Duration = std::chrono::nanoseconds;

  /// \p Task first runs after \p Delay, and returns how long after its start it
  /// should run again. Returns null if the thread cannot be started.
  static std::unique_ptr<Repeater> start(const char *Name, Duration Delay,
                                         std::function<Duration()> Task);
  /// Waits for a task in progress, but not for the next.
  ~Repeater();

private:
  void run(Duration Delay, const std::function<Duration()> &Task);

  std::mutex Lock;
  std::condition_variable Wake;
  bool Stopping = false;
  std::unique_ptr<BackgroundThread> Thread;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_REPEATER_H
