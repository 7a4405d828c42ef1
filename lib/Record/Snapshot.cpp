//===- Snapshot.cpp - From a session to a Profile -------------------------===//

#include "Profile/Fields.h"
#include "Record/Limits.h"
#include "Record/ProbeCost.h"
#include "Record/Session.h"

using namespace phasetime;
using namespace phasetime::detail;

std::vector<ThreadRecord> Session::readThreads(SideTotals &Side) {
  std::vector<ThreadRecord> Threads;
  ThreadGroups Unlisted;
  for (auto &M : Members) {
    ThreadRecord Record = M->read(Side, usesMemoryHook());
    Record.Alive = true;
    if (isReproducible())
      Record.Id.reset();
    if (Threads.size() < limits::ListedThreads) {
      Threads.push_back(std::move(Record));
      continue;
    }
    Record.Name = OverflowName;
    Unlisted.add(Record);
  }
  Unlisted.appendTo(Threads, /*Alive=*/true);
  Exited.appendTo(Threads, /*Alive=*/false);
  return Threads;
}

Timeline Session::readTimeline(const TickScale &Scale) {
  for (auto &M : Members) {
    drainTimeline(*M);
    Events.setThreadName(M->Number, M->name());
  }
  Timeline Trace = Events.read(StartTicks, Scale);
  for (auto &M : Members) {
    for (const EventRing::Event &Open : M->openEvents()) {
      Trace.Events.push_back(
          EventStore::convert(Open, M->Number, StartTicks, Scale));
      Trace.ThreadNames[M->Number] = M->name();
    }
  }
  return Trace;
}

/// Replaces every NameId in \p P with the index of a phase, which it adds.
static void namePhases(Profile &P, std::map<NameId, Histogram> &Latencies,
                       bool WithLatency) {
  constexpr PhaseIndex None = ~PhaseIndex(0);
  std::vector<PhaseIndex> Indices;
  forEachPhaseUse(P, [&](PhaseIndex &Id) {
    if (Id >= Indices.size())
      Indices.resize(Id + 1, None);
    if (Indices[Id] == None) {
      Indices[Id] = P.Phases.size();
      PhaseTotals &New = P.Phases.emplace_back();
      New.Name = Names::entry(Id).Name;
      New.Group = Names::entry(Id).Group;
      if (WithLatency)
        New.Latency = std::move(Latencies[Id]);
    }
    Id = Indices[Id];
  });
}

/// Returns the record of the scopes that found no memory for a recorder.
static ThreadRecord lostScopes(uint64_t Count) {
  ThreadRecord Lost;
  Lost.Name = OverflowName;
  TreeNode &N = Lost.Tree.emplace_back();
  static_cast<Figures &>(N) = zeroFigures();
  N.Phase = Names::Overflow;
  N.Count = Count;
  return Lost;
}

/// Sets the profile's tree to the sum of its threads' sorted trees.
static void sumTrees(Profile &P) {
  for (ThreadRecord &Thread : P.Threads)
    deriveInclusive(Thread.Tree);
  if (P.Threads.size() == 1) {
    P.Tree = P.Threads.front().Tree;
    return;
  }
  TreeBuilder Sum;
  for (const ThreadRecord &Thread : P.Threads)
    Sum.add(Thread.Tree);
  P.Tree = std::move(Sum).take();
  sortTree(P.Tree);
}

static void addCounters(Profile &P,
                        const std::map<NameId, uint64_t> &Counters) {
  for (auto [Id, Value] : Counters) {
    const Names::Entry &Label = Names::entry(Id);
    CounterValue &New = P.Counters.emplace_back();
    New.Name = Label.Name;
    New.Group = Label.Group;
    if (const char *Description = Label.Description)
      New.Description = Description;
    New.Value = Value;
  }
}

void Session::describeOrigin(Profile &P) {
  const Clock *Source = Config.Time.Precise;
  P.Origin.Clocks = {Source ? Source->name() : "step"};
  P.Origin.Modes = {isSampled() ? "sampled" : "exact"};
  P.Origin.Metrics = Options.Metrics;
  if (usesMemoryHook())
    P.Origin.MemorySources = {"hook"};
  else if (Source && Config.wants(Metric::Memory))
    P.Origin.MemorySources = {"page-faults"};
}

Figure Session::estimateOverhead(const Profile &P) {
  // Reading a host's clock to measure it might move it.
  if (!Config.Time.Precise || Config.Time.Precise == Options.HostClock.get())
    return std::nullopt;
  double NumScopes = 0;
  for (const PhaseTotals &Phase : P.Phases)
    NumScopes += double(Phase.Count.value_or(0));
  if (NumScopes > 0 && ProbeCostNs == 0)
    ProbeCostNs = measureProbeCost(Config);
  return uint64_t(std::min(NumScopes * ProbeCostNs, double(P.TotalNs)));
}

Profile Session::snapshot() {
  Profile P;
  SideTotals Side;
  TickScale Scale(Config.Time);
  {
    std::lock_guard Guard(Lock);
    tidyMembers();
    Side = ExitedSide;
    P.Threads = readThreads(Side);
    if (Config.Timeline)
      P.Trace = readTimeline(Scale);
    // Last, so that no thread's time can exceed it.
    Window In = Config.window();
    P.ElapsedNs = Scale.toNs(ElapsedBase.shown(elapsedTicks(), In));
    if (isSampled())
      P.Samples = SamplesBase.shown(NumSamples.get(), In);
  }

  if (uint64_t Count = LostScopes)
    P.Threads.push_back(lostScopes(Count));
  P.Units = std::move(Side.Units.Slowest);
  P.UnitKinds.insert(Side.Units.Kinds.begin(), Side.Units.Kinds.end());
  P.Misuse = Side.Misuse;
  addCounters(P, Side.Counters);
  namePhases(P, Side.Latencies, Config.wants(Metric::Latency));
  eraseIdle(P);
  canonicalize(P);
  sumTrees(P);
  derivePhaseTotals(P);

  if (!Config.Time.Precise) {
    P.Threads.clear();
    P.ElapsedNs = P.TotalNs;
  }
  P.OverheadNs = estimateOverhead(P);
  describeOrigin(P);
  return P;
}
