//===- Snapshot.cpp - From a session to a Profile -------------------------===//

#include "Record/Session/Session.h"
#include "Record/Subjects/Subjects.h"

using namespace phasetime;
using namespace phasetime::detail;

//===----------------------------------------------------------------------===//
// Reading, under the lock
//===----------------------------------------------------------------------===//

std::vector<ThreadRecord> Session::readThreads(SideTotals &Side) {
  std::vector<ThreadRecord> Threads;
  ThreadGroups Unlisted(Options.TreeNodes * limits::ExitedTrees), Gone = Exited;
  for (auto &M : Members) {
    ThreadRecord Record = readMember(*M, Gone, Side);
    // An exited thread stays a member until its last span ends.
    if (M->isRetired() || !M->IsNewThread) {
      Gone.add(std::move(Record), Side);
    } else if (Threads.size() == limits::ListedThreads) {
      Record.Name = OverflowName;
      Unlisted.add(std::move(Record), Side);
    } else {
      Record.Alive = true;
      if (!isReproducible())
        Record.Id = M->ThreadId;
      Threads.push_back(std::move(Record));
    }
  }
  Unlisted.appendTo(Threads, /*Alive=*/true);
  Gone.appendTo(Threads, /*Alive=*/false);
  return Threads;
}

std::vector<MisuseRecord> Session::nameMisuses(const SideTotals &Side) {
  std::vector<MisuseRecord> Named;
  for (const MisuseOnThread &Misused : Side.Misused) {
    NameId Phase = Misused.Phase;
    MisuseKind Kind = MisuseKind::SkippedScope;
    // The scope of a stray leave has been skipped, or is still open somewhere.
    auto Identify = [&](NameId Found, uint32_t Track) {
      if (Phase || !Found)
        return;
      Phase = Found;
      Kind = Track == Misused.Track ? MisuseKind::StrayLeave
                                    : MisuseKind::WrongThread;
    };
    for (const MisuseOnThread &Other : Side.Misused)
      Identify(Other.Id == Misused.Id ? Other.Phase : 0, Other.Track);
    for (size_t I = 0; I != Members.size() && !Phase; ++I)
      Identify(ThreadReader(*Members[I]).phaseOf(Misused.Id),
               Members[I]->track());
    if (const Names::Entry &Label = Names::entry(Phase); Phase)
      Named.push_back({Kind, std::string(Label.Name), std::string(Label.Group),
                       Misused.Thread});
  }
  return Named;
}

Timeline Session::readTimeline(const SideTotals &Side) {
  std::vector<Event> Open;
  for (auto &M : Members) {
    drainTimeline(*M);
    Events.setThreadName(M->track(), M->name());
    ThreadReader(*M).readOpenEvents(Open);
  }
  ++Progress;
  return Events.read(Open, Config.Time, Side.Counters);
}

/// Adds all self time to \p Self, and returns the time at which it ends.
uint64_t Session::readSeries(SeriesTable &Self) {
  uint64_t EndNs = ExitedEndNs;
  Self.put(Series::Add, ExitedSeries);
  for (auto &M : Members)
    EndNs = std::max(EndNs, ThreadReader(*M).readSeries(Self));
  return std::max(EndNs, Config.Time.toNs(elapsedTicks()));
}

/// Does the same for the self time that a profile shows.
uint64_t Session::readWindowSeries(SeriesTable &Self) {
  uint64_t EndNs = readSeries(Self);
  if (Config.window().Suspended)
    Self.clear();
  Self.forEach([&](NameId Phase, Series &Slices) {
    if (const Series *Earlier = SeriesBase.find(Phase))
      Slices.subtract(*Earlier);
  });
  Self.put(Series::Add, KeptSeries);
  return EndNs;
}

template <typename T> static T &addLabelled(std::vector<T> &List, NameId Id) {
  const Names::Entry &Label = Names::entry(Id);
  T &New = List.emplace_back();
  New.Name = Label.Name;
  New.Group = Label.Group;
  if (const std::string *Description = Label.Description)
    New.Description = *Description;
  return New;
}

void Session::readGauges(Profile &P, uint64_t EndNs) {
  SeriesTable Levels;
  Levels.put(Series::Maximum, ExitedLevels);
  for (size_t I = 0; P.SeriesIntervalNs && I != Members.size(); ++I)
    ThreadReader(*Members[I]).readLevels(Levels);
  Config.Levels.forEach([&](NameId Id, const Level &Gauge) {
    GaugeValue &Out = addLabelled(P.Gauges, Id);
    Out.Last = Gauge.Last;
    Out.Peak = std::max<uint64_t>(Gauge.Peak, Out.Last);
    if (Series *Slices = P.SeriesIntervalNs ? Levels.findOrAdd(Id) : nullptr) {
      Slices->raiseInterval(Gauge.SinceNs, EndNs, Out.Last);
      Out.Series = Slices->read(Series::Maximum, EndNs);
    }
  });
}

//===----------------------------------------------------------------------===//
// Putting the profile together
//===----------------------------------------------------------------------===//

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

/// Sets the profile's tree to the sum of its threads' trees.
static void sumThreadTrees(Profile &P) {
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
}

/// Replaces every NameId in \p P with the index of a phase, which it adds, and
/// returns the id of each phase.
static std::vector<NameId> namePhases(Profile &P, const SideTotals &Side) {
  constexpr PhaseIndex None = ~PhaseIndex(0);
  std::vector<PhaseIndex> Indices;
  std::vector<NameId> Ids;
  auto IndexOf = [&](NameId Id) {
    if (Id >= Indices.size())
      Indices.resize(Id + 1, None);
    if (Indices[Id] == None) {
      Indices[Id] = Ids.size();
      Ids.push_back(Id);
    }
    return Indices[Id];
  };
  forEachPhaseUse(P, [&](PhaseIndex &Id) { Id = IndexOf(Id); });
  for (const auto &Folded : Side.Phases)
    IndexOf(Folded.first);

  P.Phases.resize(Ids.size());
  for (size_t I = 0; I != Ids.size(); ++I) {
    P.Phases[I].Name = Names::entry(Ids[I]).Name;
    P.Phases[I].Group = Names::entry(Ids[I]).Group;
  }
  return Ids;
}

/// Adds what the tree does not hold to \p Phase.
static void completePhase(PhaseTotals &Phase, PhaseTotals &Side) {
  addInto(Phase, Side);
  // On a busy thread the two are read at different moments.
  Phase.InclusiveNs = std::max(Phase.InclusiveNs, Phase.SelfNs);
  Phase.Latency = std::move(Side.Latency);
  Phase.SlowestUnits = std::move(Side.SlowestUnits);
}

/// Slices are rounded one by one, and are read at another moment than the
/// total. This gives the difference to the last slices that have any time.
static void fitSeries(std::vector<uint64_t> &Slices, uint64_t TotalNs) {
  uint64_t *LastUsed = &Slices.back();
  for (uint64_t &Ns : Slices) {
    Ns = std::min(Ns, TotalNs);
    TotalNs -= Ns;
    LastUsed = Ns ? &Ns : LastUsed;
  }
  *LastUsed += TotalNs;
}

static void eraseFigure(Profile &P, Figure Figures::*Member) {
  forEachTree(P, [&](CallTree &Tree) {
    for (TreeNode &N : Tree)
      (N.*Member).reset();
  });
  for (PhaseTotals &Phase : P.Phases)
    (Phase.*Member).reset();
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
  if (NameId Path = SourceFile)
    P.SourceFile = Names::entry(Path).Name;
}

Figure Session::estimateOverhead(const Profile &P) {
  // Reading a host's clock to measure it might move it.
  if (!Config.Time.Precise || Config.Time.Precise == Options.HostClock.get())
    return std::nullopt;
  double NumScopes = 0;
  for (const PhaseTotals &Phase : P.Phases)
    NumScopes += double(Phase.Count.value_or(0));
  if (NumScopes > 0 && ScopeCostNs == 0)
    ScopeCostNs = ThreadRecorder::measureScopeNs(Config);
  return uint64_t(std::min(NumScopes * ScopeCostNs, double(P.TotalNs)));
}

Profile Session::snapshot() {
  Profile P;
  describeOrigin(P);
  auto Guard = lock();
  if (!Guard) {
    P.Origin.Partial = true;
    return P;
  }
  tidyMembers();
  SideTotals Side = ExitedSide;
  P.Threads = readThreads(Side);
  P.MisusedPhases = nameMisuses(Side);
  if (Config.Timeline)
    P.Trace = readTimeline(Side);
  SeriesTable SelfSeries;
  uint64_t EndNs = 0;
  if (Config.wants(Metric::Series)) {
    EndNs = readWindowSeries(SelfSeries);
    P.SeriesIntervalNs = Series::sliceNsAt(saturatingSub(EndNs, 1));
  }
  readGauges(P, EndNs);
  // Last, so that no thread's time can exceed it.
  Window In = Config.window();
  P.ElapsedNs = Config.Time.toNs(ElapsedBase.shown(elapsedTicks(), In));
  if (isSampled())
    P.Samples = NumSamples.shown(In);
  Guard.unlock();

  if (uint64_t Count = LostScopes)
    P.Threads.push_back(lostScopes(Count));
  P.Units = std::move(Side.Units.Slowest);
  P.UnitKinds = std::move(Side.Units.Kinds);
  Side.Units.Repeats.writeTo(P);
  P.RepeatsAreLowerBounds |= Side.Units.MissedRepeats;
  P.Misuse = Side.Misuse;
  if (Config.System)
    P.PreemptedNs = Side.PreemptedNs;
  for (auto [Id, Value] : Side.Counters)
    addLabelled(P.Counters, Id).Value = Value;
  collectSubjects(P);

  std::vector<NameId> Ids = namePhases(P, Side);
  sumThreadTrees(P);
  derivePhaseTotals(P);
  P.TotalNs = 0;
  for (size_t I = 0; I != Ids.size(); ++I) {
    PhaseTotals &Phase = P.Phases[I];
    if (auto Found = Side.Phases.find(Ids[I]); Found != Side.Phases.end())
      completePhase(Phase, Found->second);
    if (Ids[I] == Names::Deeper)
      continue;
    P.TotalNs = saturatingAdd(P.TotalNs, Phase.SelfNs.value_or(0));
    if (Config.wants(Metric::Latency) && !Phase.Latency)
      Phase.Latency.emplace();
    if (Series *Slices =
            P.SeriesIntervalNs ? SelfSeries.findOrAdd(Ids[I]) : nullptr) {
      Phase.SeriesNs = Slices->read(Series::Add, EndNs);
      fitSeries(Phase.SeriesNs, Phase.SelfNs.value_or(0));
    }
  }
  for (unsigned Meter = 0; Meter != NumMeters; ++Meter)
    if (Side.Unreliable[Meter])
      eraseFigure(P, MeterFigures[Meter]);

  if (!Config.Time.Precise) {
    P.Threads.clear();
    P.ElapsedNs = P.TotalNs;
  }
  eraseIdle(P);
  canonicalize(P);
  P.OverheadNs = estimateOverhead(P);
  return P;
}
