//===- Session.cpp - One recording, across all threads --------------------===//

#include "Record/Session.h"
#include "Profile/Fields.h"

using namespace phasetime;
using namespace phasetime::detail;

Session::Session(RecordOptions Chosen)
    : Options(std::move(Chosen)),
      Groups(GroupFilter::share({Options.Groups, Options.OtherGroups})),
      Events(Options.TimelineEvents) {
  Config.Root = Options.Root;
  Config.Metrics = Options.Metrics;
  Config.FirstToken = ThreadRecorder::nextFirstToken();
  if (Options.Clock == ClockKind::Step) {
    for (Metric M : {Metric::Cpu, Metric::Cycles, Metric::Instructions})
      if (Config.Metrics.erase(M))
        warnOfMetric(M, "the step clock leaves out the machine");
    return;
  }

  Config.Time.Precise = &chooseClock();
  StartTicks = LastTick = Config.Time.Precise->now();
  if (Options.Timing == Mode::Exact) {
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

const Clock &Session::chooseClock() {
  if (Options.HostClock) {
    if (Options.HostClock->ticksPerSecond())
      return *Options.HostClock;
    Warnings.push_back(std::string("clock '") + Options.HostClock->name() +
                       "' has no frequency; using a built-in clock");
  }
  return Options.Clock == ClockKind::Monotonic ? Clock::monotonic()
                                               : Clock::best();
}

bool Session::isReproducible() const {
  const Clock *Source = Config.Time.Precise;
  return !Source || std::string_view(Source->name()) == ManualClock().name();
}

void Session::warnOfMetric(Metric M, const std::string &Cause) {
  if (WarnedMetrics.insert(M).second)
    Warnings.push_back(std::string("cannot measure ") + MetricNames[size_t(M)] +
                       ": " + Cause);
}

std::vector<std::string> Session::takeWarnings() {
  std::lock_guard Guard(Lock);
  return std::exchange(Warnings, {});
}

//===----------------------------------------------------------------------===//
// Threads coming and going
//===----------------------------------------------------------------------===//

/// Adds \p New to a list that any thread may add to.
static void push(std::atomic<SessionMember *> &Head, SessionMember *New,
                 SessionMember *&Next) {
  Next = Head;
  while (!Head.compare_exchange_weak(Next, New))
    continue;
}

ThreadRecorder &Session::addRecorder(std::string Name, Figure ThreadId) {
  auto *New = new Member(Config, std::move(Name), ThreadId);
  New->Recorder.Owner = shared_from_this();
  New->Recorder.Membership = New;
  New->Number = ++NumRecorders;
  push(Arrivals, New, New->NextArrival);
  return New->Recorder;
}

void Session::retire(ThreadRecorder &R) {
  R.leaveAll();
  std::shared_ptr<Session> Owner = std::move(R.Owner);
  push(Owner->Departures, R.Membership, R.Membership->NextDeparture);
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
    for (const auto &[Gauge, Cause] : Head->Recorder.GaugeFailures)
      if (Gauge != ThreadGauge::FaultedBytes || !usesMemoryHook())
        warnOfMetric(GaugeMetrics[Gauge], Cause);
  }
}

/// Takes in the new recorders, and folds the retired ones into the totals.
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

void Session::fold(Member &Gone) {
  ThreadRecord Record = Gone.read(ExitedSide, usesMemoryHook());
  Exited.add(Record);
  if (!Config.Timeline)
    return;
  drainTimeline(Gone);
  Events.setThreadName(Gone.Number, std::move(Record.Name));
}

bool Session::usesMemoryHook() const {
  return Config.wants(Metric::Memory) && MemoryHookState == MemoryHook::Used;
}

//===----------------------------------------------------------------------===//
// Controls
//===----------------------------------------------------------------------===//

Ticks Session::elapsedTicks() const {
  const Clock *Source = Config.Time.Precise;
  return Source ? saturatingSub(Source->now(), StartTicks) : 0;
}

void Session::prepareToChangeWindow() {
  tidyMembers();
  for (auto &M : Members)
    M->reserveBaselines();
}

void Session::reset() {
  std::lock_guard Guard(Lock);
  prepareToChangeWindow();
  Window In = Config.window();
  // Elapsed time begins first, so that no thread's time can exceed it.
  ElapsedBase.reset(elapsedTicks(), In);
  SamplesBase.reset(NumSamples.get(), In);
  for (auto &M : Members) {
    M->reset();
    drainTimeline(*M);
  }
  Exited = ThreadGroups();
  ExitedSide = SideTotals();
  Events.clear();
  LostScopes = 0;
  ++In.Generation;
  Config.Current = In;
}

void Session::setSuspended(bool Suspended) {
  std::lock_guard Guard(Lock);
  Window In = Config.window();
  if (bool(In.Suspended) == Suspended)
    return;
  prepareToChangeWindow();
  // Elapsed time encloses the threads' here too: it stops last, starts first.
  if (!Suspended)
    ElapsedBase.toggleSuspended(elapsedTicks());
  for (auto &M : Members)
    M->toggleSuspended();
  if (Suspended)
    ElapsedBase.toggleSuspended(elapsedTicks());
  SamplesBase.toggleSuspended(NumSamples.get());
  In.Suspended = Suspended;
  Config.Current = In;
}

void Session::tick() {
  Ticks Now = Config.Time.Precise->now();
  SampledTime.add(saturatingSub(Now, std::exchange(LastTick, Now)));
  NumSamples.add(1);
}

double Session::drainTimeline(Member &M) {
  return M.events() ? Events.drain(*M.events(), M.Number) : 0;
}

double Session::drainTimeline() {
  std::lock_guard Guard(Lock);
  tidyMembers();
  double Fullest = 0;
  for (auto &M : Members)
    Fullest = std::max(Fullest, drainTimeline(*M));
  return Fullest;
}
