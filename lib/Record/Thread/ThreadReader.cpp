//===- ThreadReader.cpp - Reading a recorder from another thread ----------===//

#include "Record/Thread/ThreadReader.h"
#include "Profile/Builder.h"

using namespace phasetime;
using namespace phasetime::detail;

Figures detail::zeroFigures() {
  Figures F;
  F.Count = F.RecursiveCount = F.MaxDepth = 0;
  F.SelfNs = F.InclusiveNs = F.SuspendedNs = 0;
  return F;
}

ThreadReader::ThreadReader(ThreadRecorder &Recorder)
    : R(Recorder), Time(R.Config.Time), In(R.Config.window()), Now(Time.read()),
      Last(R.Last), Running(R.Top.acquire()->Running.acquire()),
      RunningTicks(Running->Time.Total.acquire()) {
  if (Running->IsSpare)
    Leaf = R.Leaf.acquire();
  if (Leaf) {
    Leaf = Running->IsSuspension ? Leaf->Twin : Leaf;
    LeafTicks = Leaf->Time.Total.acquire();
  }
  // An event stores Last first, so if that is unchanged, so was the rest.
  if (R.Last != Last)
    Running = Leaf = nullptr;
  Now = std::max(Now, Last);
}

template <typename Fn> void ThreadReader::forEachFrame(Fn Visit) const {
  for (const Frame *F = R.Top.acquire(); F->Tag.get() != Frame::BottomTag; --F)
    if (const Node *N = F->Running.acquire();
        N->Name && !F->is(Frame::Transparent))
      Visit(*F, *N);
}

template <typename Fn> void ThreadReader::forEachSpan(Fn Visit) const {
  for (SpanSlot *Slot = R.NewestSpan.acquire(); Slot; Slot = Slot->Older)
    if (Slot->Target->Name)
      Visit(*Slot);
}

/// Returns whether \p Slot stands for its span, as one of a folded span's does.
static bool isOpenSpan(const SpanSlot &Slot) {
  return Slot.Time.isRunning() && !Slot.IsLender &&
         Slot.Target->Name != Names::Deeper;
}

WindowState *ThreadReader::state() const {
  return R.StateGeneration.acquire() == In.Generation ? R.State.get() : nullptr;
}

//===----------------------------------------------------------------------===//
// Readings, which rise whatever the window
//===----------------------------------------------------------------------===//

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

uint64_t ThreadReader::inclusiveOf(const PhaseRow &Row) const {
  return Row.Inclusive.read([&] {
    return std::max(Now, R.Last.load()) + R.Skew.get() - R.Lost.get();
  });
}

uint64_t ThreadReader::timeOf(const SpanSlot &Slot) const {
  return Slot.Time.read(
      [&] { return std::max(Time.read(), Slot.Start.get()); });
}

/// Returns whether \p N is the node that its row's inclusive time is read with.
static bool ownsRow(const Node &N) {
  return N.IsSpare && !N.IsReentry && !N.IsSuspension;
}

void ThreadReader::change(WindowChange C) const {
  // The thread may have read the clock for its next event, and been preempted.
  // Merely counting the time since Last as the running node's would then be
  // wrong for good, so that time is taken from the thread instead.
  Ticks Expected = Last;
  Ticks Taken = R.Last.compare_exchange_strong(Expected, Now) ? Now - Last : 0;
  for (uint32_t I = 0, Size = R.Tree.size(); I != Size; ++I) {
    Node &N = R.Tree[I];
    N.Time.Base.change(N.Time.Total.get(), C, isRunning(N) ? Taken : 0);
    N.Count.change(C);
    for (unsigned Meter = 0; N.Extras && Meter != NumMeters; ++Meter)
      N.Extras->Used[Meter].Base.change(usedBy(N, Meter), C);
    if (ownsRow(N))
      N.Row->Inclusive.Base.change(inclusiveOf(*N.Row), C);
    // This races with the thread only over which side of the reset a
    // simultaneous entry falls on.
    if (C.From.Generation != C.To.Generation)
      N.MaxDepth.set(0);
  }
  forEachSpan([&](SpanSlot &Slot) {
    Slot.Time.Base.change(timeOf(Slot), C);
    Slot.Count.change(C);
  });
  R.Counters.forEach([&](uint64_t, Sum &Total) { Total.change(C); });
  R.Preempted.change(C);
  for (Sum &Total : R.Misuses)
    Total.change(C);
}

//===----------------------------------------------------------------------===//
// Trees
//===----------------------------------------------------------------------===//

TreeNode ThreadReader::readNode(const Node &N, bool UseMemoryHook) const {
  TreeNode Out;
  Out.Phase = N.Name;
  Out.Recursive = N.IsReentry;
  Out.Count = N.Count.shown(In);
  Out.RecursiveCount = N.IsReentry ? *Out.Count : 0;
  Out.SelfNs = Time.toNs(N.Time.Base.shown(timeOf(N), In));
  Out.SuspendedNs = Out.InclusiveNs = 0;
  if (ownsRow(N))
    Out.InclusiveNs =
        Time.toNs(N.Row->Inclusive.Base.shown(inclusiveOf(*N.Row), In));
  // A reset clears the depth, even of a re-entry that goes on running.
  bool Recursed = N.IsReentry && (*Out.Count || *Out.SelfNs);
  Out.MaxDepth = std::max(N.MaxDepth.get(), Recursed ? 2U : 1U);

  for (unsigned Meter = 0; N.Extras && Meter != NumMeters; ++Meter)
    if (Meter == AllocatedBytes ? UseMemoryHook : R.Used.has(Meter))
      Out.*MeterFigures[Meter] =
          N.Extras->Used[Meter].Base.shown(usedBy(N, Meter), In);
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
  UnitState::ReadGuard Guard;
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
    if (isOpenSpan(Slot))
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

//===----------------------------------------------------------------------===//
// The rest
//===----------------------------------------------------------------------===//

void ThreadReader::readSide(SideTotals &Side, const std::string &Name) const {
  R.Counters.forEach([&](NameId Id, const Sum &Total) {
    Side.Counters[Id] += Total.shown(In);
  });
  for (size_t I = 0; I != std::size(MisuseFields); ++I)
    Side.Misuse.*MisuseFields[I].Member += R.Misuses[I].shown(In);
  Side.PreemptedNs += Time.toNs(R.Preempted.shown(In));
  for (unsigned Meter = 0; Meter != NumMeters; ++Meter)
    Side.Unreliable[Meter] |= R.Used.missedEvents(Meter);

  WindowState *State = state();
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

uint64_t ThreadReader::readSeries(SeriesTable &Self) const {
  Self.put(Series::Add, R.SelfSeries);
  for (uint32_t I = 0, Size = R.Tree.size(); I != Size; ++I) {
    const Node &N = R.Tree[I];
    Series *Into =
        ThreadRecorder::hasSeries(N) ? Self.findOrAdd(N.Name) : nullptr;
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
            isOpenSpan(Slot) ? Self.findOrAdd(Slot.Target->Name) : nullptr)
      Into->addInterval(Time.sinceOriginNs(Slot.Start.get()),
                        Time.sinceOriginNs(Time.read()));
  });
  return R.nsAt(Now);
}

void ThreadReader::readLevels(SeriesTable &Levels) const {
  if (const WindowState *State = state())
    Levels.put(Series::Maximum, State->Levels);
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
    Open.push_back(
        {End - Length, End, N.Name, R.Track,
         F.is(Frame::Resumed) ? Event::Continuation : Event::Activation});
  });
}

void ThreadReader::readOpenEvents(std::vector<Event> &Open) const {
  readOpenScopes(Open);
  forEachSpan([&](const SpanSlot &Slot) {
    if (Ticks Start = Slot.Start.get(); isOpenSpan(Slot))
      Open.push_back({Start, std::max(Start, Now), Slot.Target->Name,
                      Slot.Track, Event::Activation});
  });
}

NameId ThreadReader::phaseOf(Token T) const {
  NameId Phase = 0;
  forEachFrame([&](const Frame &F, const Node &N) {
    if (F.token() == T)
      Phase = N.Name;
  });
  return Phase;
}
