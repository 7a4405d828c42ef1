//===- Scopes.cpp - Entering and leaving scopes ---------------------------===//
//
// Exactly one node of a thread is running at any moment: that of the innermost
// frame. Every event reads the clock once, charges the time since the last
// event to the running node, and then pushes or pops frames. This file has all
// that does so. Session/Snapshot.cpp turns nodes into rows.
//
// Each event has a general form, which is always right, and may first try a
// shortcut on a Lane. A shortcut's comment gives the instructions that it
// saves, counted as in docs/performance.md.
//
// No event waits for a lock. A signal handler may jump out of one at any point
// outside the host's allocator: a frame is pushed before what depends on it and
// popped after, and what a pop undoes it can undo twice.
//
//===----------------------------------------------------------------------===//

#include "Record/Hooks.h"
#include "Record/Thread/ThreadRecorder.h"
#include "phasetime/Record/Fiber.h"

using namespace phasetime;
using namespace phasetime::detail;

namespace {
/// How a frame leaves the stack.
enum class Ending { Finished, Skipped, Parked };
} // namespace

//===----------------------------------------------------------------------===//
// The steps of every event
//===----------------------------------------------------------------------===//

/// Reads the clock into \p Now, and gives \p Running the time since the last
/// event. Returns false, and does nothing, if that takes advanceInGeneral().
PHASETIME_ALWAYS_INLINE static bool tryAdvance(ThreadRecorder &R, Lane L,
                                               Node &Running, Ticks &Now,
                                               bool MindsDue) {
  assert(&Running == &R.running() && "only the innermost frame gains time");
  assert(!(L & NoLane) && !Running.IsSpare && "a lane cannot charge this");
  Now = L & Frame::Sampled ? R.SampledTime->get() : readCPUCounter();
  Ticks Interval = subtract(Now, R.Last);
  if (PHASETIME_UNLIKELY(Interval >= R.LongInterval) ||
      PHASETIME_UNLIKELY(MindsDue && !(L & Frame::Sampled) && Now >= R.Due) ||
      PHASETIME_UNLIKELY(L & Frame::Observed && Running.IsSuspension))
    return false;
  R.Last.store(Now, std::memory_order_relaxed);
  Running.Time.add(Interval);
  if (L & Frame::ForUnit)
    R.chargeUnit(Running, saturatingSub(Now, R.Present));
  if (L & (Frame::ForUnit | Frame::Observed))
    R.Present = Now;
  return true;
}

/// Reads any clock into Present, and charges all that is being measured. Trying
/// the two usual lanes first saves 130 for a handoff or a fiber.
PHASETIME_ALWAYS_INLINE static void advance(ThreadRecorder &R, bool TakeStep) {
  Node &Running = R.running();
  Ticks Now;
  if (PHASETIME_UNLIKELY(Running.IsSpare))
    return R.advanceInGeneral(TakeStep);
  if (PHASETIME_LIKELY(R.CurrentLane == PlainLane) &&
      tryAdvance(R, PlainLane, Running, Now, /*MindsDue=*/true))
    R.Present = Now;
  else if (R.CurrentLane != Frame::ForUnit ||
           !tryAdvance(R, Frame::ForUnit, Running, Now, /*MindsDue=*/true))
    R.advanceInGeneral(TakeStep);
}

PHASETIME_ALWAYS_INLINE static void
pushFrame(ThreadRecorder &R, Frame &New, Node &Running, Token Tag, Ticks Now) {
  assert(&New == &R.top() + 1 && &New <= R.Limit && "no room for a frame");
  New.Start.set(Now);
  New.Running.publish(&Running);
  New.Tag.set(Tag);
  R.Top.publish(&New);
}

/// Pushes an activation of \p To, and keeps its phase's depth.
PHASETIME_ALWAYS_INLINE static void pushActivation(ThreadRecorder &R,
                                                   Frame &New, Node &To,
                                                   bool IsReentry, Token Tag,
                                                   Ticks Now) {
  assert(To.Name && !To.IsSuspension && "not a node that can be entered");
  if (PHASETIME_LIKELY(!IsReentry))
    return pushFrame(R, New, To, Tag, Now);
  uint32_t &Reentries = To.Row->Reentries;
  uint32_t Outer = New.OuterReentries = Reentries;
  pushFrame(R, New, To, Tag + Frame::Reentered, Now);
  Reentries = ++Outer;
  if (PHASETIME_UNLIKELY(Outer >= To.MaxDepth.get()) &&
      !R.Config.window().Suspended)
    To.MaxDepth.set(Outer + 1);
}

PHASETIME_ALWAYS_INLINE static void popFrame(ThreadRecorder &R, Frame &F,
                                             bool IsReentry) {
  assert(&F == &R.top() && &F != R.Bottom && "scopes end innermost first");
  assert(IsReentry == F.is(Frame::Reentered) && "the depth would be wrong");
  if (IsReentry)
    F.node().Row->Reentries = F.OuterReentries;
  R.Top.publish(&F - 1);
}

/// Adds an activation that ends at Present to the timeline and the latencies.
static inline void observe(ThreadRecorder &R, const Frame &F, FrameNote *Note,
                           Ending How) {
  NameId Phase = F.node().Name;
  Ticks Start = F.Start.own(), Skew = R.Skew.own();
  R.addEvent({Start + Skew, R.Present + Skew, Phase, R.Track,
              Frame::eventKind(F.Tag.own())},
             R.Unit.own(), Note ? Note->Detail : std::string_view());
  if (!R.WantsLatency)
    return;
  uint64_t Ns =
      R.Config.Time.toNs(R.Present - Start - (R.Lost.own() - F.LostBefore));
  if (Note)
    Ns = Note->EarlierNs += Ns;
  if (How != Ending::Parked)
    R.addLatency(Phase, Ns);
}

//===----------------------------------------------------------------------===//
// Entering and leaving on a lane, where those steps are all that there is to do
//
// A function here hands anything else on by a tail call, so that it is
// straight-line code with no stack frame.
//===----------------------------------------------------------------------===//

static Token enterInGeneral(const Phase &P) noexcept;
static Token enterWithNote(const Phase &, const Handoff *, Unit *) noexcept;
static bool leaveInGeneral(Token T) noexcept;
static bool leaveFrame(ThreadRecorder &R, Frame &F) noexcept;

/// Returns 0, and does nothing, if the lane cannot enter \p To.
PHASETIME_ALWAYS_INLINE static Token
tryEnter(ThreadRecorder &R, Lane L, Frame &Below, Node &To, bool IsReentry) {
  Ticks Now;
  if (PHASETIME_UNLIKELY(&Below == R.Limit) ||
      !tryAdvance(R, L, Below.node(), Now, /*MindsDue=*/true))
    return 0;
  To.Count.add(1);
  Frame &New = (&Below)[1];
  if (L & Frame::Observed)
    New.LostBefore = R.Lost.own();
  Token T = R.newToken();
  pushActivation(R, New, To, IsReentry, T + L, Now);
  PHASETIME_ASSUME(T);
  return T;
}

PHASETIME_ALWAYS_INLINE static bool tryLeave(ThreadRecorder &R, Lane L,
                                             Frame &F, bool IsReentry) {
  if (Ticks Now; !tryAdvance(R, L, F.node(), Now, /*MindsDue=*/false))
    return false;
  if (L & Frame::Observed)
    observe(R, F, /*Note=*/nullptr, Ending::Finished);
  popFrame(R, F, IsReentry);
  return true;
}

template <Lane L>
PHASETIME_NOINLINE static Token enterOn(const Phase &P, Cursor *C) noexcept {
  ThreadRecorder &R = recorderAt(C);
  Frame &Below = R.top();
  Node *To = R.Tree.find(Below.node(), Names::peek(P));
  Token T = PHASETIME_LIKELY(To) ? tryEnter(R, L, Below, *To, To->Row) : 0;
  return PHASETIME_LIKELY(T) ? T : enterInGeneral(P);
}

template <Lane L>
PHASETIME_NOINLINE PHASETIME_FLATTEN static bool leaveOn(ThreadRecorder &R,
                                                         Frame &F) noexcept {
  return tryLeave(R, L, F, F.is(Frame::Reentered)) || leaveFrame(R, F);
}

namespace {
struct LaneCode {
  Token (*Enter)(const Phase &, Cursor *) noexcept;
  bool (*Leave)(ThreadRecorder &, Frame &) noexcept;
};
} // namespace

template <Lane L> static constexpr LaneCode CodeOf = {enterOn<L>, leaveOn<L>};

/// Indexed by half the lane. A copy of the code for each saves 15 to 50.
static constexpr LaneCode Lanes[] = {CodeOf<PlainLane>,
                                     CodeOf<Frame::Sampled>,
                                     CodeOf<Frame::ForUnit>,
                                     CodeOf<Frame::ForUnit | Frame::Sampled>,
                                     CodeOf<Frame::Observed>,
                                     {/* Sampled mode observes nothing. */},
                                     CodeOf<Frame::Observed | Frame::ForUnit>};

Token detail::enterShown(const Phase &P, uint32_t Current) noexcept {
  Cursor *C = ThisThread.Current;
  if (PHASETIME_UNLIKELY(C->PlainEpoch != Current)) {
    Lane L = C->SeenEpoch == Current ? recorderAt(C).CurrentLane : NoLane;
    return L < NoLane ? Lanes[L / 2].Enter(P, C) : enterInGeneral(P);
  }
  // Looking only in the first slot where the node may be saves 9.
  ThreadRecorder &R = recorderAt(C);
  Frame &Below = R.top();
  uint64_t Key = Below.node().ChildKeys ^ Names::peek(P);
  Node &To = R.Tree.slot(Key);
  Token T;
  if (PHASETIME_LIKELY(To.Key == Key)) {
    T = tryEnter(R, PlainLane, Below, To, /*IsReentry=*/false);
  } else {
    // Otherwise GCC keeps the key in a register, at a cost to the case above.
    std::atomic_signal_fence(std::memory_order_seq_cst);
    T = To.Key == ~Key ? tryEnter(R, PlainLane, Below, To, /*IsReentry=*/true)
                       : 0;
  }
  return PHASETIME_LIKELY(T) ? T : enterOn<PlainLane>(P, C);
}

PHASETIME_FLATTEN Token detail::enter(const Phase &P) noexcept {
  uint32_t Current = Epoch.load(std::memory_order_relaxed);
  uint32_t Verdict = verdictOn(P);
  if (PHASETIME_LIKELY(Verdict == Current))
    return enterShown(P, Current);
  return Verdict == ~Current ? InactiveToken : enterInGeneral(P);
}

/// Takes a thread from the plain lane into a unit. With leaveUnit(), it saves
/// 140.
PHASETIME_NOINLINE static Token enterUnit(const Phase &P, Unit *For) noexcept {
  uint32_t Current = Epoch.load(std::memory_order_relaxed);
  Cursor *C = ThisThread.Current;
  UnitState *State = UnitState::of(For);
  if (!State || C->PlainEpoch != Current || verdictOn(P) != Current)
    return enterWithNote(P, /*From=*/nullptr, For);
  ThreadRecorder &R = recorderAt(C);
  Frame &Below = R.top(), &New = (&Below)[1];
  NameId Phase = Names::peek(P);
  uint64_t Key = Below.node().ChildKeys ^ Phase;
  Node &To = R.Tree.slot(Key);
  if (PHASETIME_UNLIKELY(To.Key != Key || &Below == R.Limit || !New.Note ||
                         R.HasCpuTime))
    return enterWithNote(P, /*From=*/nullptr, For);
  // The rest of a note is for the Observed lane.
  FrameNote &Note = *New.Note;
  Note.Unit = Note.OuterUnit = nullptr;
  Note.IsHandedOver = false;
  Note.Phase = Phase;
  Token T = tryEnter(R, Frame::Noted, Below, To, /*IsReentry=*/false);
  if (PHASETIME_UNLIKELY(!T))
    return enterWithNote(P, /*From=*/nullptr, For);
  State->retain();
  Note.Unit = State;
  R.Present = New.Start.own();
  R.beginUnit(State, R.ownTime());
  return T;
}

Token detail::enter(const Phase &P, const Handoff *From, Unit *For) noexcept {
  return From ? enterWithNote(P, From, For) : enterUnit(P, For);
}

PHASETIME_NOINLINE static bool leaveUnit(ThreadRecorder &R, Frame &F) noexcept {
  UnitState *For = F.Note->Unit;
  if (Ticks Now;
      PHASETIME_UNLIKELY(!For || F.Note->OuterUnit ||
                         R.CurrentLane != Frame::ForUnit) ||
      !tryAdvance(R, Frame::ForUnit, F.node(), Now, /*MindsDue=*/false))
    return leaveFrame(R, F);
  R.payUnit(R.ownTime());
  R.beginUnit(nullptr, 0);
  popFrame(R, F, /*IsReentry=*/false);
  For->release();
  return true;
}

PHASETIME_ALWAYS_INLINE static bool leavePlain(Token T, Cursor *C, Frame &F,
                                               bool IsReentry) {
  bool IsDone = tryLeave(recorderAt(C), PlainLane, F, IsReentry);
  return PHASETIME_LIKELY(IsDone) || leaveInGeneral(T);
}

// A frame's tag says which lane, if any, it ends on. ClosedCursor's names none.
bool detail::leave(Token T) noexcept {
  Cursor *C = ThisThread.Current;
  Frame &F = *C->Top.own();
  Token Tag = F.Tag.own();
  if (PHASETIME_LIKELY(Tag == T))
    return leavePlain(T, C, F, /*IsReentry=*/false);
  if (Tag == T + Frame::Reentered)
    return leavePlain(T, C, F, /*IsReentry=*/true);
  if (PHASETIME_UNLIKELY((Tag & ~Token(Frame::AllFlags)) != T))
    return leaveInGeneral(T);
  if (Tag - T < NoLane)
    return Lanes[(Tag - T) / 2].Leave(recorderAt(C), F);
  if (Tag - T == Frame::Noted)
    return leaveUnit(recorderAt(C), F);
  return Tag == Frame::BottomTag ? leaveInGeneral(T)
                                 : leaveFrame(recorderAt(C), F);
}

//===----------------------------------------------------------------------===//
// Frames in general
//===----------------------------------------------------------------------===//

/// Returns the open frame with this token, or null. \p R may be null.
static Frame *findFrame(const ThreadRecorder *R, Token T) {
  for (Frame *F = R ? &R->top() : nullptr; F && F != R->Bottom; --F)
    if (F->token() == T)
      return F;
  return nullptr;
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
static FrameNote *noteOf(Frame &F) {
  if (!F.note() && emptyNoteOf(F)) {
    F.Note->Phase = F.phase();
    F.Tag.set(F.Tag.own() | Frame::Noted);
  }
  return F.note();
}

/// Pushes an activation at Present, whether folded or not.
PHASETIME_ALWAYS_INLINE static void activateNode(ThreadRecorder &R, Node &To,
                                                 Token Tag, bool Counted) {
  if (Counted)
    To.Count.add(1);
  Frame &New = (&R.top())[1];
  New.LostBefore = R.Lost.own();
  Tag |= R.CurrentLane;
  if (PHASETIME_LIKELY(!To.IsSpare))
    return pushActivation(R, New, To, To.IsReentry, Tag, R.Present);
  pushActivation(R, New, To, To.IsReentry, Tag | NoLane, R.Present);
  R.Leaf.get()->Count.add(Counted);
  if (!To.IsReentry)
    To.Row->Inclusive.setRunning(true, R.ownTime());
}

/// Pushes a frame at Present, which is transparent if \p Phase is 0 or is
/// filtered out. The stack must have room and, if \p Tag says so, the note.
static void openFrame(ThreadRecorder &R, NameId Phase, Token Tag,
                      bool Counted) {
  Frame &New = (&R.top())[1];
  Node &Outer = R.running();
  FrameNote *Note = Tag & Frame::Noted ? New.Note : nullptr;
  bool IsHandedOver = Note && Note->IsHandedOver;
  if (Phase && !R.isOn(Phase))
    Tag |= Frame::Hidden;
  if (Note) {
    Note->Phase = Phase;
    Note->OuterUnit = R.Unit.own();
  }

  if (!Phase || Tag & Frame::Hidden ||
      !(IsHandedOver ? !R.HasRoot || R.isUnderRoot(*Note, Phase)
                     : R.isUnderRoot(Outer, Phase)))
    pushFrame(R, New, Outer, Tag | Frame::Transparent, R.Present);
  else
    activateNode(R, R.place(IsHandedOver ? R.takeOver(*Note) : Outer, Phase),
                 IsHandedOver ? Tag | Frame::HandedOver : Tag, Counted);

  if (!Note || !Note->Unit || Note->Unit == Note->OuterUnit)
    return;
  if (!(Tag & Frame::Hidden))
    return R.setUnit(Note->Unit);
  Note->Unit->hide();
  Note->Unit->startStopwatch();
}

/// Pops the innermost frame at Present, and leaves its note for another.
static void closeFrame(ThreadRecorder &R, Ending How) {
  Frame &F = R.top();
  Token Tag = F.Tag.own();
  FrameNote *Note = F.note();
  if (PHASETIME_UNLIKELY(Tag & Frame::Observed))
    observe(R, F, Note, How);
  if (PHASETIME_UNLIKELY(F.node().IsSpare) &&
      !(Tag & (Frame::Transparent | Frame::Reentered)))
    F.node().Row->Inclusive.setRunning(false, R.ownTime());
  if (Note && Note->Unit && Note->Unit != Note->OuterUnit) {
    if (Tag & Frame::Hidden)
      Note->Unit->stopStopwatch();
    else
      R.setUnit(Note->OuterUnit);
  }
  popFrame(R, F, Tag & Frame::Reentered);
  if (Tag & Frame::HandedOver)
    R.handBack(*Note);
}

/// Closes the innermost frame for good.
static void finishFrame(ThreadRecorder &R, Ending How) {
  FrameNote *Note = R.top().note();
  closeFrame(R, How);
  if (Note && Note->Unit)
    Note->Unit->release();
}

PHASETIME_NOINLINE static void finishDownTo(ThreadRecorder &R,
                                            const Frame &NewTop, Ending How) {
  for (Frame *F = &R.top(); F != &NewTop; --F) {
    if (How == Ending::Skipped) {
      R.countMisuse(Misuse::SkippedScope, F->token(), F->phase());
      R.endSubjects(R.numSubjectsFrom(*F));
    }
    finishFrame(R, How);
  }
}

static void suspendFrame(ThreadRecorder &R, Frame &F, bool Suspended) {
  Node *N =
      F.is(Frame::Transparent) ? &(&F)[-1].node() : &F.node().activation();
  if (Suspended && N->Name && !N->IsSuspension)
    N = R.Tree.twinOf(*N);
  if (!N)
    return;
  F.Running.publish(N);
  // The transparent frames above it run the same node.
  for (Frame *Up = &F + 1; Up <= &R.top() && Up->is(Frame::Transparent); ++Up)
    Up->Running.publish(N);
}

//===----------------------------------------------------------------------===//
// Entering and leaving in general
//===----------------------------------------------------------------------===//

/// Returns the token of a scope for which there is no recorder.
static Token unrecordedToken() {
  return probesOn() || isInLibraryCall() ? InactiveToken : UntimedToken;
}

/// Counts a call whose token named no open scope. Returns false if it did.
static bool countUnmatched(Token T) {
  ThreadRecorder *R = T == InactiveToken ? nullptr : currentRecorder();
  if (!R)
    return true;
  bool IsEarlier =
      T == UntimedToken || (Frame::isToken(T) && T < R->Config.FirstToken);
  R->countMisuse(IsEarlier ? Misuse::UntimedScope : Misuse::StrayLeave, T);
  return false;
}

PHASETIME_NOINLINE static Token enterInGeneral(const Phase &P) noexcept {
  ThreadRecorder *R = currentRecorder();
  if (!R)
    return unrecordedToken();
  NameId Id = Names::idOf(P);
  if (!R->isOn(P) || !R->isUnderRoot(R->running(), Id) || !R->reserveFrame())
    return InactiveToken;
  Node &To = R->place(R->running(), Id);
  Token T = R->newToken();
  advance(*R, /*TakeStep=*/true);
  activateNode(*R, To, T, /*Counted=*/true);
  return T;
}

Token detail::enter(std::string_view Name, std::string_view Group) noexcept {
  if (!currentRecorder())
    return unrecordedToken();
  return enter(Names::intern(Name, Group).Descriptor);
}

/// Enters a scope that has a frame even if its phase is filtered out.
PHASETIME_NOINLINE PHASETIME_FLATTEN static Token
enterWithNote(const Phase &P, const Handoff *From, Unit *For) noexcept {
  ThreadRecorder *R = currentRecorder();
  if (!R)
    return unrecordedToken();
  NameId Id = Names::idOf(P);
  if (!R->reserveFrame())
    return InactiveToken;
  FrameNote *Note = emptyNoteOf((&R->top())[1]);
  if (!Note) {
    R->countOverflow();
    return InactiveToken;
  }
  if (UnitState *State = UnitState::of(For))
    (Note->Unit = State)->retain();
  Note->IsHandedOver = From;
  // This may free the path that the note had.
  if (From && Note->From != ThreadRecorder::pathOf(*From))
    allocating([Note, From] { Note->From = ThreadRecorder::pathOf(*From); });

  Token T = R->newToken();
  // On a worker, the step into handed-over work is charged to no phase. It must
  // be the same when the thread that handed it over runs it.
  advance(*R, /*TakeStep=*/!From && R->isOn(P));
  openFrame(*R, Id, T | Frame::Noted, /*Counted=*/true);
  return T;
}

/// Ends \p F and all above it. Returns whether it was the innermost.
PHASETIME_NOINLINE PHASETIME_FLATTEN static bool leaveFrame(ThreadRecorder &R,
                                                            Frame &F) noexcept {
  advance(R, /*TakeStep=*/!F.is(Frame::Hidden));
  bool IsInnermost = &F == &R.top();
  if (PHASETIME_UNLIKELY(!IsInnermost))
    finishDownTo(R, F, Ending::Skipped);
  finishFrame(R, Ending::Finished);
  return IsInnermost;
}

PHASETIME_NOINLINE static bool leaveInGeneral(Token T) noexcept {
  ThreadRecorder *R = existingRecorder();
  Frame *F = findFrame(R, T);
  return F ? leaveFrame(*R, *F) : countUnmatched(T);
}

void ThreadRecorder::retire() {
  endSubjects(Subjects.size());
  advanceInGeneral(/*TakeStep=*/false);
  finishDownTo(*this, *Bottom, Ending::Skipped);
  IsRetired = true;
}

double detail::measureScopeNs(RecorderConfig &Config) {
  auto R = std::make_unique<ThreadRecorder>(Config, "");
  R->setEpoch(1);
  Lane L = R->CurrentLane;
  Node &To = R->Tree.overflow();

  // The fastest round is the one that was neither cold nor interrupted.
  constexpr unsigned NumRounds = 4, ScopesPerRound = 50;
  Ticks Fastest = ~Ticks(0);
  for (unsigned Round = 0; Round != NumRounds; ++Round) {
    Ticks Start = Config.Time.readPrecise();
    for (unsigned I = 0; I != ScopesPerRound; ++I) {
      if (L & NoLane || !tryEnter(*R, L, R->top(), To, /*IsReentry=*/false)) {
        R->advanceInGeneral(/*TakeStep=*/true);
        activateNode(*R, To, R->newToken(), /*Counted=*/true);
      }
      (L & NoLane ? leaveFrame : Lanes[L / 2].Leave)(*R, R->top());
    }
    Fastest =
        std::min(Fastest, saturatingSub(Config.Time.readPrecise(), Start));
  }
  return double(Config.Time.toNs(Fastest)) / ScopesPerRound;
}

//===----------------------------------------------------------------------===//
// Switching, suspending, labelling and unwinding
//===----------------------------------------------------------------------===//

PHASETIME_NOINLINE static Token switchInGeneral(Token T,
                                                const Phase &P) noexcept {
  ThreadRecorder *R = probesOn() ? currentRecorder() : existingRecorder();
  Frame *F = findFrame(R, T);
  if (!F) {
    countUnmatched(T);
    return enterInGeneral(P);
  }
  advance(*R, /*TakeStep=*/R->isOn(P) || !F->is(Frame::Hidden));
  if (F != &R->top())
    finishDownTo(*R, *F, Ending::Skipped);
  closeFrame(*R, Ending::Finished);
  if (F->note())
    F->Note->beginActivation();
  openFrame(*R, Names::idOf(P), T | (F->Tag.own() & Frame::Noted),
            /*Counted=*/true);
  return T;
}

// The shortcut saves 145.
Token detail::switchTo(Token T, const Phase &P) noexcept {
  uint32_t Current = Epoch.load(std::memory_order_relaxed);
  Cursor *C = ThisThread.Current;
  if (PHASETIME_UNLIKELY(verdictOn(P) != Current || C->SeenEpoch != Current))
    return switchInGeneral(T, P);
  ThreadRecorder &R = recorderAt(C);
  Frame &F = R.top();
  Lane L = R.CurrentLane & (Frame::Sampled | Frame::ForUnit);
  if (PHASETIME_UNLIKELY(L != R.CurrentLane || F.Tag.own() - L != T))
    return switchInGeneral(T, P);
  Node *To = R.Tree.find((&F)[-1].node(), Names::peek(P));
  Ticks Now;
  if (PHASETIME_UNLIKELY(!To) ||
      !tryAdvance(R, L, F.node(), Now, /*MindsDue=*/true))
    return switchInGeneral(T, P);
  popFrame(R, F, /*IsReentry=*/false);
  To->Count.add(1);
  pushActivation(R, F, *To, To->Row, T + L, Now);
  return T;
}

PHASETIME_NOINLINE static bool suspendInGeneral(Token T,
                                                bool Suspended) noexcept {
  ThreadRecorder *R = existingRecorder();
  Frame *F = findFrame(R, T);
  // The leave of an untimed scope will count it.
  if (!F)
    return T == UntimedToken || countUnmatched(T);
  advance(*R, /*TakeStep=*/false);
  suspendFrame(*R, *F, Suspended);
  return true;
}

// The shortcut saves 75.
bool detail::setSuspended(Token T, bool Suspended) noexcept {
  Cursor *C = ThisThread.Current;
  Frame &F = *C->Top.own();
  if (PHASETIME_UNLIKELY(F.Tag.own() != T))
    return suspendInGeneral(T, Suspended);
  Node &From = F.node();
  if (Ticks Now;
      PHASETIME_UNLIKELY(From.IsSuspension == Suspended || !From.Twin) ||
      !tryAdvance(recorderAt(C), PlainLane, From, Now, /*MindsDue=*/true))
    return suspendInGeneral(T, Suspended);
  F.Running.publish(From.Twin);
  return true;
}

Token detail::suspendInnermost() noexcept {
  ThreadRecorder *R = existingRecorder();
  if (!R || !R->running().Name || R->running().IsSuspension)
    return InactiveToken;
  Token T = R->top().token();
  setSuspended(T, true);
  return T;
}

bool detail::wantsDetail() noexcept {
  ThreadRecorder *R = ownRecorder();
  return R && R->Events && probesOn();
}

void detail::setDetail(Token T, std::string_view Text) noexcept {
  ThreadRecorder *R = existingRecorder();
  Frame *F = findFrame(R, T);
  if (FrameNote *Note = F && R->Events ? noteOf(*F) : nullptr)
    allocating([&] { Note->Detail = firstBytes(Text, limits::DetailLength); });
}

/// A mark holds the number of the innermost frame and, in this many low bits,
/// how many subjects were open in that frame.
static constexpr unsigned MarkShift = 16;
static_assert(limits::OpenSubjects < 1 << MarkShift);

static uint64_t markOf(const Frame &F) {
  return F.token() / Frame::TokenStep << MarkShift;
}

uint64_t detail::mark() noexcept {
  ThreadRecorder *R = currentRecorder();
  return R ? markOf(R->top()) | R->numSubjectsFrom(R->top()) : UntimedToken;
}

bool detail::unwind(uint64_t Mark) noexcept {
  ThreadRecorder *R = existingRecorder() ? ownRecorder() : currentRecorder();
  if (!R)
    return true;
  size_t NumSubjects = Mark % (1 << MarkShift);
  const Frame *Marked = &R->top();
  bool EndsAShownScope = false;
  for (; Marked != R->Bottom && markOf(*Marked) != Mark - NumSubjects; --Marked)
    EndsAShownScope |= !Marked->is(Frame::Hidden);
  if (markOf(*Marked) != Mark - NumSubjects && Mark != UntimedToken)
    return countUnmatched((Mark >> MarkShift) * Frame::TokenStep);
  if (Marked != &R->top())
    advance(*R, /*TakeStep=*/EndsAShownScope);
  finishDownTo(*R, *Marked, Ending::Finished);
  R->endSubjects(saturatingSub(R->numSubjectsFrom(*Marked), NumSubjects));
  return true;
}

//===----------------------------------------------------------------------===//
// Scopes that change threads: those of a fiber, and of the child of a fork
//
// The branches for frames that need only a push or a pop save 110 together.
//===----------------------------------------------------------------------===//

/// A fiber's place on its thread or, while it is parked, its scopes.
struct detail::FiberState {
  /// A scope that is on no thread. Trees belong to threads, so it keeps a name.
  struct ParkedFrame {
    /// The token, Frame::Hidden and Frame::Resumed.
    Token Tag;
    /// It owns the note, which may be null.
    FrameNote *Note;
    /// 0 if it times nothing.
    NameId Phase;
    bool IsSuspended;
  };

  ~FiberState() { dropParked(); }
  PHASETIME_NOINLINE void dropParked() {
    LibraryCall Call;
    for (; !Parked.empty(); Parked.pop_back()) {
      std::unique_ptr<FrameNote> Note(Parked.back().Note);
      if (Note && Note->Unit)
        Note->Unit->release();
    }
  }

  /// The slot of the thread that runs it; null while it is parked.
  const void *Thread = nullptr;
  /// The token of its base frame; 0 if it was resumed with timing off.
  Token Base = 0;
  /// Innermost first.
  std::vector<ParkedFrame> Parked;
};

PHASETIME_ALWAYS_INLINE static void
parkDownTo(ThreadRecorder &R, const Frame &Base, FiberState &Into) {
  auto &Frames = Into.Parked;
  for (Frame *F = &R.top(); F != &Base; --F) {
    if (PHASETIME_UNLIKELY(Frames.size() == Frames.capacity()) &&
        !allocating([&Frames, More = F - &Base] {
          Frames.reserve(Frames.size() + More);
        }))
      return finishDownTo(R, Base, Ending::Skipped);
    // The two-file build does not inline emplace_back().
    const FiberState::ParkedFrame Empty = {};
    Frames.push_back(Empty);
    FiberState::ParkedFrame &Parked = Frames.back();
    Parked.Tag = F->Tag.own() & ~Token(Frame::AllFlags - Frame::Hidden);
    Parked.Phase = F->phase();
    Parked.IsSuspended = Parked.Phase && F->node().IsSuspension;
    if (PHASETIME_LIKELY(F->isPlain())) {
      popFrame(R, *F, F->is(Frame::Reentered));
      continue;
    }
    FrameNote *Note = R.WantsLatency && Parked.Phase ? noteOf(*F) : F->note();
    closeFrame(R, Ending::Parked);
    Parked.Tag |= Frame::Resumed;
    if (Note) {
      Parked.Note = std::exchange(F->Note, nullptr);
      Parked.Phase = Note->Phase;
    }
  }
}

PHASETIME_ALWAYS_INLINE static void restoreParked(ThreadRecorder &R,
                                                  FiberState &From) {
  while (!From.Parked.empty()) {
    if (!R.reserveFrame())
      return From.dropParked();
    auto [Tag, Note, Phase, IsSuspended] = From.Parked.back();
    From.Parked.pop_back();
    if (Note) {
      if (FrameNote *Unused = std::exchange((&R.top())[1].Note, Note))
        allocating([Unused] { delete Unused; });
      openFrame(R, Phase, Tag | Frame::Noted, /*Counted=*/false);
    } else if (PHASETIME_LIKELY(Phase && !R.isFiltered())) {
      activateNode(R, R.place(R.running(), Phase), Tag, /*Counted=*/false);
    } else {
      openFrame(R, Phase, Tag, /*Counted=*/false);
    }
    if (IsSuspended)
      suspendFrame(R, R.top(), true);
  }
}

void ThreadRecorder::inheritScopes(ThreadRecorder &Other) {
  FiberState Scopes;
  parkDownTo(Other, *Other.Bottom, Scopes);
  for (FiberState::ParkedFrame &Parked : Scopes.Parked)
    if (Parked.Note)
      Parked.Note->EarlierNs = 0;
  advanceInGeneral(/*TakeStep=*/false);
  restoreParked(*this, Scopes);
}

/// Returns false, for its caller to return.
static bool countStrayFiber() {
  if (ThreadRecorder *R = currentRecorder())
    R->countMisuse(Misuse::StrayLeave);
  return false;
}

bool Fiber::resume() {
  if (PHASETIME_UNLIKELY(!State) &&
      !allocating([this] { State = std::make_unique<FiberState>(); }))
    return false;
  FiberState &Own = *State;
  if (Own.Thread)
    return countStrayFiber();
  Own.Thread = &ThisThread;
  ThreadRecorder *R = currentRecorder();
  if (!R) {
    // Its scopes may end unseen, so they must not come back later.
    Own.Base = UntimedToken;
    if (!Own.Parked.empty())
      Own.dropParked();
    return true;
  }
  // The base keeps its token, so that a mark made in the fiber stays valid.
  if (Own.Base < R->Config.FirstToken)
    Own.Base = R->newToken();
  advance(*R, /*TakeStep=*/false);
  if (R->reserveFrame())
    pushFrame(*R, (&R->top())[1], R->running(), Own.Base | Frame::Transparent,
              R->Present);
  restoreParked(*R, Own);
  return true;
}

bool Fiber::park() {
  if (!State || State->Thread != &ThisThread)
    return countStrayFiber();
  State->Thread = nullptr;
  ThreadRecorder *R = existingRecorder();
  if (!R)
    return true;
  Frame *Base = findFrame(R, State->Base);
  // An enclosing scope may have ended it. But if it was running when the
  // recording began, it has no base, and every scope here is its own.
  if (!Base && State->Base >= R->Config.FirstToken)
    return countStrayFiber();
  advance(*R, /*TakeStep=*/false);
  parkDownTo(*R, Base ? *Base : *R->Bottom, *State);
  if (Base && Base->isPlain())
    popFrame(*R, *Base, /*IsReentry=*/false);
  else if (Base)
    finishDownTo(*R, Base[-1], Ending::Parked);
  return true;
}

Fiber::Fiber() noexcept = default;
Fiber::Fiber(Fiber &&) noexcept = default;

Fiber &Fiber::operator=(Fiber &&Other) noexcept {
  Fiber Old(std::move(Other));
  State.swap(Old.State);
  return *this;
}

Fiber::~Fiber() {
  if (!State)
    return;
  if (State->Thread)
    park();
  for (const FiberState::ParkedFrame &Parked : State->Parked)
    if (ThreadRecorder *R = currentRecorder())
      R->countMisuse(Misuse::SkippedScope, Parked.Tag, Parked.Phase);
  LibraryCall Call;
  State.reset();
}
