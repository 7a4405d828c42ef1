//===- ThreadRecorder.cpp - Recording one thread --------------------------===//

#include "Record/Thread/ShortPath.h"

using namespace phasetime;
using namespace phasetime::detail;

/// Each thread numbers its scopes from a start of its own, so a token from one
/// thread matches nothing on another, and a fiber can take its tokens along.
static std::atomic<Token> NextFirstToken{Frame::TokenStep};
static constexpr Token TokensPerThread = Token(1) << 41;

Token ThreadRecorder::nextFirstToken() { return NextFirstToken; }

ThreadRecorder::ThreadRecorder(RecorderConfig &Config, std::string_view Name)
    : LastToken(NextFirstToken.fetch_add(TokensPerThread)),
      Last(Config.Time.read()), SampledTime(Config.Time.Sampled),
      Tree(Config.TreeNodes, /*NeedsExtras=*/!Config.Metrics.empty()),
      Config(Config), Present(Last),
      WantsLatency(Config.wants(Metric::Latency)),
      WantsSeries(Config.wants(Metric::Series)), HasRoot(!Config.Root.empty()),
      Track(++Config.NumTracks) {
  constexpr size_t FirstStackSize = 16;
  Bottom = Stacks.emplace_back(new Frame[FirstStackSize]).get();
  Limit = Bottom + FirstStackSize - 1;
  Bottom->Tag.set(Frame::BottomTag);
  Bottom->Running.set(&Tree.root());
  Top.set(Bottom);

  if (Config.Timeline)
    Events = std::make_unique<EventRing>();
  // The step clock's profiles must not depend on the machine.
  for (unsigned Meter = 0; Meter != AllocatedBytes; ++Meter)
    if (Config.Time.Precise && Config.wants(MeterMetrics[Meter]))
      Used.open(Meter);
  HasExtras = Events || Used.any();
  IsObserved = Events || WantsLatency;
  if (!HasExtras && !IsObserved && (Config.Time.IsCounter || SampledTime))
    UsualLane = SampledTime ? Frame::Sampled : PlainLane;
  if (Config.System) {
    Watch.emplace(*Config.System, Config.Time);
    LongInterval = Config.Time.toTicks(OffCpuWatch::LongIntervalNs);
  }
  if (WantsSeries)
    beginSlice(Present);
  setName(Name);
}

ThreadRecorder::~ThreadRecorder() {
  while (FreeNotes)
    delete std::exchange(FreeNotes, FreeNotes->NextFree);
  for (SpanSlot *Slot = NewestSpan.get(); Slot;)
    delete std::exchange(Slot, Slot->Older);
}

void ThreadRecorder::setName(std::string_view New) {
  for (size_t I = 0; I != limits::ThreadNameLength; ++I)
    Name[I].set(I < New.size() ? New[I] : 0);
}

std::string ThreadRecorder::name() const {
  std::string Text;
  for (const auto &Slot : Name) {
    char C = Slot.get();
    if (!C)
      break;
    Text += C;
  }
  return Text;
}

void ThreadRecorder::setEpoch(uint32_t Current) {
  SeenEpoch = Current;
  GroupsMayBeOff = Config.Groups.mayBeOff();
  chooseLane();
}

void ThreadRecorder::chooseLane() {
  PlainEpoch = NoEpoch;
  CurrentLane = Unit.get() ? UsualLane | Frame::ForUnit : UsualLane;
  if (CurrentLane == PlainLane)
    PlainEpoch = SeenEpoch;
}

PHASETIME_NOINLINE bool ThreadRecorder::askWhetherOn(const Phase &P) {
  if (Names::verdictOn(P) == ~SeenEpoch)
    return false;
  bool IsOn = Config.Groups.isOn(Names::entry(Names::idOf(P)).Group);
  Names::setVerdict(P, IsOn ? SeenEpoch : ~SeenEpoch);
  return IsOn;
}

PHASETIME_NOINLINE bool ThreadRecorder::growStack() {
  size_t Size = Limit - Bottom + 1;
  if (Size >= limits::OpenScopes || !allocating([&] {
        Stacks.push_back(std::make_unique<Frame[]>(Size * 2));
      })) {
    Tree.overflow().Count.add(1);
    return false;
  }
  Frame *New = Stacks.back().get();
  for (size_t I = 0; I != Size; ++I) {
    New[I].Tag.set(Bottom[I].Tag.get());
    New[I].Running.set(Bottom[I].Running.get());
    New[I].Start.set(Bottom[I].Start.get());
    New[I].Note = Bottom[I].Note;
    New[I].LostBefore = Bottom[I].LostBefore;
    New[I].OuterReentries = Bottom[I].OuterReentries;
  }
  Bottom = New;
  Limit = New + Size * 2 - 1;
  Top.publish(New + Size - 1);
  return true;
}

//===----------------------------------------------------------------------===//
// Charging time
//===----------------------------------------------------------------------===//

PHASETIME_NOINLINE void ThreadRecorder::advanceInGeneral(bool TakeStep) {
  Node &Running = running();
  Ticks Now = Config.Time.Precise ? Config.Time.read()
                                  : Present + (TakeStep ? TimeSource::Step : 0);
  Ticks Gained = Now - Last.load(std::memory_order_relaxed);
  Ticks LostBefore = Lost.get();
  if (!charge(Running, Now))
    Gained = chargeUnusually(Running, Now);
  Ticks Earlier = Present;
  Present += Lost.get() - LostBefore;
  if (Unit.get())
    chargeUnit(Running, Now);
  Present = Now;
  if (PHASETIME_UNLIKELY(HasExtras || Running.IsSpare))
    chargeExtras(Running, Gained, Earlier);
}

/// Returns how much of the \p Interval that ends at \p Now no node may gain.
Ticks ThreadRecorder::takePreempted(Ticks Now, Ticks Interval) {
  if (SampledTime)
    preciseOwnTime();
  else if (Watch && Interval >= LongInterval)
    Owed = Watch->check(Now, Interval);
  Ticks Taken = std::min(Owed, Interval);
  Owed -= Taken;
  Lost.add(Taken);
  if (&top() != Bottom)
    Preempted.add(Taken);
  return Taken;
}

/// In sampled mode, returns the precise time less all preemption so far.
Ticks ThreadRecorder::preciseOwnTime() {
  Ticks Now = Config.Time.readPrecise();
  if (Watch && Now - Watch->checkedAt() >= LongInterval)
    Owed += Watch->check(Now, Now - Watch->checkedAt());
  return Now - Lost.get() - Owed;
}

void ThreadRecorder::settle() {
  if (Watch && Config.Time.read() - Last >= LongInterval)
    advance(/*TakeStep=*/false);
}

uint64_t ThreadRecorder::ownNs() {
  if (SampledTime)
    return Config.Time.sinceOriginNs(preciseOwnTime());
  Ticks Now = Config.Time.read();
  if (Watch && Now - Last >= LongInterval) {
    advance(/*TakeStep=*/false);
    Now = Present;
  }
  return nsAt(std::max(Now, Last.load()) - Lost.get());
}

/// Does what charge() would not, and returns what \p Running gained. It may
/// replace \p Now with a later reading.
Ticks ThreadRecorder::chargeUnusually(Node &Running, Ticks &Now) {
  Ticks Before = Last;
  // A change of the window may have moved Last on since the clock was read.
  if (Now < Before)
    Now = Config.Time.read();
  if (Now >= Before) {
    Last = Now;
    Before += takePreempted(Now, Now - Before);
    Running.Time.add(Now - Before);
    if (Now >= SliceEnd)
      fillSeries(Running, Before, Now);
    return Now - Before;
  }

  Last = Now;
  // The interval counts as zero, and earlier readings move back with the clock.
  Ticks Step = Before - Now;
  Skew.add(Step);
  for (Frame *F = &top(); F != Bottom; --F)
    F->Start.set(F->Start.get() - Step);
  Present -= Step;
  if (WantsSeries)
    SliceEnd -= Step;
  countMisuse(Misuse::ClockStep);
  return 0;
}

/// \p Earlier is what Present was.
void ThreadRecorder::chargeExtras(Node &Running, Ticks Gained, Ticks Earlier) {
  Node *Deeper = leaf();
  if (Deeper && Running.IsSuspension)
    Deeper = Deeper->Twin;
  if (Deeper)
    Deeper->Time.add(Gained);
  if (Used.any())
    Used.charge(Running.Extras->Used, Deeper ? &Deeper->Extras->Used : nullptr);
  if (Events && Running.IsSuspension && Present != Earlier)
    observe({Earlier + Skew.get(), Present + Skew.get(), Running.Name, Track,
             Event::Suspension},
            NoLatency, {}, Unit.get());
}

//===----------------------------------------------------------------------===//
// Opening and closing frames
//===----------------------------------------------------------------------===//

PHASETIME_NOINLINE static FrameNote *allocateNote() {
  FrameNote *Note = nullptr;
  allocating([&] { Note = new FrameNote; });
  return Note;
}

/// Returns a note with no unit, handoff or detail; null if memory ran out.
PHASETIME_ALWAYS_INLINE FrameNote *ThreadRecorder::newNote() {
  FrameNote *Note = FreeNotes;
  if (PHASETIME_UNLIKELY(!Note))
    return allocateNote();
  FreeNotes = Note->NextFree;
  --NumFreeNotes;
  return Note;
}

FrameNote *ThreadRecorder::noteOf(Frame &F) {
  if (F.is(Frame::Noted))
    return F.Note;
  F.Note = newNote();
  if (F.Note) {
    F.Note->Phase = F.is(Frame::Transparent) ? 0 : F.node().Name;
    F.Tag.set(F.Tag.get() | Frame::Noted);
  }
  return F.Note;
}

PHASETIME_NOINLINE static void deleteNote(FrameNote *Note) {
  LibraryCall Call;
  delete Note;
}

void ThreadRecorder::recycle(FrameNote *Note) {
  constexpr unsigned MaxFreeNotes = 64;
  if (UnitState *For = std::exchange(Note->Unit, nullptr))
    For->release();
  if (PHASETIME_UNLIKELY(NumFreeNotes >= MaxFreeNotes))
    return deleteNote(Note);
  Note->IsHandedOver = false;
  Note->EarlierNs = 0;
  Note->Detail.clear();
  Note->NextFree = FreeNotes;
  FreeNotes = Note;
  ++NumFreeNotes;
}

/// Pushes a frame at Present, which is transparent if \p Phase is 0 or is
/// filtered out. The stack must have room. \p Note may be null.
void ThreadRecorder::open(NameId Phase, Token Tag, FrameNote *Note,
                          bool Counted) {
  Frame &Below = top();
  bool IsHandedOver = Note && Note->IsHandedOver;
  if (Phase && !isOn(Phase))
    Tag |= Frame::Hidden;
  if (Note) {
    Tag |= Frame::Noted;
    Note->Phase = Phase;
    Note->OuterUnit = Unit.get();
    (&Below)[1].Note = Note;
  }

  if (!Phase || Tag & Frame::Hidden ||
      !(IsHandedOver ? !HasRoot || isUnderRoot(*Note, Phase)
                     : isUnderRoot(Below.node(), Phase)))
    pushFrame(Below, Below.node(), Tag | Frame::Transparent, Present);
  else
    activate(place(IsHandedOver ? takeOver(*Note) : Below.node(), Phase),
             IsHandedOver ? Tag | Frame::HandedOver : Tag, Counted);

  if (!Note || !Note->Unit || Note->Unit == Note->OuterUnit)
    return;
  if (!(Tag & Frame::Hidden))
    return setUnit(Note->Unit);
  Note->Unit->hide();
  Note->Unit->startStopwatch();
}

/// Pops the innermost frame at Present, and returns its note, or null.
FrameNote *ThreadRecorder::close(Ending How) {
  Frame &F = top();
  Token Tag = F.Tag.get();
  FrameNote *Note = Tag & Frame::Noted ? F.Note : nullptr;
  Node &Running = F.node();
  if (PHASETIME_LIKELY(!(Tag & Frame::Transparent))) {
    if (IsObserved)
      observe(F, How);
    if (PHASETIME_UNLIKELY(Running.IsSpare) && !Running.IsReentry)
      Running.activation().Row->Inclusive.setRunning(false, ownTime());
  }
  if (Note && Note->Unit && Note->Unit != Note->OuterUnit) {
    if (Tag & Frame::Hidden)
      Note->Unit->stopStopwatch();
    else
      setUnit(Note->OuterUnit);
  }
  pop(F, Tag & Frame::Reentered);
  if (Tag & Frame::HandedOver)
    handBack(*Note);
  return Note;
}

void ThreadRecorder::closeDownTo(const Frame &NewTop, Ending How) {
  for (Frame *F = &top(); F != &NewTop; --F) {
    if (How == Ending::Skipped)
      countMisuse(Misuse::SkippedScope, F->token(),
                  F->is(Frame::Transparent) ? 0 : F->node().Name);
    if (FrameNote *Note = close(How))
      recycle(Note);
  }
}

//===----------------------------------------------------------------------===//
// Scopes
//===----------------------------------------------------------------------===//

Token ThreadRecorder::enter(Node &To) {
  Token T = newToken();
  advance(/*TakeStep=*/true);
  activate(To, T, /*Counted=*/true);
  return T;
}

Token ThreadRecorder::enter(const Phase &P) {
  NameId Id = Names::idOf(P);
  if (!isOn(P) || !isUnderRoot(running(), Id) || !reserveFrame())
    return InactiveToken;
  return enter(place(running(), Id));
}

/// It may free the path that the note had.
PHASETIME_NOINLINE static void setHandoff(FrameNote &Note,
                                          const HandoffPath &From) {
  LibraryCall Call;
  Note.From = From;
}

PHASETIME_FLATTEN Token ThreadRecorder::enter(const Phase &P,
                                              const HandoffPath *From,
                                              UnitState *For) {
  NameId Id = Names::idOf(P);
  if (!reserveFrame())
    return InactiveToken;
  FrameNote *Note = newNote();
  if (!Note) {
    Tree.overflow().Count.add(1);
    return InactiveToken;
  }
  if (For) {
    For->retain();
    Note->Unit = For;
  }
  Note->IsHandedOver = From;
  if (From && Note->From != *From)
    setHandoff(*Note, *From);

  Token T = newToken();
  // On a worker, the step into handed-over work is charged to no phase. It must
  // be the same when the thread that handed it over runs it.
  advance(/*TakeStep=*/!From && isOn(Id));
  open(Id, T, Note, /*Counted=*/true);
  return T;
}

PHASETIME_FLATTEN bool ThreadRecorder::leaveInnermost() {
  advance(/*TakeStep=*/!top().is(Frame::Hidden));
  if (FrameNote *Note = close(Ending::Finished))
    recycle(Note);
  return true;
}

bool ThreadRecorder::leave(Token T) {
  Frame *F = findFrame(T);
  if (!F)
    return false;
  advance(/*TakeStep=*/!F->is(Frame::Hidden));
  closeDownTo(*F, Ending::Skipped);
  closeDownTo(F[-1], Ending::Finished);
  return true;
}

bool ThreadRecorder::switchTo(Token T, const Phase &P) {
  Frame *F = findFrame(T);
  if (!F)
    return false;
  advance(/*TakeStep=*/isOn(P) || !F->is(Frame::Hidden));
  closeDownTo(*F, Ending::Skipped);
  FrameNote *Note = close(Ending::Finished);
  if (Note) {
    Note->EarlierNs = 0;
    Note->Detail.clear();
  }
  open(Names::idOf(P), T, Note, /*Counted=*/true);
  return true;
}

bool ThreadRecorder::unwind(Token Mark) {
  const Frame *Marked = Mark ? findFrame(Mark) : Bottom;
  if (Marked && Marked != &top()) {
    const Frame *Shown = &top();
    while (Shown != Marked && Shown->is(Frame::Hidden))
      --Shown;
    advance(/*TakeStep=*/Shown != Marked);
    closeDownTo(*Marked, Ending::Finished);
  }
  return Marked;
}

void ThreadRecorder::retire() {
  advance(/*TakeStep=*/false);
  closeDownTo(*Bottom, Ending::Skipped);
  IsRetired = true;
}

void ThreadRecorder::setSuspended(Frame &F, bool Suspended) {
  Node *N =
      F.is(Frame::Transparent) ? &(&F)[-1].node() : &F.node().activation();
  if (Suspended && N->Name && !N->IsSuspension)
    N = Tree.twinOf(*N);
  if (!N)
    return;
  F.Running.publish(N);
  // The transparent frames above it run the same node.
  for (Frame *Up = &F + 1; Up <= &top() && Up->is(Frame::Transparent); ++Up)
    Up->Running.publish(N);
}

bool ThreadRecorder::setSuspended(Token T, bool Suspended) {
  Frame *F = findFrame(T);
  if (!F)
    return false;
  advance(/*TakeStep=*/false);
  setSuspended(*F, Suspended);
  return true;
}

void ThreadRecorder::setDetail(Token T, std::string_view Text) {
  if (Frame *F = findFrame(T))
    if (FrameNote *Note = noteOf(*F))
      allocating([&] { Note->Detail = Text.substr(0, limits::DetailLength); });
}

unsigned ThreadRecorder::depth(NameId Phase) const {
  const PhaseRow *Row = Tree.findRow(Phase);
  return isOpen(running(), Phase) + (Row ? Row->Reentries : 0);
}
