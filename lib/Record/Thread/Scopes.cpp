//===- Scopes.cpp - Entering and leaving scopes ---------------------------===//
//
// Exactly one node of a thread is running at any moment: that of the innermost
// frame. Every event reads the clock once, charges the time since the last
// event to the running node, and then pushes or pops frames. This file has all
// that changes a thread's frames, the usual case first. Session/Snapshot.cpp
// turns the nodes into rows.
//
// No event takes a lock. A signal handler may jump out of one at any point
// outside the host's allocator: a frame is pushed before what depends on it and
// popped after, and what a pop undoes it can undo twice.
//
//===----------------------------------------------------------------------===//

#include "Record/Hooks.h"
#include "Record/Thread/ThreadRecorder.h"

using namespace phasetime;
using namespace phasetime::detail;

/// A mark holds the number of the innermost frame and, in this many low bits,
/// how many subjects were open in that frame.
static constexpr unsigned MarkShift = 16;
static_assert(limits::OpenSubjects < 1 << MarkShift);

//===----------------------------------------------------------------------===//
// The steps of every event
//===----------------------------------------------------------------------===//

/// Reads the clock into \p Now, and gives \p Running the time since the last
/// event. Returns false, and does nothing, if that takes advanceInGeneral().
PHASETIME_ALWAYS_INLINE bool
ThreadRecorder::tryAdvance(Lane L, Node &Running, Ticks &Now, bool MindsDue) {
  assert(&Running == &running() && "only the innermost frame gains time");
  assert(!(L & NoLane) && !Running.IsSpare && "a lane cannot charge this");
  Now = L & Frame::Sampled ? SampledTime->get() : readCPUCounter();
  Ticks Interval = subtract(Now, Last);
  if (PHASETIME_UNLIKELY(Interval >= LongInterval) ||
      PHASETIME_UNLIKELY(MindsDue && !(L & Frame::Sampled) && Now >= Due) ||
      PHASETIME_UNLIKELY(L & Frame::Observed && Running.IsSuspension))
    return false;
  Last.store(Now, std::memory_order_relaxed);
  Running.Time.add(Interval);
  if (L & Frame::ForUnit)
    chargeUnit(Running, saturatingSub(Now, Present));
  if (L & (Frame::ForUnit | Frame::Observed))
    Present = Now;
  return true;
}

PHASETIME_ALWAYS_INLINE void
ThreadRecorder::pushFrame(Frame &Below, Node &Running, Token Tag, Ticks Now) {
  assert(&Below == &top() && &Below != Limit && "no room for a frame");
  Frame &New = (&Below)[1];
  New.Start.set(Now);
  New.Running.publish(&Running);
  New.Tag.set(Tag);
  Top.publish(&New);
}

/// Pushes an activation of \p To, and keeps its phase's depth.
PHASETIME_ALWAYS_INLINE void ThreadRecorder::push(Frame &Below, Node &To,
                                                  bool IsReentry, Token Tag,
                                                  Ticks Now) {
  assert(To.Name && !To.IsSuspension && "not a node that can be entered");
  if (PHASETIME_LIKELY(!IsReentry))
    return pushFrame(Below, To, Tag, Now);
  uint32_t *Reentries = To.Reentries;
  uint32_t Outer = (&Below)[1].OuterReentries = *Reentries;
  pushFrame(Below, To, Tag + Frame::Reentered, Now);
  *Reentries = ++Outer;
  if (PHASETIME_UNLIKELY(Outer >= To.MaxDepth.get()) &&
      !Config.window().Suspended)
    To.MaxDepth.set(Outer + 1);
}

PHASETIME_ALWAYS_INLINE void ThreadRecorder::pop(Frame &F, bool IsReentry) {
  assert(&F == &top() && &F != Bottom && "scopes end innermost first");
  assert(IsReentry == F.is(Frame::Reentered) && "the depth would be wrong");
  if (IsReentry)
    *F.node().Reentries = F.OuterReentries;
  Top.publish(&F - 1);
}

/// Adds an activation that ends at Present to the timeline and the latencies.
inline void ThreadRecorder::observe(const Frame &F, FrameNote *Note,
                                    Ending How) {
  NameId Phase = F.node().Name;
  addEvent({F.Start.own() + Skew.own(), Present + Skew.own(), Phase, Track,
            F.is(Frame::Resumed) ? Event::Continuation : Event::Activation},
           Unit.own(), Note ? Note->Detail : std::string_view());
  if (!WantsLatency)
    return;
  uint64_t Ns =
      Config.Time.toNs(Present - F.Start.own() - (Lost.own() - F.LostBefore));
  if (Note)
    Ns = Note->EarlierNs += Ns;
  if (How != Ending::Parked)
    addLatency(Phase, Ns);
}

//===----------------------------------------------------------------------===//
// Events on a lane, where those steps are all that there is to do
//===----------------------------------------------------------------------===//

PHASETIME_ALWAYS_INLINE Token ThreadRecorder::tryPush(Lane L, Frame &Below,
                                                      Node &To,
                                                      bool IsReentry) {
  Ticks Now;
  if (PHASETIME_UNLIKELY(&Below == Limit) ||
      !tryAdvance(L, Below.node(), Now, /*MindsDue=*/true))
    return 0;
  To.Count.add(1);
  if (L & Frame::Observed)
    (&Below)[1].LostBefore = Lost.own();
  Token T = newToken();
  push(Below, To, IsReentry, T + L, Now);
  PHASETIME_ASSUME(T);
  return T;
}

PHASETIME_ALWAYS_INLINE Token ThreadRecorder::tryEnter(Lane L, NameId Phase) {
  Frame &Below = top();
  Node *To = Tree.find(Below.node(), Phase);
  return PHASETIME_LIKELY(To) ? tryPush(L, Below, *To, To->Reentries) : 0;
}

PHASETIME_ALWAYS_INLINE Token ThreadRecorder::tryEnterUsual(NameId Phase) {
  Frame &Below = top();
  uint64_t Key = Below.node().ChildKeys ^ Phase;
  Node &To = Tree.slot(Key);
  if (PHASETIME_LIKELY(To.Key == Key))
    return tryPush(PlainLane, Below, To, /*IsReentry=*/false);
  // Otherwise GCC keeps the key in a register, at a cost to the case above.
  std::atomic_signal_fence(std::memory_order_seq_cst);
  return To.Key == ~Key ? tryPush(PlainLane, Below, To, /*IsReentry=*/true) : 0;
}

PHASETIME_ALWAYS_INLINE bool ThreadRecorder::tryLeave(Lane L, Frame &F,
                                                      bool IsReentry) {
  if (Ticks Now; !tryAdvance(L, F.node(), Now, /*MindsDue=*/false))
    return false;
  if (L & Frame::Observed)
    observe(F, /*Note=*/nullptr, Ending::Finished);
  pop(F, IsReentry);
  return true;
}

PHASETIME_ALWAYS_INLINE Token ThreadRecorder::tryEnterUnit(NameId Phase,
                                                           UnitState &For) {
  Frame &Below = top(), &New = (&Below)[1];
  uint64_t Key = Below.node().ChildKeys ^ Phase;
  Node &To = Tree.slot(Key);
  if (PHASETIME_UNLIKELY(To.Key != Key || &Below == Limit || !New.Note ||
                         HasCpuTime))
    return 0;
  // The rest of a note is for the Observed lane.
  FrameNote &Note = *New.Note;
  Note.Unit = Note.OuterUnit = nullptr;
  Note.IsHandedOver = false;
  Note.Phase = Phase;
  Token T = tryPush(Frame::Noted, Below, To, /*IsReentry=*/false);
  if (PHASETIME_UNLIKELY(!T))
    return 0;
  For.retain();
  Note.Unit = &For;
  Present = New.Start.own();
  beginUnit(&For, ownTime());
  return T;
}

PHASETIME_ALWAYS_INLINE bool ThreadRecorder::tryLeaveUnit(Frame &F) {
  UnitState *For = F.Note->Unit;
  if (Ticks Now; PHASETIME_UNLIKELY(!For || F.Note->OuterUnit ||
                                    CurrentLane != Frame::ForUnit) ||
                 !tryAdvance(Frame::ForUnit, F.node(), Now, /*MindsDue=*/false))
    return false;
  payUnit(ownTime());
  beginUnit(nullptr, 0);
  pop(F, /*IsReentry=*/false);
  For->release();
  return true;
}

PHASETIME_ALWAYS_INLINE bool ThreadRecorder::trySwitch(Lane L, Token T,
                                                       NameId Phase) {
  Frame &F = top();
  if (PHASETIME_UNLIKELY(F.Tag.own() - L != T))
    return false;
  Frame &Below = (&F)[-1];
  Node *To = Tree.find(Below.node(), Phase);
  Ticks Now;
  if (PHASETIME_UNLIKELY(!To) ||
      !tryAdvance(L, F.node(), Now, /*MindsDue=*/true))
    return false;
  pop(F, /*IsReentry=*/false);
  To->Count.add(1);
  push(Below, *To, To->Reentries, T + L, Now);
  return true;
}

PHASETIME_ALWAYS_INLINE bool ThreadRecorder::trySetSuspended(Frame &F,
                                                             bool Suspended) {
  Node &From = F.node();
  if (Ticks Now;
      PHASETIME_UNLIKELY(From.IsSuspension == Suspended || !From.Twin) ||
      !tryAdvance(PlainLane, From, Now, /*MindsDue=*/true))
    return false;
  F.Running.publish(From.Twin);
  return true;
}

//===----------------------------------------------------------------------===//
// What the probes call
//
// Each tries the plain lane, and hands anything else on by a tail call, so that
// it is straight-line code with no stack frame.
//===----------------------------------------------------------------------===//

/// Returns the token of a scope for which there is no recorder.
static Token unrecordedToken() {
  return probesOn() || isInLibraryCall() ? InactiveToken : UntimedToken;
}

/// Counts a call whose token named no open scope. Returns false if it did.
static bool countUnmatched(Token T) {
  ThreadRecorder *R = T == InactiveToken ? nullptr : currentRecorder();
  if (R)
    R->countUnmatched(T);
  return !R;
}

PHASETIME_NOINLINE static Token enterInGeneral(const Phase &P) noexcept {
  ThreadRecorder *R = currentRecorder();
  return R ? R->enter(P) : unrecordedToken();
}

template <Lane L> using LaneConstant = std::integral_constant<Lane, L>;

/// Calls \p OnLane with \p L as a constant, unless it is NoLane. It must not
/// be the plain lane.
template <typename Fn, typename OtherFn>
PHASETIME_ALWAYS_INLINE static auto withLane(Lane L, Fn OnLane,
                                             OtherFn Otherwise) {
  if (L >= NoLane)
    return Otherwise();
  if (PHASETIME_LIKELY(L == Frame::ForUnit))
    return OnLane(LaneConstant<Frame::ForUnit>());
  if (PHASETIME_LIKELY(L == Frame::Sampled))
    return OnLane(LaneConstant<Frame::Sampled>());
  if (L & Frame::Sampled)
    return OnLane(LaneConstant<Frame::Sampled | Frame::ForUnit>());
  if (L & Frame::ForUnit)
    return OnLane(LaneConstant<Frame::Observed | Frame::ForUnit>());
  return OnLane(LaneConstant<Frame::Observed>());
}

template <Lane L>
PHASETIME_NOINLINE static Token enterOn(const Phase &P, Cursor *C) noexcept {
  Token T = recorderAt(C).tryEnter(L, Names::peek(P));
  return PHASETIME_LIKELY(T) ? T : enterInGeneral(P);
}

Token detail::enterShown(const Phase &P, uint32_t Current) noexcept {
  Cursor *C = ThisThread.Current;
  if (PHASETIME_LIKELY(C->PlainEpoch == Current)) {
    Token T = recorderAt(C).tryEnterUsual(Names::peek(P));
    return PHASETIME_LIKELY(T) ? T : enterOn<PlainLane>(P, C);
  }
  return withLane(
      C->SeenEpoch == Current ? recorderAt(C).lane() : NoLane,
      [&](auto L) { return enterOn<L()>(P, C); },
      [&] { return enterInGeneral(P); });
}

PHASETIME_FLATTEN Token detail::enter(const Phase &P) noexcept {
  uint32_t Current = Epoch.load(std::memory_order_relaxed);
  uint32_t Verdict = verdictOn(P);
  if (PHASETIME_LIKELY(Verdict == Current))
    return enterShown(P, Current);
  return Verdict == ~Current ? InactiveToken : enterInGeneral(P);
}

Token detail::enter(std::string_view Name, std::string_view Group) noexcept {
  if (!currentRecorder())
    return unrecordedToken();
  return enter(Names::intern(Name, Group).Descriptor);
}

PHASETIME_NOINLINE PHASETIME_FLATTEN static Token
enterWithNote(const Phase &P, const Handoff *From, Unit *For) noexcept {
  ThreadRecorder *R = currentRecorder();
  return R ? R->enter(P, From, UnitState::of(For)) : unrecordedToken();
}

PHASETIME_NOINLINE static Token enterUnit(const Phase &P, Unit *For) noexcept {
  uint32_t Current = Epoch.load(std::memory_order_relaxed);
  Cursor *C = ThisThread.Current;
  UnitState *State = UnitState::of(For);
  Token T = 0;
  if (State && C->PlainEpoch == Current && verdictOn(P) == Current)
    T = recorderAt(C).tryEnterUnit(Names::peek(P), *State);
  return T ? T : enterWithNote(P, /*From=*/nullptr, For);
}

Token detail::enter(const Phase &P, const Handoff *From, Unit *For) noexcept {
  return From ? enterWithNote(P, From, For) : enterUnit(P, For);
}

PHASETIME_NOINLINE static bool leaveInGeneral(Token T) noexcept {
  ThreadRecorder *R = existingRecorder();
  bool IsInnermost = R && R->innermost() == T;
  return R && R->leave(T) ? IsInnermost : countUnmatched(T);
}

template <Lane L>
PHASETIME_NOINLINE PHASETIME_FLATTEN static bool leaveOn(Cursor *C,
                                                         Frame &F) noexcept {
  return recorderAt(C).tryLeave(L, F, F.is(Frame::Reentered)) ||
         recorderAt(C).leaveInnermost();
}

PHASETIME_NOINLINE static bool leaveUnit(Cursor *C, Frame &F) noexcept {
  return recorderAt(C).tryLeaveUnit(F) || recorderAt(C).leaveInnermost();
}

PHASETIME_ALWAYS_INLINE static bool leaveOnOtherLane(Token T, Token Tag,
                                                     Cursor *C, Frame &F) {
  if (PHASETIME_UNLIKELY((Tag & ~Token(Frame::AllFlags)) != T))
    return leaveInGeneral(T);
  if (Tag - T == Frame::Noted)
    return leaveUnit(C, F);
  return withLane((Tag - T) & ~Token(Frame::Reentered),
                  [&](auto L) { return leaveOn<L()>(C, F); },
                  [&] {
                    return Tag == Frame::BottomTag
                               ? leaveInGeneral(T)
                               : recorderAt(C).leaveInnermost();
                  });
}

// A frame's tag says which lane, if any, it ends on. ClosedCursor's names none.
bool detail::leave(Token T) noexcept {
  Cursor *C = ThisThread.Current;
  Frame &F = *C->Top.own();
  Token Tag = F.Tag.own();
  bool IsDone;
  if (PHASETIME_LIKELY(Tag == T))
    IsDone = recorderAt(C).tryLeave(PlainLane, F, /*IsReentry=*/false);
  else if (Tag == T + Frame::Reentered)
    IsDone = recorderAt(C).tryLeave(PlainLane, F, /*IsReentry=*/true);
  else
    return leaveOnOtherLane(T, Tag, C, F);
  return PHASETIME_LIKELY(IsDone) || leaveInGeneral(T);
}

PHASETIME_NOINLINE static Token switchInGeneral(Token T,
                                                const Phase &P) noexcept {
  ThreadRecorder *R = probesOn() ? currentRecorder() : existingRecorder();
  if (R && R->switchTo(T, P))
    return T;
  countUnmatched(T);
  return enterInGeneral(P);
}

Token detail::switchTo(Token T, const Phase &P) noexcept {
  uint32_t Current = Epoch.load(std::memory_order_relaxed);
  Cursor *C = ThisThread.Current;
  if (PHASETIME_UNLIKELY(verdictOn(P) != Current || C->SeenEpoch != Current))
    return switchInGeneral(T, P);
  constexpr Lane LeafLanes = Frame::Sampled | Frame::ForUnit;
  ThreadRecorder &R = recorderAt(C);
  bool IsDone = !(R.lane() & ~LeafLanes) &&
                R.trySwitch(R.lane() & LeafLanes, T, Names::peek(P));
  return PHASETIME_LIKELY(IsDone) ? T : switchInGeneral(T, P);
}

PHASETIME_NOINLINE static bool setSuspendedInGeneral(Token T,
                                                     bool Suspended) noexcept {
  // The leave of an untimed scope will count it.
  if (T == UntimedToken)
    return true;
  ThreadRecorder *R = existingRecorder();
  return (R && R->setSuspended(T, Suspended)) || countUnmatched(T);
}

bool detail::setSuspended(Token T, bool Suspended) noexcept {
  Cursor *C = ThisThread.Current;
  Frame &F = *C->Top.own();
  bool IsDone = F.Tag.own() == T && recorderAt(C).trySetSuspended(F, Suspended);
  return PHASETIME_LIKELY(IsDone) || setSuspendedInGeneral(T, Suspended);
}

Token detail::suspendInnermost() noexcept {
  ThreadRecorder *R = existingRecorder();
  if (!R || !R->running().Name || R->running().IsSuspension)
    return InactiveToken;
  Token T = R->innermost();
  setSuspended(T, true);
  return T;
}

bool detail::wantsDetail() noexcept {
  ThreadRecorder *R = ownRecorder();
  return R && R->events() && probesOn();
}

void detail::setDetail(Token T, std::string_view Text) noexcept {
  if (ThreadRecorder *R = existingRecorder(); R && R->events())
    R->setDetail(T, Text);
}

// These are here so that a host which exports its symbols to a plugin links in
// all the probes with any one of them.
void detail::addToCounter(const Phase &Name, const char *Description,
                          uint64_t Amount) noexcept {
  if (ThreadRecorder *R = currentRecorder())
    R->addToCounter(Name, Description, Amount);
}

void detail::setGauge(const Phase &Name, const char *Description,
                      uint64_t Value) noexcept {
  if (ThreadRecorder *R = currentRecorder())
    R->setGauge(Name, Description, Value);
}

uint64_t detail::mark() noexcept {
  ThreadRecorder *R = currentRecorder();
  return R ? R->mark() : UntimedToken;
}

bool detail::unwind(uint64_t Mark) noexcept {
  ThreadRecorder *R = existingRecorder() ? ownRecorder() : currentRecorder();
  return !R || R->unwind(Mark) ||
         countUnmatched((Mark >> MarkShift) * Frame::TokenStep);
}

//===----------------------------------------------------------------------===//
// Events in general
//===----------------------------------------------------------------------===//

/// Reads any clock into Present, and charges all that is being measured.
PHASETIME_ALWAYS_INLINE void ThreadRecorder::advance(bool TakeStep) {
  Node &Running = running();
  Ticks Now;
  if (PHASETIME_UNLIKELY(Running.IsSpare))
    return advanceInGeneral(TakeStep);
  if (PHASETIME_LIKELY(CurrentLane == PlainLane) &&
      tryAdvance(PlainLane, Running, Now, /*MindsDue=*/true))
    Present = Now;
  else if (CurrentLane != Frame::ForUnit ||
           !tryAdvance(Frame::ForUnit, Running, Now, /*MindsDue=*/true))
    advanceInGeneral(TakeStep);
}

/// Returns the open frame with this token, or null.
Frame *ThreadRecorder::findFrame(Token T) const {
  for (Frame *F = &top(); F != Bottom; --F)
    if (F->token() == T)
      return F;
  return nullptr;
}

/// Pushes an activation at Present, whether folded or not.
PHASETIME_ALWAYS_INLINE void ThreadRecorder::activate(Node &To, Token Tag,
                                                      bool Counted) {
  if (Counted)
    To.Count.add(1);
  Frame &Below = top();
  (&Below)[1].LostBefore = Lost.own();
  if (PHASETIME_LIKELY(!To.IsSpare))
    return push(Below, To, To.Reentries, Tag | CurrentLane, Present);
  push(Below, To, To.Reentries, Tag | CurrentLane | NoLane, Present);
  Leaf.get()->Count.add(Counted);
  if (!To.IsReentry)
    To.Row->Inclusive.setRunning(true, ownTime());
}

/// Pushes a frame at Present, which is transparent if \p Phase is 0 or is
/// filtered out. The stack must have room and, if \p Tag says so, the note.
void ThreadRecorder::open(NameId Phase, Token Tag, bool Counted) {
  Frame &Below = top();
  FrameNote *Note = Tag & Frame::Noted ? (&Below)[1].Note : nullptr;
  bool IsHandedOver = Note && Note->IsHandedOver;
  if (Phase && !isOn(Phase))
    Tag |= Frame::Hidden;
  if (Note) {
    Note->Phase = Phase;
    Note->OuterUnit = Unit.own();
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

/// Pops the innermost frame at Present, and leaves its note for another.
void ThreadRecorder::close(Ending How) {
  Frame &F = top();
  Token Tag = F.Tag.own();
  FrameNote *Note = F.note();
  if (PHASETIME_UNLIKELY(Tag & Frame::Observed))
    observe(F, Note, How);
  if (Node &Running = F.node();
      PHASETIME_UNLIKELY(Running.IsSpare) &&
      !(Tag & (Frame::Transparent | Frame::Reentered)))
    Running.activation().Row->Inclusive.setRunning(false, ownTime());
  if (Note && Note->Unit && Note->Unit != Note->OuterUnit) {
    if (Tag & Frame::Hidden)
      Note->Unit->stopStopwatch();
    else
      setUnit(Note->OuterUnit);
  }
  pop(F, Tag & Frame::Reentered);
  if (Tag & Frame::HandedOver)
    handBack(*Note);
}

/// Closes the innermost frame for good.
void ThreadRecorder::finish(Ending How) {
  FrameNote *Note = top().note();
  close(How);
  if (Note && Note->Unit)
    Note->Unit->release();
}

void ThreadRecorder::finishDownTo(const Frame &NewTop, Ending How) {
  for (Frame *F = &top(); F != &NewTop; --F) {
    if (How == Ending::Skipped) {
      countMisuse(Misuse::SkippedScope, F->token(), F->phase());
      endSubjects(numSubjectsFrom(*F));
    }
    finish(How);
  }
}

/// Returns the note of \p F with nothing in it, or null if memory ran out.
static FrameNote *emptyNoteOf(Frame &F) {
  if (PHASETIME_UNLIKELY(!F.Note) &&
      !allocating([&] { F.Note = new FrameNote; }))
    return nullptr;
  F.Note->clear();
  return F.Note;
}

/// Gives the open frame \p F a note if it has none, and memory allows.
FrameNote *ThreadRecorder::noteOf(Frame &F) {
  if (!F.note() && emptyNoteOf(F)) {
    F.Note->Phase = F.phase();
    F.Tag.set(F.Tag.own() | Frame::Noted);
  }
  return F.note();
}

Token ThreadRecorder::enter(const Phase &P) {
  NameId Id = Names::idOf(P);
  if (!isOn(P) || !isUnderRoot(running(), Id) || !reserveFrame())
    return InactiveToken;
  Node &To = place(running(), Id);
  Token T = newToken();
  advance(/*TakeStep=*/true);
  activate(To, T, /*Counted=*/true);
  return T;
}

inline Token ThreadRecorder::enter(const Phase &P, const Handoff *From,
                                   UnitState *For) {
  NameId Id = Names::idOf(P);
  if (!reserveFrame())
    return InactiveToken;
  FrameNote *Note = emptyNoteOf((&top())[1]);
  if (!Note) {
    countOverflow();
    return InactiveToken;
  }
  if (For)
    (Note->Unit = For)->retain();
  Note->IsHandedOver = From;
  // This may free the path that the note had.
  if (From && Note->From != From->Path)
    allocating([Note, From] { Note->From = From->Path; });

  Token T = newToken();
  // On a worker, the step into handed-over work is charged to no phase. It must
  // be the same when the thread that handed it over runs it.
  advance(/*TakeStep=*/!From && isOn(P));
  open(Id, T | Frame::Noted, /*Counted=*/true);
  return T;
}

PHASETIME_NOINLINE PHASETIME_FLATTEN bool ThreadRecorder::leaveInnermost() {
  advance(/*TakeStep=*/!top().is(Frame::Hidden));
  finish(Ending::Finished);
  return true;
}

bool ThreadRecorder::leave(Token T) {
  Frame *F = findFrame(T);
  if (!F)
    return false;
  advance(/*TakeStep=*/!F->is(Frame::Hidden));
  finishDownTo(*F, Ending::Skipped);
  finish(Ending::Finished);
  return true;
}

bool ThreadRecorder::switchTo(Token T, const Phase &P) {
  Frame *F = findFrame(T);
  if (!F)
    return false;
  advance(/*TakeStep=*/isOn(P) || !F->is(Frame::Hidden));
  finishDownTo(*F, Ending::Skipped);
  close(Ending::Finished);
  if (F->note())
    F->Note->beginActivation();
  open(Names::idOf(P), T | (F->Tag.own() & Frame::Noted), /*Counted=*/true);
  return true;
}

static uint64_t markOf(const Frame &F) {
  return F.token() / Frame::TokenStep << MarkShift;
}

uint64_t ThreadRecorder::mark() const {
  return markOf(top()) | numSubjectsFrom(top());
}

bool ThreadRecorder::unwind(uint64_t Mark) {
  size_t NumSubjects = Mark % (1 << MarkShift);
  const Frame *Marked = &top();
  bool EndsAShownScope = false;
  for (; Marked != Bottom && markOf(*Marked) != Mark - NumSubjects; --Marked)
    EndsAShownScope |= !Marked->is(Frame::Hidden);
  if (markOf(*Marked) != Mark - NumSubjects && Mark != UntimedToken)
    return false;
  if (Marked != &top())
    advance(/*TakeStep=*/EndsAShownScope);
  finishDownTo(*Marked, Ending::Finished);
  endSubjects(saturatingSub(numSubjectsFrom(*Marked), NumSubjects));
  return true;
}

void ThreadRecorder::retire() {
  endSubjects(Subjects.size());
  advanceInGeneral(/*TakeStep=*/false);
  finishDownTo(*Bottom, Ending::Skipped);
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

double ThreadRecorder::measureScopeNs(RecorderConfig &Config) {
  auto R = std::make_unique<ThreadRecorder>(Config, "");
  R->setEpoch(1);

  // The fastest round is the one that was neither cold nor interrupted.
  constexpr unsigned NumRounds = 4, ScopesPerRound = 50;
  Ticks Fastest = ~Ticks(0);
  for (unsigned Round = 0; Round != NumRounds; ++Round) {
    Ticks Start = Config.Time.readPrecise();
    for (unsigned I = 0; I != ScopesPerRound; ++I) {
      if (Lane L = R->lane(); L & NoLane || !R->tryEnter(L, Names::Overflow)) {
        R->advanceInGeneral(/*TakeStep=*/true);
        R->activate(R->Tree.overflow(), R->newToken(), /*Counted=*/true);
      }
      if (Lane L = R->lane(); L & NoLane || !R->tryLeave(L, R->top(), false))
        R->leaveInnermost();
    }
    Fastest =
        std::min(Fastest, saturatingSub(Config.Time.readPrecise(), Start));
  }
  return double(Config.Time.toNs(Fastest)) / ScopesPerRound;
}

//===----------------------------------------------------------------------===//
// Scopes that change threads: those of a fiber, and of the child of a fork
//===----------------------------------------------------------------------===//

PHASETIME_ALWAYS_INLINE void ThreadRecorder::parkDownTo(const Frame &Base,
                                                        FiberState &Fiber) {
  std::vector<ParkedFrame> &Frames = Fiber.Parked;
  for (Frame *F = &top(); F != &Base; --F) {
    if (PHASETIME_UNLIKELY(Frames.size() == Frames.capacity()) &&
        !allocating([&Frames, More = F - &Base] {
          Frames.reserve(Frames.size() + More);
        }))
      return finishDownTo(Base, Ending::Skipped);
    // The two-file build does not inline emplace_back().
    const ParkedFrame Empty = {};
    Frames.push_back(Empty);
    ParkedFrame &Parked = Frames.back();
    Parked.Tag = F->Tag.own() & ~Token(Frame::AllFlags - Frame::Hidden);
    Parked.Phase = F->phase();
    Parked.IsSuspended = Parked.Phase && F->node().IsSuspension;
    if (PHASETIME_LIKELY(F->isPlain())) {
      pop(*F, F->is(Frame::Reentered));
      continue;
    }
    FrameNote *Note = WantsLatency && Parked.Phase ? noteOf(*F) : F->note();
    close(Ending::Parked);
    Parked.Tag |= Frame::Resumed;
    if (Note) {
      Parked.Note = std::exchange(F->Note, nullptr);
      Parked.Phase = Note->Phase;
    }
  }
}

PHASETIME_ALWAYS_INLINE void ThreadRecorder::restore(FiberState &Fiber) {
  while (!Fiber.Parked.empty()) {
    if (!reserveFrame())
      return Fiber.dropParked();
    ParkedFrame Parked = Fiber.Parked.back();
    Fiber.Parked.pop_back();
    if (Parked.Note) {
      if (FrameNote *Unused = std::exchange((&top())[1].Note, Parked.Note))
        allocating([Unused] { delete Unused; });
      open(Parked.Phase, Parked.Tag | Frame::Noted, /*Counted=*/false);
    } else if (PHASETIME_LIKELY(Parked.Phase && !isFiltered())) {
      activate(place(running(), Parked.Phase), Parked.Tag, /*Counted=*/false);
    } else {
      open(Parked.Phase, Parked.Tag, /*Counted=*/false);
    }
    if (Parked.IsSuspended)
      setSuspended(top(), true);
  }
}

void ThreadRecorder::resume(FiberState &Fiber) {
  // The base keeps its token, so that a mark made in the fiber stays valid.
  if (Fiber.Base < Config.FirstToken)
    Fiber.Base = newToken();
  advance(/*TakeStep=*/false);
  if (reserveFrame())
    pushFrame(top(), running(), Fiber.Base | Frame::Transparent, Present);
  restore(Fiber);
}

bool ThreadRecorder::park(FiberState &Fiber) {
  Frame *Base = findFrame(Fiber.Base);
  // If it was running when the recording began, every scope here is its own.
  if (!Base && Fiber.Base >= Config.FirstToken)
    return false;
  advance(/*TakeStep=*/false);
  parkDownTo(Base ? *Base : *Bottom, Fiber);
  if (Base && Base->isPlain())
    pop(*Base, /*IsReentry=*/false);
  else if (Base)
    finishDownTo(Base[-1], Ending::Parked);
  return true;
}

void ThreadRecorder::inheritScopes(ThreadRecorder &Other) {
  FiberState Scopes;
  Other.parkDownTo(*Other.Bottom, Scopes);
  for (ParkedFrame &Parked : Scopes.Parked)
    if (Parked.Note)
      Parked.Note->EarlierNs = 0;
  advanceInGeneral(/*TakeStep=*/false);
  restore(Scopes);
}
