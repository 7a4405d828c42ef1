//===- Session.cpp - One recording, across all threads --------------------===//

#include "Record/Session/Session.h"
#include "Record/Subjects/Subjects.h"

#include <chrono>

using namespace phasetime;
using namespace phasetime::detail;

Session::Session(RecordOptions Chosen)
    : Options(std::move(Chosen)), Config(Options),
      Exited(Options.TreeNodes * limits::ExitedTrees),
      Events(Options.TimelineEvents) {
  Config.FirstToken = ThreadRecorder::nextFirstToken();
  if (Options.Clock == ClockKind::Step) {
    for (Metric M : {Metric::Cpu, Metric::Cycles, Metric::Instructions})
      if (Config.Metrics.erase(M))
        warnOfMetric(M, "the step clock leaves out the machine");
    return;
  }

  chooseClock();
  Config.Time.Origin = LastTick = Config.Time.readPrecise();
  if (Options.Timing == Mode::Exact) {
    Config.Time.IsCounter = Config.Time.Precise == cpuCounterClock();
    Config.Timeline = Options.TimelineEvents;
    return;
  }
  Config.Time.Sampled = &SampledTime;
  for (Metric M : std::exchange(Config.Metrics, {}))
    warnOfMetric(M, "sampled mode reads nothing per scope");
  if (Options.TimelineEvents)
    Warnings.emplace_back("sampled mode records no timeline");
}

Session::~Session() {
  for (Member *M = Arrivals; M;)
    delete std::exchange(M, M->NextArrival);
}

void Session::chooseClock() {
  TimeSource &Time = Config.Time;
  if (Options.HostClock && Options.HostClock->ticksPerSecond()) {
    Time.Precise = Options.HostClock.get();
    Time.IsForeign = !isReproducible();
    return;
  }
  if (Options.HostClock)
    Warnings.push_back(std::string("clock '") + Options.HostClock->name() +
                       "' has no frequency; using a built-in clock");
  Time.Precise = Options.Clock == ClockKind::Monotonic ? &Clock::monotonic()
                                                       : &Clock::best();
  if (Options.Clock != ClockKind::Wall)
    Config.System = Scheduler::ofSystem();
}

bool Session::isReproducible() const {
  const Clock *Source = Config.Time.Precise;
  return !Source || std::string_view(Source->name()) == ManualClock().name();
}

bool Session::usesMemoryHook() const {
  return Config.wants(Metric::Memory) && MemoryHookState == MemoryHook::Used;
}

void Session::setUnitListener(std::shared_ptr<UnitListener> New) {
  Listener = std::move(New);
  Config.Listener = Listener.get();
}

std::unique_lock<std::timed_mutex> Session::lock() {
  // A collector may have stopped the holder, and be the one who is asking.
  constexpr std::chrono::seconds Patience{2};
  std::unique_lock Guard(Lock, std::try_to_lock);
  for (uint64_t Seen = ~Progress; !Guard;) {
    if (uint64_t Now = Progress; std::exchange(Seen, Now) == Now) {
      GaveUpOnLock = true;
      return Guard;
    }
    std::ignore =
        Guard.try_lock_until(std::chrono::system_clock::now() + Patience);
  }
  ++Progress;
  // Only a thread itself can tell whether it has been preempted.
  if (Cursor *Own = ThisThread.Own; Own != &ClosedCursor)
    static_cast<ThreadRecorder *>(Own)->settle();
  return Guard;
}

void Session::warnOfMetric(Metric M, const std::string &Cause) {
  if (WarnedMetrics.insert(M).second)
    Warnings.push_back(std::string("cannot measure ") + MetricNames[size_t(M)] +
                       ": " + Cause);
}

std::vector<std::string> Session::takeWarnings() {
  if (GaveUpOnLock.exchange(false))
    return {"a thread was stopped while it read the recording; a snapshot or a "
            "reset was skipped"};
  auto Guard = lock();
  return Guard ? std::exchange(Warnings, {}) : std::vector<std::string>();
}

//===----------------------------------------------------------------------===//
// Threads coming and going
//===----------------------------------------------------------------------===//

void Session::depart(ThreadRecorder &R) {
  LibraryCall Call;
  auto &Gone = static_cast<Member &>(R);
  std::shared_ptr<Session> Owner = std::move(Gone.Owner);
  pushFront(Owner->Departures, &Gone, Gone.NextDeparture);
  // If the lock is taken, its holder or the next one will free the recorder.
  if (std::unique_lock Guard{Owner->Lock, std::try_to_lock})
    tryAllocating([&] { Owner->tidyMembers(); });
}

// Only the lock's holder pops either list, so a head that it has read cannot be
// freed and come back as another.

void Session::admitArrivals() {
  while (Member *Head = Arrivals) {
    // Make room first, so that running out of memory loses no recorder.
    if (Members.size() == Members.capacity())
      Members.reserve(Members.size() * 2 + 4);
    if (!Arrivals.compare_exchange_weak(Head, Head->NextArrival))
      continue;
    Head->Position = Members.size();
    Members.emplace_back(Head);
    for (unsigned Meter = 0; Meter != NumMeters; ++Meter)
      if (const std::string &Cause = Head->meters().whyNot(Meter);
          !Cause.empty() &&
          (Meter != ThreadGauge::FaultedBytes || !usesMemoryHook()))
        warnOfMetric(MeterMetrics[Meter], Cause);
  }
}

/// Takes in the new recorders, and folds the departed ones into the totals.
void Session::tidyMembers() {
  admitArrivals();
  // The bound keeps threads that come and go from holding this one here.
  for (size_t Left = Members.size(); Left; --Left) {
    Member *Head;
    do {
      Head = Departures;
      if (!Head)
        return;
      admitArrivals();
    } while (!Departures.compare_exchange_weak(Head, Head->NextDeparture));

    std::swap(Members[Head->Position], Members.back());
    Members[Head->Position]->Position = Head->Position;
    if (!tryAllocating([&] { fold(*Head); }))
      countLostScope();
    Members.pop_back();
  }
}

/// Returns the record of a member's thread, and adds its spans to \p Spans.
ThreadRecord Session::readMember(Member &M, ThreadGroups &Spans,
                                 SideTotals &Side) {
  ++Progress;
  ThreadReader Reader(M);
  ThreadRecord Record = Reader.read(Side, usesMemoryHook());
  Record.Count = M.IsNewThread;
  if (ThreadRecord Begun = Reader.readSpans(Side); !Begun.Tree.empty()) {
    Begun.Name = EventStore::SpansName;
    Spans.add(std::move(Begun), Side);
  }
  return Record;
}

void Session::fold(Member &Gone) {
  Exited.add(readMember(Gone, Exited, ExitedSide), ExitedSide);
  if (Config.wants(Metric::Series)) {
    ThreadReader Reader(Gone);
    ExitedEndNs = std::max(ExitedEndNs, Reader.readSeries(ExitedSeries));
    Reader.readLevels(ExitedLevels);
  }
  if (Config.Timeline) {
    drainTimeline(Gone);
    Events.setThreadName(Gone.track(), Gone.name());
  }
}

//===----------------------------------------------------------------------===//
// Controls
//===----------------------------------------------------------------------===//

Ticks Session::elapsedTicks() const {
  return saturatingSub(Config.Time.readPrecise(), Config.Time.Origin);
}

void Session::changeWindow(Window To) {
  WindowChange C{Config.window(), To};
  if (Config.wants(Metric::Series)) {
    SeriesTable Kept;
    if (C.From.Generation == To.Generation)
      readWindowSeries(Kept);
    KeptSeries.clear();
    KeptSeries.put(Series::Add, Kept);
  }

  // Elapsed time encloses that of the threads: it starts first and stops last.
  if (!To.Suspended)
    ElapsedBase.change(elapsedTicks(), C);
  for (auto &M : Members) {
    ++Progress;
    ThreadReader(*M).change(C);
  }
  if (To.Suspended)
    ElapsedBase.change(elapsedTicks(), C);
  NumSamples.change(C);
  Config.Current = To;

  if (Config.wants(Metric::Series)) {
    SeriesBase.clear();
    readSeries(SeriesBase);
  }
  uint64_t NowNs = Config.Time.toNs(elapsedTicks());
  if (C.From.Suspended || C.From.Generation != To.Generation)
    Config.Levels.forEach([&](uint64_t, Level &Gauge) {
      uint64_t Kept = C.From.Generation == To.Generation ? +Gauge.Peak : 0;
      Gauge.Peak = std::max<uint64_t>(Kept, Gauge.Last);
      Gauge.SinceNs = NowNs;
    });
}

void Session::reset() {
  auto Guard = lock();
  if (!Guard)
    return;
  tidyMembers();
  for (auto &M : Members)
    drainTimeline(*M);
  Exited.clear();
  ExitedSide = SideTotals();
  ExitedLevels.clear();
  Events.clear();
  LostScopes = 0;
  clearSubjects();
  changeWindow({generation() + 1, Config.window().Suspended});
}

void Session::setSuspended(bool Suspended) {
  auto Guard = lock();
  if (!Guard || bool(Config.window().Suspended) == Suspended)
    return;
  tidyMembers();
  setSubjectsSuspended(Suspended);
  changeWindow({generation(), Suspended});
}

void Session::tick() {
  Ticks Now = Config.Time.readPrecise();
  SampledTime.add(saturatingSub(Now, std::exchange(LastTick, Now)));
  NumSamples.add(1);
}

double Session::drainTimeline(Member &M) {
  return M.events() ? Events.drain(*M.events()) : 0;
}

double Session::drainTimeline() {
  auto Guard = lock();
  if (!Guard)
    return 0;
  tidyMembers();
  double Fullest = 0;
  for (auto &M : Members)
    Fullest = std::max(Fullest, drainTimeline(*M));
  return Fullest;
}
