//===- Session.cpp - Starting, steering and stopping a recording ----------===//
//
// The globals have no destructors, since threads may record during exit().
//
//===----------------------------------------------------------------------===//

#include "Record/Session/Session.h"

using namespace phasetime;
using namespace phasetime::detail;

// On a cache line of its own, since every scope reads it.
alignas(64) std::atomic<uint32_t> detail::Epoch{0};
std::atomic<MemoryHook> detail::MemoryHookState{MemoryHook::Unwanted};

static SharedSlot<Session> RunningSession;

static uint32_t newEpoch() {
  static std::atomic<uint32_t> NumEpochs;
  return NumEpochs++ % (NoEpoch - 1) + 1;
}

std::shared_ptr<Session> Session::start(const RecordOptions &Options,
                                        const Scheduler *System) {
  std::shared_ptr<Session> New(new Session(Options, System));
  if (!RunningSession.setIfEmpty(New))
    return nullptr;
  MemoryHookState = New->Config.wants(Metric::Memory) ? MemoryHook::Unused
                                                      : MemoryHook::Unwanted;
  Epoch = newEpoch();
  return New;
}

void Session::stop() {
  if (running().get() == this && Epoch.exchange(0))
    RunningSession.clear(this);
}

std::shared_ptr<Session> Session::running() {
  return Epoch ? RunningSession.get() : nullptr;
}

std::shared_ptr<Session> Session::afterForkInChild() {
  ReadGuard::afterForkInChild();
  std::shared_ptr<Session> Old = running(), New;
  RunningSession.abandon();
  Epoch = 0;
  if (Old)
    tryAllocating([&] {
      RecordOptions Options = Old->Config.Options;
      Old->Config.Groups.copyTo(Options);
      New = start(Options);
      New->countSuspension(Old->NumSuspensions);
    });
  ThreadRecorder *Inherited = ownRecorder();
  ThisThread.Own = &ClosedCursor;
  if (Inherited && attachThisThread())
    ownRecorder()->inheritScopes(*Inherited);
  return New;
}

Session::Session(const RecordOptions &Options, const Scheduler *System)
    : Config(Options), Exited(Options.TreeNodes),
      Events(Options.TimelineEvents) {
  Config.FirstToken = nextFirstToken();
  if (Options.Clock == ClockKind::Step) {
    for (Metric M : {Metric::Cpu, Metric::Cycles, Metric::Instructions})
      if (Config.Metrics.erase(M))
        warnOfMetric(M, "the step clock leaves out the machine");
    return;
  }

  // All that takes a file is found out now, since the host may forbid it later.
  const Clock *Host = Options.HostClock.get(), &Best = Clock::best();
  if (Host && !Host->ticksPerSecond()) {
    Warnings.push_back(std::string("clock '") + Host->name() +
                       "' has no frequency; using a built-in clock");
    Host = nullptr;
  }
  const Clock &BuiltIn =
      Options.Clock == ClockKind::Monotonic ? Clock::monotonic() : Best;
  Config.Time.Precise = Host ? Host : &BuiltIn;
  Config.Time.IsForeign = Host && !isReproducible();
  std::string WhyNot;
  if (Config.wants(Metric::Memory))
    ResourceMeter::open(ResourceMeter::FaultedBytes, WhyNot);

  Config.DropsPreempted = Options.Clock != ClockKind::Wall;
  if (Config.DropsPreempted || Config.wants(Metric::Cpu))
    Config.System = Host ? System : Scheduler::ofSystem();
  Config.DropsPreempted &= Config.System != nullptr;
  Config.Time.TicksPerSecond = Config.Time.Precise->ticksPerSecond();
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
  for (Member *M = Newest; M;)
    delete std::exchange(M, M->Older);
}

const char *Session::clockName() const {
  return Config.Time.Precise ? Config.Time.Precise->name() : StepClockName;
}

bool Session::usesMemoryHook() const {
  return Config.wants(Metric::Memory) && MemoryHookState == MemoryHook::Used;
}

void Session::setUnitListener(std::shared_ptr<UnitListener> New) {
  Listener = std::move(New);
  Config.Listener = Listener.get();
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
  std::vector<std::string> Taken;
  withLock([&] { Taken.swap(Warnings); });
  return Taken;
}

void Session::setGroupEnabled(std::string_view Group, bool Enabled) {
  Config.Groups.set(Group, Enabled);
  // A new epoch has every thread ask again about each phase.
  for (uint32_t Seen = Epoch;
       Seen && !Epoch.compare_exchange_weak(Seen, newEpoch());)
    continue;
}

void Session::tick() {
  Ticks Now = Config.Time.readPrecise();
  SampledTime.add(saturatingSub(Now, std::exchange(LastTick, Now)));
  NumSamples.add(1);
}

Ticks Session::elapsedTicks() const {
  return saturatingSub(Config.Time.readPrecise(), Config.Time.Origin);
}

double Session::drainTimeline() {
  double Fullest = 0;
  withLock([&] {
    for (Member *M : Members)
      Fullest = std::max(Fullest, Events.drain(M->Events.get()));
  });
  return Fullest;
}

void Session::reset() {
  withLock([&] {
    for (Member *M : Members)
      Events.drain(M->Events.get());
    Exited = ThreadGroups(Config.Options.TreeNodes);
    ExitedSide = SideTotals();
    Events.clear();
    DroppedScopes = 0;

    changeWindow({generation() + 1, Config.window().Suspended});
  });
}

void Session::countSuspension(int Change) {
  for (int Count = NumSuspensions; !NumSuspensions.compare_exchange_weak(
           Count, std::max(Count + Change, 0));)
    continue;
  withLock([&] {
    if (bool Suspended = NumSuspensions; Suspended != Config.window().Suspended)
      changeWindow({generation(), Suspended});
  });
}
