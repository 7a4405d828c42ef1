//===- Probes.cpp - What the inline probes call ---------------------------===//
//
// Each call tries a lane (see Thread/ShortPath.h), and otherwise makes the same
// event in general. That is in a function of its own, so that the lane is
// straight-line code with no stack frame.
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

Token detail::enter(const Phase &P) noexcept {
  uint32_t Current = Epoch.load(std::memory_order_relaxed);
  if (uint32_t Verdict = Names::verdictOn(P);
      PHASETIME_UNLIKELY(Verdict != Current))
    return Verdict == ~Current ? InactiveToken : enterInGeneral(P);
  Cursor *C = ThisThread.Current;
  Token T = 0;
  if (PHASETIME_LIKELY(C->CounterEpoch == Current))
    T = recorderAt(C).tryEnter<Lane::Counter>(Names::peek(P));
  else if (C->SampledEpoch == Current)
    T = recorderAt(C).tryEnter<Lane::Sampled>(Names::peek(P));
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

// A frame's tag says which lane, if any, it ends on. ClosedCursor's names none.
bool detail::leave(Token T) noexcept {
  Cursor *C = ThisThread.Current;
  Frame &F = *C->Top.get();
  Token Flags = F.Tag.get() - T;
  bool IsDone = false;
  if (PHASETIME_LIKELY(Flags == Token(Lane::Counter)))
    IsDone = recorderAt(C).tryLeave<Lane::Counter>(F, /*IsReentry=*/false);
  else if (Flags == Token(Lane::Counter) + Frame::Reentered)
    IsDone = recorderAt(C).tryLeave<Lane::Counter>(F, /*IsReentry=*/true);
  else if ((Flags & ~Token(Frame::Reentered)) == Token(Lane::Sampled))
    IsDone = recorderAt(C).tryLeave<Lane::Sampled>(F, Flags & Frame::Reentered);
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
  bool IsDone = false;
  if (PHASETIME_LIKELY(Names::verdictOn(P) == Current)) {
    if (PHASETIME_LIKELY(C->CounterEpoch == Current))
      IsDone = recorderAt(C).trySwitch<Lane::Counter>(T, Names::peek(P));
    else if (C->SampledEpoch == Current)
      IsDone = recorderAt(C).trySwitch<Lane::Sampled>(T, Names::peek(P));
  }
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
  Token Flags = (F.Tag.get() - T) & ~Token(Frame::Reentered);
  bool IsDone = false;
  if (PHASETIME_LIKELY(Flags == Token(Lane::Counter)))
    IsDone = recorderAt(C).trySetSuspended<Lane::Counter>(F, Suspended);
  else if (Flags == Token(Lane::Sampled))
    IsDone = recorderAt(C).trySetSuspended<Lane::Sampled>(F, Suspended);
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
  return R ? R->nowNs() : 0;
}

unsigned Phase::depth() const {
  ThreadRecorder *R = currentRecorder();
  return R ? R->depth(Names::idOf(*this)) : 0;
}
