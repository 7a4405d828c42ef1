//===- ShortPath.h - Entering and leaving a scope ---------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_THREAD_SHORTPATH_H
#define PHASETIME_LIB_RECORD_THREAD_SHORTPATH_H

#include "Record/Thread/ThreadRecorder.h"

#include <cassert>

namespace phasetime::detail {

//===----------------------------------------------------------------------===//
// The steps of every event
//===----------------------------------------------------------------------===//

/// Gives \p Running the time since the last event. Returns false, and does
/// nothing, if the clock ran backward or a slice of the series has ended.
PHASETIME_ALWAYS_INLINE bool ThreadRecorder::charge(Node &Running, Ticks Now) {
  assert(&Running == &running() && "only the innermost frame gains time");
  Ticks Before = Last.load(std::memory_order_relaxed);
  if (PHASETIME_UNLIKELY(Now < Before || Now >= SliceEnd))
    return false;
  Last.store(Now, std::memory_order_relaxed);
  Running.Time.add(Now - Before);
  return true;
}

PHASETIME_ALWAYS_INLINE void
ThreadRecorder::pushFrame(Frame &Below, Node &Running, Token Tag, Ticks Now) {
  assert(&Below == &top() && &Below != Limit && "no room for a frame");
  Frame &New = (&Below)[1];
  New.Tag.set(Tag);
  New.Running.publish(&Running);
  New.Start.set(Now);
  Top.publish(&New);
}

/// Pushes an activation of \p To, and keeps its phase's depth.
PHASETIME_ALWAYS_INLINE void ThreadRecorder::push(Frame &Below, Node &To,
                                                  Token Tag, Ticks Now) {
  assert(To.Name && !To.IsSuspension && "not a node that can be entered");
  uint32_t *Reentries = To.Reentries;
  if (PHASETIME_LIKELY(!Reentries))
    return pushFrame(Below, To, Tag, Now);
  uint32_t Outer = (&Below)[1].OuterReentries = *Reentries;
  pushFrame(Below, To, Tag | Frame::Reentered, Now);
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

//===----------------------------------------------------------------------===//
// Events on a lane, where those steps are all that there is to do
//===----------------------------------------------------------------------===//

template <Lane L>
PHASETIME_ALWAYS_INLINE Ticks ThreadRecorder::readClock() const {
  return L == Lane::Counter ? readCPUCounter() : SampledTime->get();
}

template <Lane L>
PHASETIME_ALWAYS_INLINE Token ThreadRecorder::tryEnter(NameId Phase) {
  assert(LaneFlags == Token(L) && "the lane is closed");
  Frame &Below = top();
  Node &From = Below.node(), *To = Tree.find(From, Phase);
  if (PHASETIME_UNLIKELY(!To || &Below == Limit))
    return 0;
  Ticks Now = readClock<L>();
  if (!charge(From, Now))
    return 0;
  Token T = newToken();
  To->Count.add(1);
  push(Below, *To, T | Token(L), Now);
  PHASETIME_ASSUME(T);
  return T;
}

template <Lane L>
PHASETIME_ALWAYS_INLINE bool ThreadRecorder::tryLeave(Frame &F,
                                                      bool IsReentry) {
  if (!charge(F.node(), readClock<L>()))
    return false;
  pop(F, IsReentry);
  return true;
}

template <Lane L>
PHASETIME_ALWAYS_INLINE bool ThreadRecorder::trySwitch(Token T, NameId Phase) {
  Frame &F = top(), &Below = (&F)[-1];
  if (PHASETIME_UNLIKELY(F.Tag.get() != T + Token(L)))
    return false;
  Node *To = Tree.find(Below.node(), Phase);
  Ticks Now = readClock<L>();
  if (PHASETIME_UNLIKELY(!To) || !charge(F.node(), Now))
    return false;
  pop(F, /*IsReentry=*/false);
  To->Count.add(1);
  push(Below, *To, T | Token(L), Now);
  return true;
}

template <Lane L>
PHASETIME_ALWAYS_INLINE bool ThreadRecorder::trySetSuspended(Frame &F,
                                                             bool Suspended) {
  Node &From = F.node();
  if (PHASETIME_UNLIKELY(From.IsSuspension == Suspended || !From.Twin) ||
      !charge(From, readClock<L>()))
    return false;
  F.Running.publish(From.Twin);
  return true;
}

//===----------------------------------------------------------------------===//
// What the other events add to them
//===----------------------------------------------------------------------===//

/// Reads any clock into Present, and charges all that is being measured.
inline void ThreadRecorder::advance(bool TakeStep) {
  Node &Running = running();
  Ticks Now = Config.Time.Precise ? Config.Time.read()
                                  : Present + (TakeStep ? TimeSource::Step : 0);
  Ticks Before = Last.load(std::memory_order_relaxed);
  if (!charge(Running, Now))
    chargeUnusually(Running, Now);
  Ticks Earlier = std::exchange(Present, Now);
  if (PHASETIME_UNLIKELY(HasExtras || Running.IsSpare))
    chargeExtras(Running, Before, Earlier);
  if (!Unit.get() || Now <= Earlier)
    return;
  if (!Running.UnitTicks)
    Running.NextCharged = std::exchange(Charged, &Running);
  Running.UnitTicks += Now - Earlier;
}

/// Returns the node for entering \p Phase while \p Running runs.
inline Node &ThreadRecorder::place(Node &Running, NameId Phase) {
  Node *Known = Tree.find(Running, Phase);
  return PHASETIME_LIKELY(Known) ? *Known : placeAnew(Running, Phase);
}

/// Returns the open frame with this token, or null.
inline Frame *ThreadRecorder::findFrame(Token T) const {
  for (Frame *F = &top(); F != Bottom; --F)
    if (F->token() == T)
      return F;
  return nullptr;
}

/// Return whether the phase's group is on.
inline bool ThreadRecorder::isOn(const Phase &P) {
  return Names::verdictOn(P) == SeenEpoch || askWhetherOn(P);
}
inline bool ThreadRecorder::isOn(NameId Phase) {
  return !GroupsMayBeOff || isOn(Names::entry(Phase).Descriptor);
}

/// Returns whether RecordOptions::Root admits \p Phase while \p Running runs.
inline bool ThreadRecorder::isUnderRoot(const Node &Running,
                                        NameId Phase) const {
  return !HasRoot || Running.Name || Names::entry(Phase).Name == Config.Root;
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_THREAD_SHORTPATH_H
