//===- Probes.cpp - What the inline probes call ---------------------------===//
//
// Each call tries the plain lane (see Thread/ShortPath.h), and hands anything
// else on by a tail call, so that it is straight-line code with no stack frame.
//
//===----------------------------------------------------------------------===//

#include "Record/Attach.h"
#include "Record/Hooks.h"
#include "Record/Thread/ShortPath.h"

using namespace phasetime;
using namespace phasetime::detail;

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

PHASETIME_NOINLINE static Token enterOnAnyLane(const Phase &P, Cursor *C,
                                               uint32_t Current) noexcept {
  Token T = 0;
  if (C->SeenEpoch == Current && !(recorderAt(C).lane() & NoLane))
    T = recorderAt(C).tryEnter(recorderAt(C).lane(), Names::peek(P));
  return PHASETIME_LIKELY(T) ? T : enterInGeneral(P);
}

Token detail::enter(const Phase &P) noexcept {
  uint32_t Current = Epoch.load(std::memory_order_relaxed);
  if (uint32_t Verdict = Names::verdictOn(P);
      PHASETIME_UNLIKELY(Verdict != Current))
    return Verdict == ~Current ? InactiveToken : enterInGeneral(P);
  Cursor *C = ThisThread.Current;
  if (PHASETIME_UNLIKELY(C->PlainEpoch != Current))
    return enterOnAnyLane(P, C, Current);
  Token T = recorderAt(C).tryEnter(PlainLane, Names::peek(P));
  return PHASETIME_LIKELY(T) ? T : enterInGeneral(P);
}

Token detail::enter(std::string_view Name, std::string_view Group) noexcept {
  if (!currentRecorder())
    return unrecordedToken();
  return enter(Names::intern(Name, Group).Descriptor);
}

Token detail::enter(const Phase &P, const Handoff *From, Unit *For) noexcept {
  ThreadRecorder *R = currentRecorder();
  return R ? R->enter(P, ThreadRecorder::pathOf(From), UnitState::of(For))
           : unrecordedToken();
}

PHASETIME_NOINLINE static bool leaveInGeneral(Token T) noexcept {
  ThreadRecorder *R = existingRecorder();
  bool IsInnermost = R && R->mark() == T;
  return R && R->leave(T) ? IsInnermost : countUnmatched(T);
}

PHASETIME_NOINLINE static bool leaveOnAnyLane(Token T, Cursor *C,
                                              Frame &F) noexcept {
  Token Tag = F.Tag.get();
  if (PHASETIME_UNLIKELY((Tag & ~Token(Frame::AllFlags)) != T ||
                         Tag == Frame::BottomTag))
    return leaveInGeneral(T);
  ThreadRecorder &R = recorderAt(C);
  if (Tag & Frame::NotOnALane ||
      !R.tryLeave(Tag & (Frame::Sampled | Frame::ForUnit), F,
                  Tag & Frame::Reentered))
    return R.leaveInnermost();
  return true;
}

// A frame's tag says which lane, if any, it ends on. ClosedCursor's names none.
bool detail::leave(Token T) noexcept {
  Cursor *C = ThisThread.Current;
  Frame &F = *C->Top.get();
  Token Tag = F.Tag.get();
  bool IsDone;
  if (PHASETIME_LIKELY(Tag == T))
    IsDone = recorderAt(C).tryLeave(PlainLane, F, /*IsReentry=*/false);
  else if (Tag == (T | Frame::Reentered))
    IsDone = recorderAt(C).tryLeave(PlainLane, F, /*IsReentry=*/true);
  else
    return leaveOnAnyLane(T, C, F);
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
  if (PHASETIME_UNLIKELY(Names::verdictOn(P) != Current ||
                         C->SeenEpoch != Current))
    return switchInGeneral(T, P);
  ThreadRecorder &R = recorderAt(C);
  bool IsDone =
      !(R.lane() & NoLane) && R.trySwitch(R.lane(), T, Names::peek(P));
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
  Frame &F = *C->Top.get();
  bool IsDone = F.Tag.get() == T &&
                recorderAt(C).trySetSuspended(PlainLane, F, Suspended);
  return PHASETIME_LIKELY(IsDone) || setSuspendedInGeneral(T, Suspended);
}

Token detail::suspendInnermost() noexcept {
  ThreadRecorder *R = existingRecorder();
  if (!R || !R->canSuspend())
    return InactiveToken;
  Token T = R->mark();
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

Token detail::mark() noexcept {
  ThreadRecorder *R = currentRecorder();
  return R ? R->mark() : UntimedToken;
}

bool detail::unwind(Token Mark) noexcept {
  ThreadRecorder *R = existingRecorder();
  if (!R && Mark == UntimedToken)
    return true;
  return (R && R->unwind(Mark)) || countUnmatched(Mark);
}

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

uint64_t detail::recordingNowNs() noexcept {
  ThreadRecorder *R = currentRecorder();
  return R ? R->ownNs() : 0;
}

unsigned Phase::depth() const {
  ThreadRecorder *R = currentRecorder();
  return R ? R->depth(Names::idOf(*this)) : 0;
}
