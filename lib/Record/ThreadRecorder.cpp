//===- ThreadRecorder.cpp - Recording one thread --------------------------===//

#include "Record/ThreadRecorder.h"
#include "Profile/Fields.h"
#include "Record/Limits.h"

using namespace phasetime;
using namespace phasetime::detail;

/// Each thread numbers its scopes from a start of its own, so a token from one
/// thread matches nothing on another, and a fiber can take its tokens along.
static std::atomic<Token> NextFirstToken{Frame::TokenStep / 2};
static constexpr Token TokensPerThread = Token(1) << 40;

Token ThreadRecorder::nextFirstToken() { return NextFirstToken; }

ThreadRecorder::ThreadRecorder(const RecorderConfig &Config, std::string Name,
                               Figure ThreadId)
    : LastToken(NextFirstToken.fetch_add(ThreadId ? TokensPerThread : 0)),
      Time(Config.Time), Tree(/*NeedsExtras=*/!Config.Metrics.empty()),
      WantsLatency(Config.wants(Metric::Latency)), Config(Config),
      Filter(Config.Root), Name(std::move(Name)), ThreadId(ThreadId) {
  if (Config.Timeline)
    Events = std::make_unique<EventRing>(ThreadId ? 1 << 16 : 1);
  // The step clock's profiles must not depend on the machine.
  for (unsigned Gauge = 0; Gauge != AllocatedBytes; ++Gauge)
    if (std::string WhyNot; ThreadId && Config.Time.Precise &&
                            Config.wants(GaugeMetrics[Gauge]) &&
                            !Meters.open(Gauge, WhyNot))
      GaugeFailures[Gauge] = std::move(WhyNot);

  if (Config.Time.Sampled)
    BestPath = FastPath::Sampled;
  else if (Config.Time.Precise && !Meters.any() &&
           Config.Time.Precise == cpuCounterClock())
    BestPath = FastPath::Counter;
  FrameFlags = Frame::flagFor(BestPath);
  if (WantsLatency || Events)
    FrameFlags |= Frame::Observed;

  Stack.bottom().Running.set(&Tree[ThreadTree::Root]);
  running().Time.start(Time.last());
  if (Meters.any())
    Meters.handOver(nullptr, running().Extras->Gauges);
}

//===----------------------------------------------------------------------===//
// The steps of an event
//===----------------------------------------------------------------------===//

/// Reads the clock, and returns the node that was running until now.
Node &ThreadRecorder::advance(bool TakeStep) {
  Ticks Now = Time.read(TakeStep);
  if (Now < Time.last()) {
    Time.absorbStepBack(Now);
    countMisuse(&MisuseCounts::ClockSteps);
  } else {
    advanceTo(running(), Time.last(), Now);
  }
  return running();
}

/// Completes an event that began with advance() returning \p From.
void ThreadRecorder::handOver(Node &From) {
  Node &To = running();
  handOverTime(From, To, Time.last());
  if (Meters.any())
    Meters.handOver(&From.Extras->Gauges, To.Extras->Gauges);
  if (Stack.unit() == Unit.get())
    return;

  endStretch();
  UnitRef Other(Stack.unit());
  std::lock_guard Guard(Lock);
  std::swap(Unit, Other);
}

/// Gives the unit its time so far, and begins a new stretch.
void ThreadRecorder::endStretch() {
  Ticks Start = std::exchange(StretchStart, Time.precise());
  if (!Unit.get())
    return;
  StretchPhases.clear();
  for (Node *N = std::exchange(Charged, nullptr); N; N = N->NextCharged) {
    uint64_t Ns = Time.toNs(std::exchange(N->UnitTicks, 0));
    if (N->Index != ThreadTree::Root)
      tryAllocating([&] { StretchPhases.push_back({N->name(), Ns}); });
  }
  Unit.get()->addStretch(Time.toNs(saturatingSub(StretchStart, Start)),
                         StretchPhases);
}

/// Pushes an activation. The stack must have room.
void ThreadRecorder::push(Node &N, Token T) {
  T |= FrameFlags;
  if (N.kind() == Node::Reentry &&
      (N.name() < Reentries.size() ||
       tryAllocating([&] { Reentries.resize(N.name() + 1); }))) {
    T |= Frame::Reentered;
    noteReentry(N);
  }
  Stack.push(Stack.top(), N, T, Time.last());
}

/// Pushes the frame that \p Note describes, if there is room.
void ThreadRecorder::push(FrameNote Note, bool Counted) {
  if (!Stack.reserve() || !Stack.reserveNote())
    return Tree[ThreadTree::Overflow].Count.add(1);

  uint32_t Context = Note.From ? contextOf(*Note.From) : running().Context;
  if (Note.Phase && Filter.admits(Note.Phase, Context == ThreadTree::Root)) {
    Node &N = Tree.enter(Context, Note.Phase);
    N.Count.add(Counted);
    push(N, Note.Id);
  } else {
    Stack.push(Stack.top(), running(), Note.Id | Frame::Transparent,
               Time.last());
  }
  if (Stack.addNote(Stack.top(), std::move(Note)).Suspended)
    setSuspended(Stack.top(), true);
}

void ThreadRecorder::observe(const Frame &F, const FrameNote *Note,
                             Ending How) {
  Window In = Config.window();
  if (In.Suspended)
    return;
  Node &N = Tree.activationOf(F.node());
  if (Events)
    Events->push(N.name(), F.Start.get(), Time.last(),
                 Note ? Note->Detail : std::string_view());
  if (!WantsLatency || How == Ending::Parked)
    return;

  uint64_t Ns =
      Time.toNs(Time.last() - F.Start.get()) + (Note ? Note->EarlierNs : 0);
  tryAllocating([&] {
    LiveHistogram *&Latency = N.Extras->Latency;
    if (!Latency)
      Latency = &Latencies.of(N.name());
    Latency->add(Ns, In.Generation);
  });
}

void ThreadRecorder::pop(Ending How) {
  const Frame &F = Stack.top();
  if (F.is(Frame::Observed))
    observe(F, Stack.noteOf(F), How);
  if (F.is(Frame::Reentered))
    --Reentries[F.node().name()];
  if (F.is(Frame::Noted))
    Stack.popNote();
  Stack.pop(Stack.top());
}

void ThreadRecorder::popTo(const Frame &NewTop, bool Skipped) {
  if (Skipped && &Stack.top() != &NewTop)
    countMisuse(&MisuseCounts::SkippedScopes, &Stack.top() - &NewTop);
  while (&Stack.top() != &NewTop)
    pop(Ending::Finished);
}

//===----------------------------------------------------------------------===//
// Scopes
//===----------------------------------------------------------------------===//

Token ThreadRecorder::enter(NameId Phase) {
  uint32_t Context = running().Context;
  if (!Filter.admits(Phase, Context == ThreadTree::Root))
    return InactiveToken;
  if (!Stack.reserve()) {
    Tree[ThreadTree::Overflow].Count.add(1);
    return InactiveToken;
  }
  Node &N = Tree.enter(Context, Phase);
  N.Count.add(1);
  Token T = newToken();
  Node &From = advance(/*TakeStep=*/true);
  push(N, T);
  handOver(From);
  return T;
}

Token ThreadRecorder::enter(NameId Phase, const Handoff *Place,
                            UnitState *For) {
  FrameNote Note;
  Token T = Note.Id = newToken();
  Note.Phase = Phase;
  Note.Unit = UnitRef(For);
  if (Place)
    tryAllocating([&] { Note.From = *Place; });
  // On a worker, the step into handed-over work is charged to no phase. It must
  // be the same when the thread that handed it over runs it.
  Node &From = advance(/*TakeStep=*/!Place);
  push(std::move(Note), /*Counted=*/true);
  handOver(From);
  return mark() == T ? T : InactiveToken;
}

bool ThreadRecorder::leave(Token T) {
  Frame *F = Stack.find(T);
  if (!F)
    return false;
  Node &From = advance(/*TakeStep=*/true);
  popTo(*F, /*Skipped=*/true);
  pop(Ending::Finished);
  handOver(From);
  return true;
}

bool ThreadRecorder::switchTo(Token T, NameId Phase) {
  Frame *F = Stack.find(T);
  if (!F)
    return false;
  Node &From = advance(/*TakeStep=*/true);
  popTo(*F, /*Skipped=*/true);

  FrameNote Next;
  Next.Id = T;
  Next.Phase = Phase;
  if (FrameNote *Note = Stack.noteOf(*F)) {
    Next.Unit = std::move(Note->Unit);
    Next.From = std::move(Note->From);
  }
  pop(Ending::Finished);
  uint32_t Context = running().Context;
  if (Next.Unit.get() || Next.From ||
      !Filter.admits(Phase, Context == ThreadTree::Root)) {
    push(std::move(Next), /*Counted=*/true);
  } else {
    Node &N = Tree.enter(Context, Phase);
    N.Count.add(1);
    push(N, T);
  }
  handOver(From);
  return true;
}

bool ThreadRecorder::unwind(Token Mark) {
  const Frame *Marked = Mark ? Stack.find(Mark) : &Stack.bottom();
  if (!Marked)
    return false;
  if (Marked == &Stack.top())
    return true;
  Node &From = advance(/*TakeStep=*/true);
  popTo(*Marked, /*Skipped=*/false);
  handOver(From);
  return true;
}

void ThreadRecorder::leaveAll() {
  Node &From = advance(/*TakeStep=*/false);
  popTo(Stack.bottom(), /*Skipped=*/true);
  handOver(From);
}

static bool canSuspend(const Node &N) {
  return N.Index != ThreadTree::Root && N.kind() != Node::Suspension;
}

void ThreadRecorder::setSuspended(Frame &F, bool Suspended) {
  Node *N = F.is(Frame::Transparent) ? &(&F)[-1].node()
                                     : &Tree.activationOf(F.node());
  if (Suspended && canSuspend(*N))
    N = Tree.findOrAdd(N->Index, Node::Suspension, N->name());
  if (!N)
    return;
  F.Running.publish(N);
  for (Frame *Next = &F + 1;
       Next <= &Stack.top() && Next->is(Frame::Transparent); ++Next)
    Next->Running.publish(N);
}

bool ThreadRecorder::setSuspended(Token T, bool Suspended) {
  Frame *F = Stack.find(T);
  if (!F)
    return false;
  Node &From = advance(/*TakeStep=*/false);
  setSuspended(*F, Suspended);
  handOver(From);
  return true;
}

Token ThreadRecorder::suspendInnermost() {
  if (!canSuspend(running()))
    return InactiveToken;
  setSuspended(mark(), true);
  return mark();
}

void ThreadRecorder::setDetail(Token T, std::string_view Text) {
  Frame *F = Stack.find(T);
  if (!F || !Stack.reserveNote())
    return;
  FrameNote *Note = Stack.noteOf(*F);
  if (!Note) {
    Note = &Stack.addNote(*F, FrameNote());
    Note->Phase = F->node().name();
  }
  tryAllocating([&] { Note->Detail = Text.substr(0, limits::DetailLength); });
}

unsigned ThreadRecorder::depth(NameId Phase) const {
  return Tree.isOnPath(running().Context, Phase) +
         (Phase < Reentries.size() ? Reentries[Phase] : 0);
}

//===----------------------------------------------------------------------===//
// Units and counts
//===----------------------------------------------------------------------===//

void ThreadRecorder::settle(const UnitState &Wanted) {
  if (&Wanted != Unit.get())
    return;
  advance(/*TakeStep=*/false);
  endStretch();
}

void ThreadRecorder::logUnit(UnitState &Finished, Outcome Result) {
  if (Config.window().Suspended)
    return;
  std::lock_guard Guard(Lock);
  if (!tryAllocating([&] { Units.add(Finished, Result); }))
    Tree[ThreadTree::Overflow].Count.add(1);
}

void ThreadRecorder::addToCounter(NameId Counter, uint64_t Amount) {
  if (Node *N = Tree.findOrAdd(ThreadTree::Root, Node::Counter, Counter))
    N->Count.add(Amount);
  else
    Tree[ThreadTree::Overflow].Count.add(1);
}

void ThreadRecorder::countMisuse(uint64_t MisuseCounts::*Kind, uint64_t Times) {
  NameId Field = 0;
  while (MisuseFields[Field].Member != Kind)
    ++Field;
  if (Node *N = Tree.findOrAdd(ThreadTree::Root, Node::Misuse, Field))
    N->Count.add(Times);
}

void ThreadRecorder::countUnmatched(Token T) {
  bool IsEarlier =
      T == UntimedToken || (Frame::isToken(T) && T < Config.FirstToken);
  countMisuse(IsEarlier ? &MisuseCounts::UntimedScopes
                        : &MisuseCounts::StrayLeaves);
}

void ThreadRecorder::noteAllocation(size_t Bytes) {
  if (NodeExtras *Extras = innermost().Extras)
    Extras->Gauges[AllocatedBytes].add(Bytes);
}

void ThreadRecorder::setName(std::string New) {
  std::lock_guard Guard(Lock);
  Name.swap(New);
}
