//===- Run.cpp - A session with its background threads --------------------===//

#include "Driver/Run.h"

#include <random>

using namespace phasetime::detail;
using namespace std::chrono_literals;

Run::Run(std::shared_ptr<Session> Started, const Settings &Chosen,
         bool IsForkedChild)
    : Recorded(std::move(Started)), Reports(Chosen, IsForkedChild) {
  // Under a manual clock, ticks at real times would spoil the exact values.
  if (Recorded->isSampled() && !Recorded->isReproducible())
    startThread("phasetime-tick", 0ms,
                [this, Random = std::minstd_rand()]() mutable {
                  Recorded->tick();
                  // An uneven period cannot fall in step with the host's work.
                  return 500us + Random() % 1000 * 1us;
                });

  if (Recorded->hasTimeline())
    startThread("phasetime-drain", 0ms, [this, Pause = 250us]() mutable {
      bool Busy = Recorded->drainTimeline() > 1.0 / 16;
      return Pause = Busy ? 250us : std::min<decltype(Pause)>(Pause * 2, 4ms);
    });

  if (Chosen.Interval > 0ns)
    startThread("phasetime-write", Chosen.Interval, [this] {
      Reports.publish(*Recorded, Publisher::Occasion::Interval);
      return settings().Interval;
    });
}

void Run::startThread(const char *Name, Repeater::Duration Delay,
                      std::function<Repeater::Duration()> Task) {
  if (auto Thread = Repeater::start(Name, Delay, std::move(Task)))
    Threads.push_back(std::move(Thread));
  else
    printDiagnostic("warning", llvm::Twine("cannot start thread ") + Name);
}

void Run::finish() {
  std::lock_guard Guard(Finishing);
  stop();
  Threads.clear();
  Reports.publish(*Recorded, Publisher::Occasion::Finish);
}
