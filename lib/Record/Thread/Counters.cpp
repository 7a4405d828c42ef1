//===- Counters.cpp - Counters, gauges and counts of misuse ---------------===//
//
// Scopes.cpp calls into this file, so a host that exports its symbols to a
// plugin links in these probes with any scope.
//
//===----------------------------------------------------------------------===//

#include "Record/Thread/ThreadRecorder.h"

using namespace phasetime;
using namespace phasetime::detail;

static void addValueEvent(ThreadRecorder &R, Event::Kind What, NameId Id,
                          uint64_t Value) {
  if (R.Events)
    R.addEvent({R.steadied(R.Config.Time.read()), Value, Id, R.Track, What});
}

void detail::addToCounter(const Phase &Name, const char *Description,
                          uint64_t Amount) noexcept {
  ThreadRecorder *R = currentRecorder();
  if (!R || !R->isOn(Name))
    return;
  NameId Id = Names::idOf(Name);
  Sum *Total = R->Counters.find(Id);
  if (PHASETIME_UNLIKELY(!Total)) {
    Names::describe(Id, Description);
    Total = R->Counters.findOrAdd(Id);
    if (!Total)
      return R->countOverflow();
  }
  Total->add(Amount);
  addValueEvent(*R, Event::Counted, Id, Amount);
}

void detail::setGauge(const Phase &Name, const char *Description,
                      uint64_t Value) noexcept {
  ThreadRecorder *R = currentRecorder();
  if (!R || !R->isOn(Name))
    return;
  NameId Id = Names::idOf(Name);
  Names::describe(Id, Description);
  Level *Shared = R->Config.Levels.findOrAdd(Id);
  if (!Shared)
    return R->countOverflow();
  uint64_t Old = Shared->Last.exchange(Value);
  if (R->Config.window().Suspended)
    return;
  for (uint64_t Peak = Shared->Peak;
       Peak < Value && !Shared->Peak.compare_exchange_weak(Peak, Value);)
    continue;

  addValueEvent(*R, Event::Gauged, Id, Value);
  if (!R->WantsSeries)
    return;
  uint64_t NowNs = R->nsAt(R->now());
  WindowState *In = R->windowState();
  if (Series *Levels = In ? In->Levels.findOrAdd(Id) : nullptr) {
    Levels->cover(Series::Maximum, Shared->SinceNs.exchange(NowNs), NowNs, Old);
    Levels->put(Series::Maximum, NowNs, Value);
  }
}

/// \p Id and \p Phase say which scope it was, as far as that is known.
void ThreadRecorder::countMisuse(Misuse Kind, Token Id, NameId Phase) {
  Misuses[size_t(Kind)].add(1);
  bool CanBeNamed = Kind == Misuse::StrayLeave ? Frame::isToken(Id) : Phase;
  WindowState *In = CanBeNamed ? windowState() : nullptr;
  if (!In)
    return;
  uint32_t Count = In->NumMisused.get();
  auto IsSame = [&](const WindowState::MisusedScope &Earlier) {
    return Phase && Earlier.Phase == Phase;
  };
  if (Count == std::size(In->Misused) ||
      std::any_of(In->Misused, In->Misused + Count, IsSame))
    return;
  In->Misused[Count] = {Id, Phase};
  In->NumMisused.publish(Count + 1);
}
