//===- Counters.cpp - Counters and gauges ---------------------------------===//

#include "Record/Thread/ThreadRecorder.h"

using namespace phasetime;
using namespace phasetime::detail;

void ThreadRecorder::addToCounter(const Phase &Name, const char *Description,
                                  uint64_t Amount) {
  if (!isOn(Name))
    return;
  NameId Id = Names::idOf(Name);
  Sum *Total = Counters.find(Id);
  if (PHASETIME_UNLIKELY(!Total)) {
    Names::describe(Id, Description);
    Total = Counters.findOrAdd(Id);
    if (!Total)
      return countOverflow();
  }
  Total->add(Amount);
  if (Events)
    addEvent(
        {Config.Time.read() + Skew.get(), Amount, Id, Track, Event::Counted});
}

void ThreadRecorder::setGauge(const Phase &Name, const char *Description,
                              uint64_t Value) {
  if (!isOn(Name))
    return;
  NameId Id = Names::idOf(Name);
  Names::describe(Id, Description);
  Level *Shared = Config.Levels.findOrAdd(Id);
  if (!Shared)
    return countOverflow();
  uint64_t Old = Shared->Last.exchange(Value);
  if (Config.window().Suspended)
    return;
  for (uint64_t Peak = Shared->Peak;
       Peak < Value && !Shared->Peak.compare_exchange_weak(Peak, Value);)
    continue;

  if (Events)
    addEvent(
        {Config.Time.read() + Skew.get(), Value, Id, Track, Event::Gauged});
  WindowState *In = WantsSeries ? windowState() : nullptr;
  if (Series *Levels = In ? In->Levels.findOrAdd(Id) : nullptr) {
    uint64_t NowNs = nowNs();
    Levels->raiseInterval(Shared->SinceNs.exchange(NowNs), NowNs, Old);
    Levels->put(Series::Maximum, NowNs, Value);
  }
}
