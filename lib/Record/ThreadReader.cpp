//===- ThreadReader.cpp - Reading a recorder from another thread ----------===//

#include "Record/ThreadReader.h"
#include "Profile/Fields.h"
#include "Record/Limits.h"

using namespace phasetime;
using namespace phasetime::detail;

uint64_t Baseline::shown(uint64_t Reading, Window In) const {
  return In.Suspended ? Value : saturatingSub(Reading, Value);
}

Figures detail::zeroFigures() {
  Figures F;
  F.Count = F.RecursiveCount = F.MaxDepth = 0;
  F.SelfNs = F.InclusiveNs = F.SuspendedNs = 0;
  return F;
}

uint64_t ThreadReader::reading(const Node &N, unsigned Which) const {
  if (Which == CountReading)
    return N.Count.get();
  if (Which == TimeReading)
    return N.Time.read([&] { return Recorder.Time.now(); });
  return N.Extras ? Recorder.Meters.read(N.Extras->Gauges, Which) : 0;
}

uint64_t ThreadReader::shown(const Node &N, unsigned Which) const {
  Baseline Base =
      N.Index < Baselines.size() ? Baselines[N.Index][Which] : Baseline();
  return Base.shown(reading(N, Which), Recorder.Config.window());
}

template <typename Fn> void ThreadReader::forEachBaseline(Fn Visit) {
  for (uint32_t I = 0; I != Baselines.size(); ++I)
    for (unsigned Which = 0; Which != NumReadings; ++Which)
      Visit(Baselines[I][Which], reading(Recorder.Tree[I], Which));
}

void ThreadReader::reset() {
  Window In = Recorder.Config.window();
  forEachBaseline([&](Baseline &B, uint64_t Reading) { B.reset(Reading, In); });
  // This races with the writer, but only over which side of the reset a
  // simultaneous entry falls on.
  for (uint32_t I = 0; I != Baselines.size(); ++I)
    Recorder.Tree[I].MaxDepth.set(0);
  UnitLog Dropped;
  std::lock_guard Guard(Recorder.Lock);
  std::swap(Recorder.Units, Dropped);
}

void ThreadReader::toggleSuspended() {
  forEachBaseline(
      [](Baseline &B, uint64_t Reading) { B.toggleSuspended(Reading); });
}

TreeNode ThreadReader::readNode(const Node &N, const TickScale &Scale,
                                bool UseMemoryHook) const {
  TreeNode Out;
  Out.Phase = N.name();
  Out.Recursive = N.kind() == Node::Reentry;
  Out.Count = shown(N, CountReading);
  Out.RecursiveCount = Out.Recursive ? *Out.Count : 0;
  Out.SelfNs = Scale.toNs(shown(N, TimeReading));
  Out.SuspendedNs = 0;
  // A reset clears the depth, even of a re-entry that goes on running.
  bool Recursed = Out.Recursive && (*Out.Count || *Out.SelfNs);
  Out.MaxDepth = std::max(N.MaxDepth.get(), Recursed ? 2U : 1U);
  if (!N.Extras)
    return Out;

  auto ReadGauge = [&](unsigned Gauge) {
    return Recorder.Meters.has(Gauge) ? Figure(shown(N, Gauge)) : std::nullopt;
  };
  Out.SelfCpuNs = ReadGauge(ThreadGauge::CpuNs);
  Out.SelfCycles = ReadGauge(ThreadGauge::Cycles);
  Out.SelfInstructions = ReadGauge(ThreadGauge::Instructions);
  Out.SelfMemoryBytes = UseMemoryHook ? shown(N, AllocatedBytes)
                                      : ReadGauge(ThreadGauge::FaultedBytes);
  return Out;
}

void ThreadReader::readOpenScopes(ThreadRecord &Record,
                                  const std::vector<uint32_t> &NodeMap,
                                  const TickScale &Scale) const {
  Recorder.Stack.forEach([&](const Frame &F) {
    // A node that is newer than the tree just read is left for next time.
    uint32_t Index = F.Running.acquire()->Index;
    if (!F.is(Frame::Transparent) && Index < NodeMap.size() &&
        Index != ThreadTree::Root)
      addInto(Record.Tree[NodeMap[Index]].OpenCount, 1);
  });

  std::vector<EventRing::Event> Open = openEvents();
  for (auto E = Open.rbegin(); E != Open.rend(); ++E)
    Record.OpenScopes.push_back({E->Phase, Scale.toNs(E->End - E->Start)});
}

std::vector<EventRing::Event> ThreadReader::openEvents() const {
  std::vector<EventRing::Event> Open;
  Ticks Now = Recorder.Time.now(), Start = Now;
  Recorder.Stack.forEach([&](const Frame &F) {
    NameId Phase = F.Running.acquire()->name();
    if (F.is(Frame::Transparent) || !Phase ||
        Open.size() == limits::ListedScopes)
      return;
    // Keep them nested, even if the thread has moved on meanwhile.
    Start = std::min(Start, F.Start.get());
    Open.push_back({Start, Now, Phase, 0});
  });
  return Open;
}

std::string ThreadReader::name() {
  std::lock_guard Guard(Recorder.Lock);
  return Recorder.Name;
}

ThreadRecord ThreadReader::read(SideTotals &Side, bool UseMemoryHook) {
  TickScale Scale(Recorder.Config.Time);
  ThreadRecord Record;
  Record.Id = Recorder.ThreadId;
  std::vector<uint32_t> NodeMap(Recorder.Tree.size(), TreeNode::NoParent);
  Record.Tree.reserve(NodeMap.size());
  for (uint32_t I = ThreadTree::Root + 1; I != NodeMap.size(); ++I) {
    const Node &N = Recorder.Tree[I];
    switch (N.kind()) {
    case Node::Entry:
    case Node::Reentry:
      NodeMap[I] = Record.Tree.size();
      Record.Tree.push_back(readNode(N, Scale, UseMemoryHook));
      Record.Tree.back().Parent = NodeMap[N.parent()];
      break;
    case Node::Suspension:
      NodeMap[I] = NodeMap[N.parent()];
      Record.Tree[NodeMap[I]].SuspendedNs = Scale.toNs(shown(N, TimeReading));
      break;
    case Node::Counter:
      Side.Counters[N.name()] += shown(N, CountReading);
      break;
    case Node::Misuse:
      Side.Misuse.*MisuseFields[N.name()].Member += shown(N, CountReading);
      break;
    }
  }
  readOpenScopes(Record, NodeMap, Scale);

  uint32_t Generation = Recorder.Config.window().Generation;
  for (const LiveHistogram *H = Recorder.Latencies.first(); H; H = H->Next)
    Side.Latencies[H->Phase].add(H->read(Generation));

  std::lock_guard Guard(Recorder.Lock);
  Record.Name = Recorder.Name;
  if (const UnitState *Unit = Recorder.unit())
    Record.OpenUnit = Unit->name();
  Side.Units.add(Recorder.Units);
  return Record;
}
