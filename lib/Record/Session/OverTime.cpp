//===- OverTime.cpp - Reading the series, gauges and timeline -------------===//

#include "Record/Session/Session.h"

using namespace phasetime;
using namespace phasetime::detail;

//===----------------------------------------------------------------------===//
// Series and gauges
//===----------------------------------------------------------------------===//

uint64_t ThreadReader::readSeries(SeriesTable &Self) const {
  Self.put(Series::Add, R.SelfSeries);
  for (uint32_t I = 0, Size = R.Tree.size(); I != Size; ++I) {
    const Node &N = R.Tree[I];
    Series *Into = N.hasSeries() ? Self.findOrAdd(N.Name) : nullptr;
    if (!Into)
      continue;
    Ticks Total = &N == Running ? RunningTicks : N.Time.Total.acquire();
    Into->put(Series::Add, R.SliceStartNs.get(),
              Time.toNs(saturatingSub(Total, N.Extras->InSeries.get())));
    if (&N == Running)
      Into->addInterval(R.nsAt(Last), R.nsAt(Now));
  }
  forEachSpan([&](const SpanSlot &Slot) {
    if (Series *Into =
            Slot.isOpenSpan() ? Self.findOrAdd(Slot.Target->Name) : nullptr)
      Into->addInterval(Time.sinceOriginNs(Slot.Start.get()),
                        Time.sinceOriginNs(Time.read()));
  });
  return R.nsAt(Now);
}

void ThreadReader::readLevels(SeriesTable &Levels) const {
  if (const WindowState *State = R.State.forReader(In))
    Levels.put(Series::Maximum, State->Levels);
}

/// Adds all self time to \p Self, and returns the time at which it ends.
uint64_t Session::readAllSeries(SeriesTable &Self) {
  uint64_t EndNs = ExitedEndNs;
  Self.put(Series::Add, ExitedSeries);
  for (Member *M : Members)
    EndNs = std::max(EndNs, ThreadReader(*M).readSeries(Self));
  return std::max(EndNs, Config.Time.toNs(elapsedTicks()));
}

/// Does the same for the self time that a profile shows.
uint64_t Session::readShownSeries(SeriesTable &Self) {
  uint64_t EndNs = readAllSeries(Self);
  if (Config.window().Suspended)
    Self.clear();
  Self.forEach([&](NameId Phase, Series &Slices) {
    if (const Series *Earlier = SeriesBase.find(Phase))
      Slices.subtract(*Earlier);
  });
  Self.put(Series::Add, KeptSeries);
  return EndNs;
}

void Session::readGauges(Profile &P, uint64_t EndNs) {
  SeriesTable Levels;
  Levels.put(Series::Maximum, ExitedLevels);
  for (size_t I = 0; P.SeriesIntervalNs && I != Members.size(); ++I)
    ThreadReader(*Members[I]).readLevels(Levels);
  Config.Levels.forEach([&](NameId Id, const Level &Gauge) {
    GaugeValue &Out = Names::addLabelled(P.Gauges, Id);
    Out.Last = Gauge.Last;
    Out.Peak = std::max<uint64_t>(Gauge.Peak, Out.Last);
    if (Series *Slices = P.SeriesIntervalNs ? Levels.findOrAdd(Id) : nullptr) {
      Slices->raiseInterval(Gauge.SinceNs, EndNs, Out.Last);
      Out.Series = Slices->read(Series::Maximum, EndNs);
    }
  });
}

//===----------------------------------------------------------------------===//
// The timeline
//===----------------------------------------------------------------------===//

double Session::drainTimeline(Member &M) {
  return M.events() ? Events.drain(*M.events()) : 0;
}

double Session::drainTimeline() {
  double Fullest = 0;
  withLock([&] {
    for (Member *M : Members)
      Fullest = std::max(Fullest, drainTimeline(*M));
  });
  return Fullest;
}

void ThreadReader::readOpenScopes(std::vector<Event> &Open) const {
  Ticks Length = 0, End = Now + R.Skew.get();
  size_t Left = limits::ListedScopes;
  forEachFrame([&](const Frame &F, const Node &N) {
    if (!Left)
      return;
    --Left;
    // Keep them nested, even if the thread has moved on meanwhile.
    Length = std::max<int64_t>(Length, Now - F.Start.get());
    Open.push_back({End - Length, End, N.Name, R.Track,
                    F.Tag.get() & Frame::Resumed ? Event::Continuation
                                                 : Event::Activation});
  });
}

void ThreadReader::readOpenEvents(std::vector<Event> &Open) const {
  readOpenScopes(Open);
  forEachSpan([&](const SpanSlot &Slot) {
    if (Ticks Start = Slot.Start.get(); Slot.isOpenSpan())
      Open.push_back({Start, std::max(Start, Now), Slot.Target->Name,
                      Slot.Track, Event::Activation});
  });
}

Timeline Session::readTimeline(const SideTotals &Side) {
  std::vector<Event> Open;
  for (Member *M : Members) {
    drainTimeline(*M);
    Events.setThreadName(M->track(), M->name());
    ThreadReader(*M).readOpenEvents(Open);
  }
  Lock.noteProgress();
  return Events.read(Open, Config.Time, Side.Counters);
}
