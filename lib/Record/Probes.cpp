//===- Probes.cpp - What the inline probes call ---------------------------===//
//
// A hot call tries ever more general paths, each in a function of its own so
// that the first is straight-line code.
//
//===----------------------------------------------------------------------===//

#include "Record/FastPaths.h"
#include "Record/Hooks.h"
#include "Record/ThreadSlot.h"

using namespace phasetime;
using namespace phasetime::detail;

// On a cache line of its own, since every probe reads it.
alignas(64) std::atomic<uint32_t> detail::Epoch{0};

/// Returns the token of a scope for which there is no recorder.
static Token unrecordedToken() {
  return Epoch.load(std::memory_order_relaxed) ? InactiveToken : UntimedToken;
}

/// Has \p Action act on the open scope \p T, and counts misuse if it finds
/// none.
template <typename Fn> static bool actOnScope(Token T, Fn Action) {
  LibraryCall Call;
  if (T == InactiveToken || !Call.mayRecord())
    return true;
  if (ThreadRecorder *R = Call.existingRecorder(); R && Action(*R))
    return true;
  ThreadRecorder *R = Call.recorder();
  if (R)
    R->countUnmatched(T);
  return !R;
}

[[gnu::noinline]] static Token enterInGeneral(const Phase &P) noexcept {
  LibraryCall Call;
  if (ThreadRecorder *R = Call.recorder())
    return R->enter(Names::idOf(P));
  return Call.mayRecord() ? unrecordedToken() : InactiveToken;
}

template <FastPath Path>
[[gnu::noinline]] static Token enterOnPath(const Phase &P,
                                           ThreadRecorder &R) noexcept {
  Token T = R.tryEnter<Path>(Names::peek(P));
  return PHASETIME_UNLIKELY(!T) ? enterInGeneral(P) : T;
}

template <FastPath Path>
[[gnu::always_inline]] static inline Token enterPlainly(const Phase &P,
                                                        ThreadRecorder &R) {
  Token T = R.tryEnterPlain<Path>(Names::peek(P));
  return PHASETIME_UNLIKELY(!T) ? enterOnPath<Path>(P, R) : T;
}

Token detail::enter(const Phase &P) noexcept {
  ThreadSlot &Slot = ThisThread;
  uint32_t Current = Epoch.load(std::memory_order_relaxed);
  if (PHASETIME_LIKELY(Slot.CounterPathEpoch == Current))
    return enterPlainly<FastPath::Counter>(P, *Slot.Recorder);
  if (PHASETIME_LIKELY(Slot.SampledPathEpoch == Current))
    return enterPlainly<FastPath::Sampled>(P, *Slot.Recorder);
  return enterInGeneral(P);
}

Token detail::enter(std::string_view Name, std::string_view Group) noexcept {
  return enter(Names::intern(Name, Group).Descriptor);
}

Token detail::enter(const Phase &P, const Handoff *From, Unit *For) noexcept {
  LibraryCall Call;
  if (ThreadRecorder *R = Call.recorder())
    return R->enter(Names::idOf(P), From, UnitState::of(For));
  return Call.mayRecord() ? unrecordedToken() : InactiveToken;
}

[[gnu::noinline]] static bool leaveInGeneral(Token T) noexcept {
  bool Skipped = false;
  bool Found = actOnScope(T, [&](ThreadRecorder &R) {
    Skipped = R.mark() != T;
    return R.leave(T);
  });
  return Found && !Skipped;
}

[[gnu::noinline]] static bool leaveOnPath(Token T, ThreadRecorder &R) noexcept {
  return R.tryLeave<FastPath::Counter>(T) || R.tryLeave<FastPath::Sampled>(T) ||
         leaveInGeneral(T);
}

bool detail::leave(Token T) noexcept {
  ThreadRecorder *R = ThisThread.Recorder;
  if (PHASETIME_UNLIKELY(!R))
    return leaveInGeneral(T);
  return PHASETIME_LIKELY(R->tryLeavePlain<FastPath::Counter>(T)) ||
         PHASETIME_LIKELY(R->tryLeavePlain<FastPath::Sampled>(T)) ||
         leaveOnPath(T, *R);
}

[[gnu::noinline]] static Token switchInGeneral(Token T,
                                               const Phase &P) noexcept {
  bool Switched = false;
  actOnScope(T, [&](ThreadRecorder &R) {
    return Switched = R.switchTo(T, Names::idOf(P));
  });
  return Switched ? T : enterInGeneral(P);
}

template <FastPath Path>
[[gnu::noinline]] static Token switchOnPath(Token T, const Phase &P,
                                            ThreadRecorder &R) noexcept {
  return R.trySwitchInUnit<Path>(T, Names::peek(P)) ? T : switchInGeneral(T, P);
}

template <FastPath Path>
[[gnu::always_inline]] static inline Token
switchPlainly(Token T, const Phase &P, ThreadRecorder &R) {
  return PHASETIME_LIKELY(R.trySwitchPlain<Path>(T, Names::peek(P)))
             ? T
             : switchOnPath<Path>(T, P, R);
}

Token detail::switchTo(Token T, const Phase &P) noexcept {
  ThreadSlot &Slot = ThisThread;
  uint32_t Current = Epoch.load(std::memory_order_relaxed);
  if (PHASETIME_LIKELY(Slot.CounterPathEpoch == Current))
    return switchPlainly<FastPath::Counter>(T, P, *Slot.Recorder);
  if (PHASETIME_LIKELY(Slot.SampledPathEpoch == Current))
    return switchPlainly<FastPath::Sampled>(T, P, *Slot.Recorder);
  return switchInGeneral(T, P);
}

bool detail::setSuspended(Token T, bool Suspended) noexcept {
  // The leave of an untimed scope will count it.
  return T == UntimedToken || actOnScope(T, [&](ThreadRecorder &R) {
           return R.setSuspended(T, Suspended);
         });
}

Token detail::suspendInnermost() noexcept {
  LibraryCall Call;
  ThreadRecorder *R = Call.existingRecorder();
  return R ? R->suspendInnermost() : InactiveToken;
}

bool detail::wantsDetail() noexcept {
  ThreadRecorder *R = ThisThread.Recorder;
  return R && R->hasTimeline() && probesOn();
}

void detail::setDetail(Token T, std::string_view Text) noexcept {
  LibraryCall Call;
  if (ThreadRecorder *R = Call.existingRecorder(); R && R->hasTimeline())
    R->setDetail(T, Text);
}

Token detail::mark() noexcept {
  LibraryCall Call;
  ThreadRecorder *R = Call.recorder();
  return R ? R->mark() : UntimedToken;
}

bool detail::unwind(Token Mark) noexcept {
  if (Mark == UntimedToken && !ThisThread.Recorder)
    return true;
  return actOnScope(Mark, [&](ThreadRecorder &R) { return R.unwind(Mark); });
}

void detail::addToCounter(const Phase &Name, const char *Description,
                          uint64_t Amount) noexcept {
  ThreadSlot &Slot = ThisThread;
  uint32_t Current = Epoch.load(std::memory_order_relaxed);
  if ((Slot.CounterPathEpoch == Current || Slot.SampledPathEpoch == Current) &&
      Slot.Recorder->tryAddToCounter(Names::peek(Name), Amount))
    return;
  LibraryCall Call;
  if (ThreadRecorder *R = Call.recorder()) {
    NameId Id = Names::idOf(Name);
    Names::describe(Id, Description);
    R->addToCounter(Id, Amount);
  }
}

unsigned Phase::depth() const {
  LibraryCall Call;
  ThreadRecorder *R = Call.recorder();
  return R ? R->depth(Names::idOf(*this)) : 0;
}
