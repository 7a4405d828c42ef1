//===- Run.cpp - A session with its background threads --------------------===//

#include "Driver/Run.h"
#include "Driver/Diagnostics.h"

using namespace phasetime::detail;
using namespace std::chrono_literals;

static std::shared_ptr<UnitLogFile> makeUnitLog(const RunPlan &Plan) {
  if (Plan.Chosen.UnitLog.empty())
    return nullptr;
  return std::make_shared<UnitLogFile>(Plan.Chosen.UnitLog,
                                       Plan.WorkingDirectory);
}

Run::Run(std::shared_ptr<Session> Started, RunPlan Given, uint64_t Serial)
    : Plan(std::move(Given)), Serial(Serial), Recorded(std::move(Started)),
      Log(makeUnitLog(Plan)), Reports(Plan, Log.get()) {
  if (Log) {
    Recorded->setUnitListener(Log);
    startThread("phasetime-log", 0ms, [this] {
      Log->flush();
      return 10ms;
    });
  }

  // Under a manual clock, ticks at real times would spoil the exact values.
  if (Recorded->isSampled() && !Recorded->isReproducible())
    startThread("phasetime-tick", 0ms, [this, Random = uint32_t(1)]() mutable {
      Recorded->tick();
      // An uneven period cannot fall in step with the host's work.
      Random = Random * 1664525 + 1013904223;
      return 500us + (Random >> 16) % 1000 * 1us;
    });

  if (Recorded->hasTimeline())
    startThread("phasetime-drain", 0ms, [this, Pause = 250us]() mutable {
      bool Busy = Recorded->drainTimeline() > 1.0 / 16;
      return Pause = Busy ? 250us : std::min<decltype(Pause)>(Pause * 2, 4ms);
    });

  if (Plan.Chosen.Interval > 0ns)
    startThread("phasetime-write", Plan.Chosen.Interval, [this] {
      Reports.publish(*Recorded, Publisher::Occasion::Interval);
      return Plan.Chosen.Interval;
    });
}

void Run::startThread(const char *Name, Repeater::Duration Delay,
                      std::function<Repeater::Duration()> Task) {
  if (auto Thread = Repeater::start(Name, Delay, std::move(Task)))
    Threads.push_back(std::move(Thread));
  else
    printDiagnostic("warning", std::string("cannot start thread ") + Name);
}

void Run::finish() {
  std::lock_guard Guard(Finishing);
  stop();
  Threads.clear();
  if (Log)
    Log->close();
  Reports.publish(*Recorded, Publisher::Occasion::Finish);
}
