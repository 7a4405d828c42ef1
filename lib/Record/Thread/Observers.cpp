//===- Observers.cpp - What a thread records besides its tree -------------===//
//
// The members of ThreadRecorder for units, latencies, the timeline, the series,
// counters, gauges and misuse.
//
//===----------------------------------------------------------------------===//

#include "Profile/Sort.h"
#include "Record/Thread/ShortPath.h"

#include <tuple>

using namespace phasetime;
using namespace phasetime::detail;

/// Returns null while the recording is suspended, or if memory ran out.
WindowState *ThreadRecorder::windowState() {
  Window In = Config.window();
  if (In.Suspended)
    return nullptr;
  if (PHASETIME_UNLIKELY(StateGeneration.get() != In.Generation)) {
    if (!allocating([&] { State = std::make_unique<WindowState>(); }))
      return nullptr;
    StateGeneration.publish(In.Generation);
  }
  return State.get();
}

/// Returns the time since the recording began, in exact mode.
uint64_t ThreadRecorder::nsAt(Ticks Reading) const {
  return Config.Time.sinceOriginNs(Reading + Skew.get());
}

uint64_t ThreadRecorder::nowNs() const {
  if (SampledTime)
    return Config.Time.sinceOriginNs(Config.Time.readPrecise());
  return nsAt(std::max(Config.Time.read(), Last.load()));
}

//===----------------------------------------------------------------------===//
// Latencies, the timeline and the series
//===----------------------------------------------------------------------===//

PHASETIME_NOINLINE void ThreadRecorder::observe(const Frame &F, Ending How) {
  const FrameNote *Note = F.is(Frame::Noted) ? F.Note : nullptr;
  uint64_t LatencyNs = NoLatency;
  if (WantsLatency && How != Ending::Parked)
    LatencyNs = Config.Time.toNs(lengthOf(F)) + (Note ? Note->EarlierNs : 0);
  observe({F.Start.get() + Skew.get(), Present + Skew.get(), F.node().Name,
           Track,
           F.is(Frame::Resumed) ? Event::Continuation : Event::Activation},
          LatencyNs, Note ? Note->Detail : std::string_view(), Unit.get());
}

void ThreadRecorder::observe(Event Interval, uint64_t LatencyNs,
                             std::string_view Detail, const UnitState *For) {
  if (Events && !Config.window().Suspended)
    Events->push(Interval,
                 For ? For->name().substr(0, limits::DetailLength) : "",
                 Detail);
  if (WantsLatency && LatencyNs != NoLatency)
    if (WindowState *In = windowState())
      if (LiveHistogram *Latency = In->Latencies.findOrAdd(Interval.Name))
        Latency->add(LatencyNs);
}

/// Ends the series' slice. \p Running has just been charged the time from
/// \p Before to \p Now, which may span many slices. All the time that the nodes
/// gained before that lies in the slice that ends.
void ThreadRecorder::fillSeries(Node &Running, Ticks Before, Ticks Now) {
  for (uint32_t I = 0; I != Tree.size(); ++I) {
    Node &N = Tree[I];
    Ticks Gained = N.Time.Total.get() - N.Extras->InSeries.get();
    Series *Self =
        Gained && hasSeries(N) ? SelfSeries.findOrAdd(N.Name) : nullptr;
    if (!Self)
      continue;
    N.Extras->InSeries.add(Gained);
    if (&N == &Running) {
      Gained -= Now - Before;
      Self->addInterval(nsAt(Before), nsAt(Now));
    }
    Self->put(Series::Add, SliceStartNs.get(), Config.Time.toNs(Gained));
  }
  beginSlice(Now);
}

void ThreadRecorder::beginSlice(Ticks Now) {
  uint64_t NowNs = nsAt(Now), Length = Series::sliceNsAt(NowNs);
  SliceStartNs.set(NowNs - NowNs % Length);
  double TicksPerNs = double(Config.Time.ticksPerSecond()) / 1e9;
  SliceEnd = Now + Ticks(double(Length - NowNs % Length) * TicksPerNs);
}

//===----------------------------------------------------------------------===//
// Units
//===----------------------------------------------------------------------===//

/// Gives the unit its time up to Present, and goes on with \p New.
PHASETIME_NOINLINE void ThreadRecorder::setUnit(UnitState *New) {
  const TimeSource &Time = Config.Time;
  // Most units are shorter than the period of sampled mode's ticker.
  Ticks Now = SampledTime ? preciseOwnTime() : ownTime();
  Ticks Start = std::exchange(UnitStart, Now);
  Ticks StartLost = std::exchange(UnitStartLost, Lost.get() + Owed);
  uint64_t NowCpuNs = Used.last(ThreadGauge::CpuNs);
  uint64_t StartCpuNs = std::exchange(UnitStartCpuNs, NowCpuNs);

  UnitState *Old = Unit.get();
  if (Old) {
    Old->addTime(Time.sinceOriginNs(Start + StartLost),
                 Time.toNs(saturatingSub(Now, Start)), NowCpuNs - StartCpuNs);
    while (Node *N = Charged) {
      Charged = std::exchange(N->NextCharged, nullptr);
      if (Ticks Gained = std::exchange(N->UnitTicks, 0); N->Name && Gained)
        Old->addPhase(N->Name, Time.toNs(Gained));
    }
  }
  Unit.publish(New);
  if (!Old != !New)
    chooseLane();
}

void ThreadRecorder::settleUnit() {
  advance(/*TakeStep=*/false);
  setUnit(Unit.get());
}

void ThreadRecorder::logUnit(UnitState &Finished) {
  if (Finished.isHidden() || Config.window().Suspended)
    return;
  Finished.fixRecord(Used.has(ThreadGauge::CpuNs), [&] { return nowNs(); });
  WindowState *In = windowState();
  if (!In || !In->Units.add(Finished))
    Tree.overflow().Count.add(1);

  if (UnitListener *Listener = Config.Listener)
    allocating([&] {
      UnitRecord Record = Finished.record();
      Record.Thread = name();
      sortBy(Record.Phases, [](const PhaseDuration &A, const PhaseDuration &B) {
        if (A.Ns != B.Ns)
          return A.Ns > B.Ns;
        const Names::Entry &X = Names::entry(A.Phase),
                           &Y = Names::entry(B.Phase);
        return std::tie(X.Name, X.Group) < std::tie(Y.Name, Y.Group);
      });
      Listener->unitFinished(Record);
    });
}

//===----------------------------------------------------------------------===//
// Counts and levels
//===----------------------------------------------------------------------===//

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
      return Tree.overflow().Count.add(1);
  }
  Total->add(Amount);
  if (Events)
    observe(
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
    return Tree.overflow().Count.add(1);
  uint64_t Old = Shared->Last.exchange(Value);
  if (Config.window().Suspended)
    return;
  for (uint64_t Peak = Shared->Peak;
       Peak < Value && !Shared->Peak.compare_exchange_weak(Peak, Value);)
    continue;

  if (Events)
    observe({Config.Time.read() + Skew.get(), Value, Id, Track, Event::Gauged});
  WindowState *In = WantsSeries ? windowState() : nullptr;
  if (Series *Levels = In ? In->Levels.findOrAdd(Id) : nullptr) {
    uint64_t NowNs = nowNs();
    Levels->raiseInterval(Shared->SinceNs.exchange(NowNs), NowNs, Old);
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

void ThreadRecorder::countUnmatched(Token T) {
  bool IsEarlier =
      T == UntimedToken || (Frame::isToken(T) && T < Config.FirstToken);
  countMisuse(IsEarlier ? Misuse::UntimedScope : Misuse::StrayLeave, T);
}

void ThreadRecorder::noteAllocation(size_t Bytes) {
  for (Node *N : {&running().activation(), leaf()})
    if (N && N->Extras)
      N->Extras->Used[AllocatedBytes].add(Bytes);
}
