//===- Snapshot.cpp - From the threads' nodes to a Profile ----------------===//
//
// A ThreadReader copies one thread's tree, which holds self times and counts.
// The session sums the trees, and a phase's row is the sum of its nodes, with
// the subtrees under its outermost activations as its inclusive time.
//
//===----------------------------------------------------------------------===//

#include "Record/Session/Session.h"

using namespace phasetime;
using namespace phasetime::detail;

Figures detail::zeroFigures() {
  Figures F;
  F.Count = F.RecursiveCount = F.MaxDepth = 0;
  F.SelfNs = F.InclusiveNs = F.SuspendedNs = 0;
  return F;
}

//===----------------------------------------------------------------------===//
// One thread
//===----------------------------------------------------------------------===//

ThreadReader::ThreadReader(ThreadRecorder &Recorder)
    : R(Recorder), Time(R.Config.Time), In(R.Config.window()), Now(Time.read()),
      Last(R.Last), Running(R.Top.acquire()->Running.acquire()),
      RunningTicks(Running->Time.Total.acquire()) {
  if (Running->IsSpare)
    Leaf = ThreadTree::beside(*Running, R.Leaf.acquire());
  if (Leaf)
    LeafTicks = Leaf->Time.Total.acquire();
  // An event stores Last first, so if that is unchanged, so was the rest.
  if (R.Last != Last)
    Running = Leaf = nullptr;
  Now = std::max(Now, Last);
}

// These readings rise whatever the window.

uint64_t ThreadReader::timeOf(const Node &N) const {
  uint64_t Total = N.Time.Total.get();
  if (!isRunning(N))
    return Total;
  return std::max(Total,
                  (&N == Leaf ? LeafTicks : RunningTicks) + (Now - Last));
}

uint64_t ThreadReader::usedBy(const Node &N, unsigned Meter) const {
  uint64_t Total = N.Extras->Used[Meter].Total.acquire();
  if (!isRunning(N))
    return Total;
  uint64_t Present = R.Used.now(Meter);
  return Total + saturatingSub(Present, R.Used.last(Meter));
}

Ticks ThreadReader::offCpuOf(const Node &N) const {
  return N.Extras->OffCpu.Total.get() +
         (isRunning(N) ? std::min(R.Watch->pending(Now), Now - Last) : 0);
}

uint64_t ThreadReader::inclusiveOf(const PhaseRow &Row) const {
  return Row.Inclusive.read([&] {
    // An event moves Last on before it adds to Lost.
    Ticks Lost = R.Lost.acquire();
    return std::max(Now, R.Last.load()) + R.Skew.get() - Lost;
  });
}

uint64_t ThreadReader::timeOf(const SpanSlot &Slot) const {
  return Slot.Time.read(
      [&] { return std::max(Time.read(), Slot.Start.get()); });
}

TreeNode ThreadReader::readNode(const Node &N, bool UseMemoryHook) const {
  TreeNode Out;
  Out.Phase = N.Name;
  Out.Recursive = N.IsReentry;
  Out.Count = N.Count.shown(In);
  Out.RecursiveCount = N.IsReentry ? *Out.Count : 0;
  Out.SelfNs = Time.toNs(N.Time.Base.shown(timeOf(N), In));
  Out.SuspendedNs = Out.InclusiveNs = 0;
  if (N.ownsRow())
    Out.InclusiveNs =
        Time.toNs(N.Row->Inclusive.Base.shown(inclusiveOf(*N.Row), In));
  // A reset clears the depth, even of a re-entry that goes on running.
  bool Recursed = N.IsReentry && (*Out.Count || *Out.SelfNs);
  Out.MaxDepth = std::max(N.MaxDepth.get(), Recursed ? 2U : 1U);

  for (unsigned Meter = 0; N.Extras && Meter != NumMeters; ++Meter)
    if (Meter == AllocatedBytes ? UseMemoryHook : R.Used.has(Meter))
      Out.*MeterFigures[Meter] =
          N.Extras->Used[Meter].Base.shown(usedBy(N, Meter), In);
  if (R.HasCpuTime && R.Watch)
    Out.SelfCpuNs = saturatingSub(
        *Out.SelfNs, Time.toNs(N.Extras->OffCpu.Base.shown(offCpuOf(N), In)));
  return Out;
}

ThreadRecord ThreadReader::read(SideTotals &Side, bool UseMemoryHook) const {
  ThreadRecord Record;
  CallTree Spares;
  std::vector<uint32_t> Places(R.Tree.size(), TreeNode::NoParent);
  auto FiguresOf = [&](const Node &N) -> TreeNode & {
    return (N.IsSpare ? Spares : Record.Tree)[Places[N.Index]];
  };
  for (uint32_t I = 1; I != Places.size(); ++I) {
    const Node &N = R.Tree[I];
    if (N.IsSuspension) {
      Places[I] = Places[N.Twin->Index];
      TreeNode &Out = FiguresOf(N);
      Out.SuspendedNs = Time.toNs(N.Time.Base.shown(timeOf(N), In));
      // A row's tally runs on while its phase is innermost and suspended.
      Out.InclusiveNs = saturatingSub(*Out.InclusiveNs, *Out.SuspendedNs);
      continue;
    }
    CallTree &Into = N.IsSpare ? Spares : Record.Tree;
    Places[I] = Into.size();
    Into.push_back(readNode(N, UseMemoryHook));
    if (N.Parent)
      Into.back().Parent = Places[N.Parent->Index];
  }

  forEachFrame([&](const Frame &, const Node &N) {
    // A node that is newer than the tree just read is left for next time.
    if (N.Index < Places.size())
      addInto(FiguresOf(N).OpenCount, 1);
  });
  for (const TreeNode &Spare : Spares)
    addInto(Side.Phases[Spare.Phase], Spare);
  std::vector<Event> Open;
  readOpenScopes(Open);
  for (auto E = Open.rbegin(); E != Open.rend(); ++E)
    Record.OpenScopes.push_back({E->Name, Time.toNs(E->End - E->Start)});

  Record.Name = R.name();
  if (const UnitState *Unit = R.Unit.acquire())
    Record.OpenUnit = Unit->name();
  readSide(Side, Record.Name);
  return Record;
}

/// Returns the place of \p N in \p Tree, adding the path to it if need be.
static uint32_t placeOfSpan(const Node &N, TreeBuilder &Tree) {
  std::vector<const Node *> Path;
  for (const Node *Each = &N; Each->Name; Each = Each->Parent)
    Path.push_back(Each);
  uint32_t Place = TreeNode::NoParent;
  for (auto Each = Path.rbegin(); Each != Path.rend(); ++Each) {
    Place = Tree.child(Place, (*Each)->Name, (*Each)->IsReentry);
    addInto(Tree[Place], zeroFigures());
    Tree[Place].MaxDepth = std::max<uint64_t>(*Tree[Place].MaxDepth, 1);
  }
  return Place;
}

ThreadRecord ThreadReader::readSpans(SideTotals &Side) const {
  ThreadRecord Record;
  Record.Count = 0;
  TreeBuilder Tree;
  const Node *Previous = nullptr;
  uint32_t Place = 0;
  forEachSpan([&](const SpanSlot &Slot) {
    const Node &N = *Slot.Target;
    uint64_t Ns = Time.toNs(Slot.Time.Base.shown(timeOf(Slot), In));
    Figures Part = zeroFigures();
    Part.Count = Slot.Count.shown(In);
    Part.RecursiveCount = N.IsReentry ? *Part.Count : 0;
    Part.MaxDepth = N.IsReentry && (Ns || *Part.Count) ? 2 : 1;
    Part.SelfNs = Slot.IsLender ? 0 : Ns;
    Part.InclusiveNs = N.IsReentry ? 0 : Ns;
    if (Slot.isOpenSpan())
      Part.OpenCount = 1;
    if (N.IsSpare)
      return addInto(Side.Phases[N.Name], Part);
    if (std::exchange(Previous, &N) != &N)
      Place = placeOfSpan(N, Tree);
    addInto(Tree[Place], Part);
    Record.Count += *Part.Count;
  });
  Record.Tree = std::move(Tree).take();
  return Record;
}

void ThreadReader::readSide(SideTotals &Side, const std::string &Name) const {
  R.Counters.forEach([&](NameId Id, const Sum &Total) {
    Side.Counters[Id] += Total.shown(In);
  });
  for (size_t I = 0; I != std::size(MisuseFields); ++I)
    Side.Misuse.*MisuseFields[I].Member += R.Misuses[I].shown(In);
  Side.PreemptedNs += Time.toNs(R.Preempted.shown(In));
  for (unsigned Meter = 0; Meter != NumMeters; ++Meter)
    Side.Unreliable[Meter] |= R.Used.missedEvents(Meter);

  const WindowState *State = R.State.forReader(In);
  if (!State)
    return;
  State->Latencies.forEach([&](NameId Phase, const LiveHistogram &Live) {
    std::optional<Histogram> &Latency = Side.Phases[Phase].Latency;
    (Latency ? *Latency : Latency.emplace()).add(Live.read());
  });
  State->Units.read(Name, Side.Units, Side.Phases);
  constexpr size_t MaxMisused = 8 * Profile::MaxMisusedPhases;
  for (uint32_t I = 0, Count = State->NumMisused.acquire();
       I != Count && Side.Misused.size() < MaxMisused; ++I)
    Side.Misused.push_back({State->Misused[I], R.Track, Name});
}

NameId ThreadReader::phaseOf(Token T) const {
  NameId Phase = 0;
  forEachFrame([&](const Frame &F, const Node &N) {
    if ((F.Tag.get() & ~Token(Frame::AllFlags)) == T)
      Phase = N.Name;
  });
  return Phase;
}

//===----------------------------------------------------------------------===//
// All threads, under the lock
//===----------------------------------------------------------------------===//

/// Returns the record of a member's thread, and adds its spans to \p Spans.
ThreadRecord Session::readMember(Member &M, ThreadGroups &Spans,
                                 SideTotals &Side) {
  Lock.noteProgress();
  for (unsigned Meter = 0; Meter != NumMeters; ++Meter)
    if (const std::string &Cause = M.meters().whyNot(Meter);
        !Cause.empty() &&
        (Meter != ThreadGauge::FaultedBytes || !usesMemoryHook()))
      warnOfMetric(MeterMetrics[Meter], Cause);
  ThreadReader Reader(M);
  ThreadRecord Record = Reader.read(Side, usesMemoryHook());
  Record.Count = M.IsNewThread;
  if (ThreadRecord Begun = Reader.readSpans(Side); !Begun.Tree.empty()) {
    Begun.Name = EventStore::SpansName;
    Spans.add(std::move(Begun), Side);
  }
  return Record;
}

std::vector<ThreadRecord> Session::readThreads(SideTotals &Side) {
  std::vector<ThreadRecord> Threads;
  ThreadGroups Unlisted(Options.TreeNodes * limits::ExitedTrees), Gone = Exited;
  for (Member *M : Members) {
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

/// Reads the sums that all threads share. A thread holds a part of one for
/// nanoseconds, unless it has been preempted or stopped.
void Session::readSums(Profile &P, SideTotals &Side) {
  using std::chrono::milliseconds;
  SubjectSum Subjects;
  P.Origin.Partial |= !Config.Subjects.read(Subjects, milliseconds(200));
  Subjects.writeTo(P);
  Lock.noteProgress();
  P.RepeatsAreLowerBounds =
      !Config.Repeats.read(Side.Units.repeats(), milliseconds(2));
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
  std::optional<SideTotals> SideRead;
  SeriesTable SelfSeries;
  uint64_t EndNs = 0;
  if (!withLock([&] {
        SideTotals &Side = SideRead.emplace(ExitedSide);
        P.Threads = readThreads(Side);
        P.MisusedPhases = nameMisuses(Side);
        if (Config.Timeline)
          P.Trace = readTimeline(Side);
        if (Config.wants(Metric::Series)) {
          EndNs = readShownSeries(SelfSeries);
          P.SeriesIntervalNs = Series::sliceNsAt(saturatingSub(EndNs, 1));
        }
        readGauges(P, EndNs);
        // After the threads, so that no thread's time can exceed it.
        Window In = Config.window();
        P.ElapsedNs = Config.Time.toNs(ElapsedBase.shown(elapsedTicks(), In));
        if (isSampled())
          P.Samples = NumSamples.shown(In);
        readSums(P, Side);
        P.SourceFile = SourceFile;
        for (const auto &[Label, Text] : Notes)
          P.Notes.push_back({Label, Text});
      })) {
    P.Origin.Partial = true;
    return P;
  }

  SideTotals &Side = *SideRead;
  if (uint64_t Count = LostScopes)
    P.Threads.push_back(lostScopes(Count));
  P.Misuse = Side.Misuse;
  if (Config.DropsPreempted)
    P.PreemptedNs = Side.PreemptedNs;
  for (auto [Id, Value] : Side.Counters)
    Names::addLabelled(P.Counters, Id).Value = Value;
  bool MissedRepeats = P.RepeatsAreLowerBounds;
  Side.Units.writeTo(P, [](PhaseIndex Id) { return Id; });
  P.RepeatsAreLowerBounds |= MissedRepeats;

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
