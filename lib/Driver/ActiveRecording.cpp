//===- ActiveRecording.cpp - A session and its threads --------------------===//

#include "Driver/ActiveRecording.h"
#include "Driver/Diagnostics.h"
#include "Record/Support.h"
#include "Record/ThreadSlot.h"

#include <condition_variable>

using namespace phasetime::detail;
using namespace std::chrono_literals;

/// Repeats a task on a thread of its own, which no profile shows.
class ActiveRecording::Repeater {
public:
  /// Waits for a task in progress, but not for the next.
  ~Repeater() {
    {
      std::lock_guard Guard(Lock);
      Stopping = true;
    }
    Wake.notify_one();
    Thread.reset();
  }

  void loop(Duration Delay, const std::function<Duration()> &Task) {
    using std::chrono::steady_clock;
    excludeThisThread();
    std::unique_lock Guard(Lock);
    auto Due = steady_clock::now() + Delay;
    while (!Wake.wait_until(Guard, Due, [&] { return Stopping; })) {
      Guard.unlock();
      auto Start = steady_clock::now();
      LibraryCall Call;
      // After running out of memory, try again in as long as last time.
      tryAllocating([&] { Delay = Task(); });
      Due = Start + Delay;
      Guard.lock();
    }
  }

  std::unique_ptr<BackgroundThread> Thread;

private:
  std::mutex Lock;
  std::condition_variable Wake;
  bool Stopping = false;
};

void ActiveRecording::repeat(const char *ThreadName, Duration Delay,
                             std::function<Duration()> Task) {
  Repeater &New = *Threads.emplace_back(std::make_unique<Repeater>());
  New.Thread = BackgroundThread::start(
      ThreadName,
      [&New, Delay, Task = std::move(Task)] { New.loop(Delay, Task); });
  if (!New.Thread)
    printDiagnostic("warning",
                    std::string("cannot start thread ") + ThreadName);
}

static std::shared_ptr<UnitLogFile> makeUnitLog(const RecordingPlan &Plan,
                                                UnitLogFile *Inherited) {
  if (Plan.Chosen.UnitLog.empty())
    return nullptr;
  auto Log =
      std::make_shared<UnitLogFile>(Plan.Chosen.UnitLog, Plan.WorkingDirectory);
  if (Inherited)
    Log->continueAfterFork(*Inherited);
  else
    Log->begin();
  return Log;
}

ActiveRecording::ActiveRecording(std::shared_ptr<Session> Started,
                                 RecordingPlan Given,
                                 ActiveRecording *Inherited)
    : Plan(std::move(Given)), Recorded(std::move(Started)),
      Log(makeUnitLog(Plan, Inherited ? Inherited->Log.get() : nullptr)),
      Reports(Plan, Log.get(), /*IsForkedChild=*/Inherited) {
  if (Log) {
    Recorded->setUnitListener(Log);
    repeat("phasetime-log", 0ms, [this] {
      Log->flush();
      return 10ms;
    });
  }

  // Under a manual clock, ticks at real times would spoil the exact values.
  if (Recorded->isSampled() && !Recorded->isReproducible())
    repeat("phasetime-tick", 0ms, [this, Random = uint32_t(1)]() mutable {
      Recorded->tick();
      // An uneven period cannot fall in step with the host's work.
      Random = Random * 1664525 + 1013904223;
      return 500us + (Random >> 16) % 1000 * 1us;
    });

  if (Recorded->hasTimeline())
    repeat("phasetime-drain", 0ms, [this, Pause = 250us]() mutable {
      bool Busy = Recorded->drainTimeline() > 1.0 / 16;
      return Pause = Busy ? 250us : std::min<decltype(Pause)>(Pause * 2, 4ms);
    });

  if (Plan.Chosen.Interval > 0ns)
    repeat("phasetime-write", Plan.Chosen.Interval, [this] {
      Reports.publish(*Recorded, Publisher::Occasion::Interval);
      return Plan.Chosen.Interval;
    });
}

ActiveRecording::~ActiveRecording() {
  // If memory ran out before finish(), the log's thread may still be waiting.
  if (Log)
    Log->limitWaiting(0s);
}

void ActiveRecording::finish() {
  std::lock_guard Guard(Finishing);
  stop();
  if (Log)
    Log->limitWaiting(5s);
  Threads.clear();
  if (Log)
    Log->close();
  Reports.publish(*Recorded, Publisher::Occasion::Finish);
}
