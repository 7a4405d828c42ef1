//===- Snapshot.cpp - From the threads' nodes to a Profile ----------------===//
//
// A ThreadReader copies one thread's tree, which holds self times and counts.
// The session sums the trees, and a phase's row is the sum of its nodes, with
// the subtrees under its outermost activations as its inclusive time.
//
// The reader and the recorder's thread never wait for each other. Each total is
// one word, and the reader adds the time since the thread's last event to the
// running node's. Figures are read one after another, so those of a busy thread
// are from slightly different moments.
//
//===----------------------------------------------------------------------===//

#include "Host/Process.h"
#include "Profile/Sources.h"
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

/// Returns the figures of \p Count activations of \p N.
static Figures figuresOfNode(const Node &N, uint64_t Count, uint64_t SelfNs) {
  Figures F = zeroFigures();
  F.Count = Count;
  F.RecursiveCount = N.IsReentry ? Count : 0;
  F.SelfNs = SelfNs;
  // A reset clears the depth, even of a re-entry that goes on running.
  F.MaxDepth = N.IsReentry && (Count || SelfNs) ? 2 : 1;
  return F;
}

/// Returns the place of \p N in \p Tree, adding the path to it if need be.
static uint32_t placeOfSpan(const Node &N, TreeBuilder &Tree) {
  std::vector<const Node *> Path;
  for (const Node *Each = &N; Each->Name; Each = Each->Parent)
    Path.push_back(Each);
  uint32_t Place = TreeNode::NoParent;
  for (auto Each = Path.rbegin(); Each != Path.rend(); ++Each) {
    Place = Tree.child(Place, (*Each)->Name, (*Each)->IsReentry);
    addInto(Tree[Place], figuresOfNode(**Each, 0, 0));
  }
  return Place;
}

/// Calls \p Visit with each frame of \p R that times a phase, and its node,
/// innermost first.
template <typename Fn>
static void forEachOpenScope(const ThreadRecorder &R, Fn Visit) {
  for (const Frame *F = R.Top.acquire(); F->Tag.get() != Frame::BottomTag; --F)
    if (const Node *N = F->Running.acquire();
        N->Name && !(F->Tag.get() & Frame::Transparent))
      Visit(*F, *N);
}

namespace {

/// A view of one recorder at one moment. Use it under the session's lock.
class ThreadReader {
public:
  explicit ThreadReader(ThreadRecorder &Recorder)
      : R(Recorder), Time(R.Config.Time), In(R.Config.window()),
        Now(Time.read()), Last(R.Last),
        Running(R.Top.acquire()->Running.acquire()),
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

  /// Returns the thread's tree and open scopes, with NameIds for phases and no
  /// inclusive times, and adds the rest to \p Side.
  ThreadRecord read(SideTotals &Side, bool UseMemoryHook) const {
    ThreadRecord Record;
    CallTree Spares;
    std::vector<uint32_t> Places = {TreeNode::NoParent};
    auto FiguresOf = [&](const Node &N) -> TreeNode & {
      return (N.IsSpare ? Spares : Record.Tree)[Places[N.Index]];
    };
    forEachNode([&](const Node &N) {
      if (N.IsSuspension) {
        Places.push_back(Places[N.Twin->Index]);
        TreeNode &Out = FiguresOf(N);
        Out.SuspendedNs = shownNs(N.Time.Base, timeOf(N));
        // A row's tally runs on while its phase is innermost and suspended.
        Out.InclusiveNs = saturatingSub(*Out.InclusiveNs, *Out.SuspendedNs);
      } else if (N.Name) {
        CallTree &Into = N.IsSpare ? Spares : Record.Tree;
        Places.push_back(Into.size());
        Into.push_back({readNode(N, UseMemoryHook),
                        Places[N.Parent ? N.Parent->Index : 0], N.Name,
                        N.IsReentry});
      }
    });

    Ticks Length = 0, End = R.steadied(Now);
    forEachOpenScope(R, [&](const Frame &F, const Node &N) {
      // A node that is newer than the tree just read is left for next time.
      if (N.Index < Places.size())
        addInto(FiguresOf(N).OpenCount, 1);
      if (Record.OpenScopes.size() == limits::ListedScopes)
        return;
      // Keep them nested, even if the thread has moved on meanwhile.
      Length = std::max<int64_t>(Length, Now - F.Start.get());
      Record.OpenScopes.push_back({N.Name, Time.toNs(Length)});
      if (R.Events)
        Side.OpenEvents.push_back({End - Length, End, N.Name, R.Track,
                                   Frame::eventKind(F.Tag.get())});
    });
    std::reverse(Record.OpenScopes.begin(), Record.OpenScopes.end());
    for (const TreeNode &Spare : Spares)
      addInto(Side.Phases[Spare.Phase], Spare);

    Record.Name = R.name();
    if (const UnitState *Unit = R.Unit.acquire())
      Record.OpenUnit = Unit->name();
    readSide(Side, Record.Name);
    return Record;
  }

  /// Does the same for the spans that the thread began. Count is their number.
  ThreadRecord readSpans(SideTotals &Side) const {
    ThreadRecord Record;
    Record.Name = EventStore::SpansName;
    Record.Count = 0;
    TreeBuilder Tree;
    const Node *Previous = nullptr;
    uint32_t Place = 0;
    forEachSpan([&](const SpanSlot &Slot) {
      const Node &N = *Slot.Target;
      uint64_t Ns = shownNs(Slot.Time.Base, timeOf(Slot));
      Figures Part =
          figuresOfNode(N, Slot.Count.shown(In), Slot.IsLender ? 0 : Ns);
      Part.InclusiveNs = Ns;
      if (Slot.isOpenSpan())
        Part.OpenCount = 1;
      if (Ticks Start = Slot.Start.get(); Part.OpenCount && R.Events)
        Side.OpenEvents.push_back({Start + Slot.Skew.get(),
                                   std::max(Start, Now) + Slot.Skew.get(),
                                   N.Name, Slot.Track, Event::Activation});
      if (N.IsSpare)
        return addToPhase(Side.Phases[N.Name], Part, N.IsReentry);
      if (std::exchange(Previous, &N) != &N)
        Place = placeOfSpan(N, Tree);
      addInto(Tree[Place], Part);
      Record.Count += *Part.Count;
    });
    Record.Tree = std::move(Tree).take();
    return Record;
  }

  /// Adds all the thread's self time so far, times \p Sign, to the series of
  /// \p Side, unless the recording is suspended.
  void readSeries(SideTotals &Side, int64_t Sign = 1) const {
    Side.EndNs = std::max(Side.EndNs, R.nsAt(Now));
    if (!R.WantsSeries || In.Suspended)
      return;
    R.SelfSeries.forEach([&](NameId Phase, const Series &Filled) {
      Side.SelfSeries[Phase].put(Series::Add, Filled, Sign);
    });
    auto AddOpen = [&](NameId Phase, uint64_t FromNs, uint64_t ToNs) {
      Series Open;
      Open.cover(Series::Add, FromNs, ToNs);
      Side.SelfSeries[Phase].put(Series::Add, Open, Sign);
    };
    forEachNode([&](const Node &N) {
      if (!N.hasSeries())
        return;
      Ticks Total = &N == Running ? RunningTicks : N.Time.Total.acquire();
      uint64_t Ns = Time.toNs(saturatingSub(Total, N.Extras->InSeries.get()));
      Side.SelfSeries[N.Name].put(Series::Add, R.SliceStartNs.get(), Ns * Sign);
      if (&N == Running)
        AddOpen(N.Name, R.nsAt(Last), R.nsAt(Now));
    });
    forEachSpan([&](const SpanSlot &Slot) {
      if (Slot.isOpenSpan())
        AddOpen(Slot.Target->Name,
                Time.sinceOriginNs(Slot.Start.get() + Slot.Skew.get()),
                Time.sinceOriginNs(Time.read() + Slot.Skew.get()));
    });
  }

  /// Call this just before the window changes. It does not allocate.
  void change(WindowChange C) const {
    // The thread may have read the clock for its next event, and been
    // preempted. Merely counting the time since Last as the running node's
    // would then be wrong for good, so that time is taken from the thread
    // instead.
    Ticks Expected = Last;
    Ticks Taken =
        R.Last.compare_exchange_strong(Expected, Now) ? Now - Last : 0;
    Ticks TakenOff =
        Taken && R.Watch ? std::min(R.Watch->restart(Now), Taken) : 0;
    forEachNode([&](Node &N) {
      N.Time.change(C, isRunning(N) ? Taken : 0);
      if (N.Extras)
        N.Extras->OffCpu.change(C, isRunning(N) ? TakenOff : 0);
      N.Count.change(C);
      for (unsigned Meter = 0; N.Extras && Meter != NumMeters; ++Meter)
        N.Extras->Used[Meter].Base.change(usedBy(N, Meter), C);
      if (N.ownsRow())
        N.Row->Inclusive.Base.change(inclusiveOf(*N.Row), C);
      // This races with the thread only over which side of the reset a
      // simultaneous entry falls on.
      if (C.isReset())
        N.MaxDepth.set(0);
    });
    forEachSpan([&](SpanSlot &Slot) {
      Slot.Time.Base.change(timeOf(Slot), C);
      Slot.Count.change(C);
    });
    R.Counters.forEach([&](uint64_t, Sum &Total) { Total.change(C); });
    R.Preempted.change(C);
    for (Sum &Total : R.Misuses)
      Total.change(C);
  }

private:
  template <typename Fn> void forEachNode(Fn Visit) const {
    for (Node *N = &R.Tree.root(); N; N = N->Newer.acquire())
      Visit(*N);
  }
  template <typename Fn> void forEachSpan(Fn Visit) const {
    for (SpanSlot *Slot = R.NewestSpan.acquire(); Slot; Slot = Slot->Older)
      if (Slot->Target->Name)
        Visit(*Slot);
  }
  bool isRunning(const Node &N) const { return &N == Running || &N == Leaf; }
  uint64_t shownNs(const Baseline &Base, Ticks Reading) const {
    return Time.toNs(Base.shown(Reading, In));
  }

  // These readings rise whatever the window.
  Ticks timeOf(const Node &N) const {
    Ticks Total = N.Time.Total.get();
    Ticks Earlier = &N == Leaf ? LeafTicks : RunningTicks;
    return isRunning(N) ? std::max(Total, Earlier + (Now - Last)) : Total;
  }
  uint64_t usedBy(const Node &N, unsigned Meter) const {
    uint64_t Total = N.Extras->Used[Meter].Total.acquire();
    uint64_t Present = isRunning(N) ? R.Used.now(Meter) : 0;
    return Total + saturatingSub(Present, R.Used.last(Meter));
  }
  Ticks offCpuOf(const Node &N) const {
    return N.Extras->OffCpu.Total.get() +
           (isRunning(N) ? std::min(R.Watch->pending(Now), Now - Last) : 0);
  }
  Ticks inclusiveOf(const PhaseRow &Row) const {
    return Row.Inclusive.read([&] {
      // An event moves Last on before it adds to Lost.
      Ticks Lost = R.Lost.acquire();
      return R.steadied(std::max(Now, R.Last.load())) - Lost;
    });
  }
  Ticks timeOf(const SpanSlot &Slot) const {
    return Slot.Time.read(
        [&] { return std::max(Time.read(), Slot.Start.get()); });
  }

  Figures readNode(const Node &N, bool UseMemoryHook) const {
    uint64_t Count = N.Count.shown(In), Ns = shownNs(N.Time.Base, timeOf(N));
    Figures Out = figuresOfNode(N, Count, Ns);
    Out.MaxDepth = std::max<uint64_t>(*Out.MaxDepth, N.MaxDepth.get());
    if (N.ownsRow())
      Out.InclusiveNs = shownNs(N.Row->Inclusive.Base, inclusiveOf(*N.Row));
    for (unsigned Meter = 0; N.Extras && Meter != NumMeters; ++Meter)
      if (Meter == AllocatedBytes ? UseMemoryHook : R.Used.has(Meter))
        Out.*figureOfMeter(Meter) =
            N.Extras->Used[Meter].Base.shown(usedBy(N, Meter), In);
    if (R.HasCpuTime && R.Watch)
      Out.SelfCpuNs =
          saturatingSub(Ns, shownNs(N.Extras->OffCpu.Base, offCpuOf(N)));
    // The node may be there only for a span, whose use of the CPU is unknown.
    if (!Count && !Ns)
      for (Figure *Used :
           {&Out.SelfCpuNs, &Out.SelfCycles, &Out.SelfInstructions})
        if (*Used == 0U)
          Used->reset();
    return Out;
  }

  void readSide(SideTotals &Side, const std::string &Name) const {
    R.Counters.forEach([&](NameId Id, const Sum &Total) {
      Side.Counters[Id] += Total.shown(In);
    });
    for (size_t I = 0; I != std::size(MisuseFields); ++I)
      Side.Misuse.*MisuseFields[I].Member += R.Misuses[I].shown(In);
    Side.PreemptedNs += Time.toNs(R.Preempted.shown(In));
    for (unsigned Meter = 0; Meter != NumMeters; ++Meter)
      Side.Unreliable[Meter] |= R.Used.missedEvents(Meter);
    readSeries(Side);

    const WindowState *State = R.State.forReader(In);
    if (!State)
      return;
    State->Latencies.forEach([&](NameId Phase, const LiveHistogram &Live) {
      std::optional<Histogram> &Latency = Side.Phases[Phase].Latency;
      (Latency ? *Latency : Latency.emplace()).add(Live.read());
    });
    State->Levels.forEach([&](NameId Gauge, const Series &Levels) {
      Side.Levels[Gauge].put(Series::Maximum, Levels);
    });
    State->Units.read(Name, Side.Units, Side.Phases);
    constexpr size_t MaxMisused = 8 * Profile::MaxMisusedPhases;
    for (uint32_t I = 0, Count = State->NumMisused.acquire();
         I != Count && Side.Misused.size() < MaxMisused; ++I)
      Side.Misused.push_back({State->Misused[I], R.Track, Name});
  }

  ReadGuard KeepsUnits;
  ThreadRecorder &R;
  const TimeSource &Time;
  const Window In;
  /// The clock's reading now, and at the thread's last event.
  Ticks Now, Last;
  /// The nodes that have been running since Last, with their totals then. They
  /// are null if the thread has had an event meanwhile.
  const Node *Running, *Leaf = nullptr;
  uint64_t RunningTicks, LeafTicks = 0;
};

} // namespace

//===----------------------------------------------------------------------===//
// All threads, under the lock
//===----------------------------------------------------------------------===//

/// Returns the record of a member's thread, and adds its spans to \p Spans.
ThreadRecord Session::readMember(Member &M, ThreadGroups &Spans,
                                 SideTotals &Side) {
  Lock.noteProgress();
  for (unsigned Meter = 0; Meter != NumMeters; ++Meter)
    if (const std::string &Cause = M.Used.whyNot(Meter);
        !Cause.empty() &&
        (Meter != ResourceMeter::FaultedBytes || !usesMemoryHook()))
      warnOfMetric(MeterMetrics[Meter], Cause);
  Events.drain(M.Events.get());
  if (M.Events)
    Events.setThreadName(M.Track, M.name());
  ThreadReader Reader(M);
  ThreadRecord Record = Reader.read(Side, usesMemoryHook());
  Record.Count = M.IsNewThread;
  if (ThreadRecord Begun = Reader.readSpans(Side); !Begun.Tree.empty())
    Spans.add(std::move(Begun), Side);
  return Record;
}

std::vector<ThreadRecord> Session::readThreads(SideTotals &Side) {
  std::vector<ThreadRecord> Threads;
  ThreadGroups Unlisted(Config.Options.TreeNodes), Gone = Exited;
  for (Member *M : Members) {
    ThreadRecord Record = readMember(*M, Gone, Side);
    // An exited thread stays a member until its last span ends.
    if (M->IsRetired || !M->IsNewThread) {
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

static std::vector<MisuseRecord>
nameMisuses(const SideTotals &Side, const std::vector<Member *> &Members) {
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
      forEachOpenScope(*Members[I], [&](const Frame &F, const Node &N) {
        if ((F.Tag.get() & ~Token(Frame::AllFlags)) == Misused.Id)
          Identify(N.Name, Members[I]->Track);
      });
    if (const Names::Entry &Label = Names::entry(Phase); Phase)
      Named.push_back({Kind, std::string(Label.Name), std::string(Label.Group),
                       Misused.Thread});
  }
  return Named;
}

/// Fills in all of \p P that needs the lock, with NameIds for phases.
void Session::readAll(Profile &P, SideTotals &Side) {
  P.Threads = readThreads(Side);
  P.MisusedPhases = nameMisuses(Side, Members);
  if (Config.Timeline)
    P.Trace = Events.read(Side.OpenEvents, Config.Time, Side.Counters);
  // After the threads, so that no thread's time can exceed it.
  Ticks Elapsed = elapsedTicks();
  P.ElapsedNs = Config.Time.toNs(ElapsedBase.shown(Elapsed, Config.window()));
  if (Figure Ns = isReproducible() ? Figure() : processCpuNs())
    P.ProcessCpuNs = ProcessCpuBase.shown(*Ns, Config.window());
  if (isSampled())
    P.Samples = NumSamples.shown(Config.window());

  Side.EndNs = std::max(Side.EndNs, Config.Time.toNs(Elapsed));
  if (Config.wants(Metric::Series))
    P.SeriesIntervalNs = Series::sliceNsAt(saturatingSub(Side.EndNs, 1));
  Config.Levels.forEach([&](NameId Id, const Level &Gauge) {
    const bool IsSuspended = Config.window().Suspended;
    if (IsSuspended && !Gauge.AtSuspension)
      return;
    GaugeValue &Out = Names::addLabelled(P.Gauges, Id);
    Out.Last = IsSuspended ? *Gauge.AtSuspension : Gauge.Last.load();
    Out.Peak = std::max<uint64_t>(Gauge.Peak, Out.Last);
    if (!P.SeriesIntervalNs)
      return;
    if (!IsSuspended)
      Side.Levels[Id].cover(Series::Maximum, Gauge.SinceNs, Side.EndNs,
                            Out.Last);
    Out.Series = Side.Levels[Id].read(Series::Maximum, Side.EndNs);
  });

  // A thread holds a part of these sums for nanoseconds, unless it has been
  // preempted or stopped.
  using std::chrono::milliseconds;
  Lock.noteProgress();
  SubjectSum Subjects;
  P.Origin.Partial |= !Config.Subjects.read(Subjects, milliseconds(200));
  Subjects.writeTo(P);
  Lock.noteProgress();
  bool HasRepeats = Config.Repeats.read(Side.Units.repeats(), milliseconds(2));
  Side.Units.writeTo(P);
  // Nothing tells what the part that could not be read holds.
  if (!HasRepeats) {
    P.RepeatsAreLowerBounds = true;
    P.MaxUnlistedRepeats.reset();
  }

  P.SourceFile = SourceFile;
  for (const auto &[Label, Text] : Notes)
    P.Notes.push_back({Label, Text});
}

void Session::changeWindow(Window To) {
  WindowChange C{Config.window(), To};
  // A series has no room for a Baseline in each slice. So the session subtracts
  // the threads' series as a window opens, and adds them as it closes.
  auto AddSeries = [&](int64_t Sign) {
    if (!Config.wants(Metric::Series))
      return;
    for (Member *M : Members)
      tryAllocating([&] { ThreadReader(*M).readSeries(ExitedSide, Sign); });
  };
  if (!C.isReset())
    AddSeries(1);

  // Elapsed time encloses that of the threads: it starts first and stops last.
  if (!To.Suspended)
    ElapsedBase.change(elapsedTicks(), C);
  for (Member *M : Members) {
    Lock.noteProgress();
    ThreadReader(*M).change(C);
  }
  if (To.Suspended)
    ElapsedBase.change(elapsedTicks(), C);
  if (!isReproducible())
    ProcessCpuBase.change(processCpuNs().value_or(0), C);
  NumSamples.change(C);
  Config.Current = To;

  AddSeries(-1);
  uint64_t NowNs = Config.Time.toNs(elapsedTicks());
  Config.Levels.forEach([&](NameId Id, Level &Gauge) {
    if (Config.wants(Metric::Series) && !C.isReset() && !C.From.Suspended)
      tryAllocating([&] {
        ExitedSide.Levels[Id].cover(Series::Maximum, Gauge.SinceNs, NowNs,
                                    Gauge.Last);
      });
    Gauge.change(C, NowNs);
  });
}

//===----------------------------------------------------------------------===//
// Putting the profile together
//===----------------------------------------------------------------------===//

/// Returns the record of the scopes that found no memory for a recorder.
static ThreadRecord lostScopes(uint64_t Count) {
  ThreadRecord Lost;
  Lost.Name = OverflowName;
  Lost.Tree.push_back({zeroFigures(), TreeNode::NoParent, Names::Overflow});
  Lost.Tree.back().Count = Count;
  return Lost;
}

/// Replaces every NameId in \p P with the index of a phase, which it adds, and
/// returns the id of each phase.
static std::vector<NameId> namePhases(Profile &P, const SideTotals &Side) {
  std::vector<PhaseIndex> Indices;
  std::vector<NameId> Ids;
  auto IndexOf = [&](NameId Id) {
    if (Id >= Indices.size())
      Indices.resize(Id + 1, NoPhase);
    if (Indices[Id] == NoPhase) {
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
    Ns = int64_t(Ns) < 0 ? 0 : std::min(Ns, TotalNs);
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

Figure Session::estimateOverhead(const Profile &P) {
  // Reading a host's clock to measure it might move it.
  if (!Config.Time.Precise ||
      Config.Time.Precise == Config.Options.HostClock.get())
    return std::nullopt;
  double NumScopes = 0;
  for (const PhaseTotals &Phase : P.Phases)
    NumScopes += double(Phase.Count.value_or(0));
  if (NumScopes > 0 && ScopeCostNs == 0)
    ScopeCostNs = measureScopeNs(Config);
  return uint64_t(std::min(NumScopes * ScopeCostNs, double(P.TotalNs)));
}

Profile Session::snapshot() {
  Profile P;
  const Clock *Source = Config.Time.Precise;
  P.Origin.Clocks = {clockName()};
  P.Origin.Modes = {ModeNames[isSampled()]};
  P.Origin.Metrics = Config.Options.Metrics;
  if (usesMemoryHook())
    P.Origin.MemorySources = {source::HookMemory};
  else if (Source && Config.wants(Metric::Memory))
    P.Origin.MemorySources = {source::FaultedMemory};

  std::optional<SideTotals> SideRead;
  if (!withLock([&] { readAll(P, SideRead.emplace(ExitedSide)); })) {
    P.Origin.Partial = true;
    return P;
  }
  SideTotals &Side = *SideRead;
  if (uint64_t Count = DroppedScopes)
    P.Threads.push_back(lostScopes(Count));
  P.Misuse = Side.Misuse;
  if (Config.DropsPreempted)
    P.PreemptedNs = Side.PreemptedNs;
  for (auto [Id, Value] : Side.Counters)
    Names::addLabelled(P.Counters, Id).Value = Value;

  std::vector<NameId> Ids = namePhases(P, Side);
  for (ThreadRecord &Thread : P.Threads)
    deriveInclusive(Thread.Tree);
  deriveFromThreads(P, /*GoesByCpu=*/false);
  // The tree's total counts folded time as the "(deeper)" leaves have it, which
  // is rounded otherwise. This one is exactly the sum of the rows.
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
    if (P.SeriesIntervalNs) {
      Phase.SeriesNs = Side.SelfSeries[Ids[I]].read(Series::Add, Side.EndNs);
      fitSeries(Phase.SeriesNs, Phase.SelfNs.value_or(0));
    }
  }
  for (unsigned Meter = 0; Meter != NumMeters; ++Meter)
    if (Side.Unreliable[Meter])
      eraseFigure(P, figureOfMeter(Meter));

  if (!Source) {
    P.Threads.clear();
    P.ElapsedNs = P.TotalNs;
  }
  eraseIdle(P);
  canonicalize(P);
  P.OverheadNs = estimateOverhead(P);
  return P;
}
