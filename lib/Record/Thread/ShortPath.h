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
/// nothing, if that was long or negative, or a slice of the series has ended.
PHASETIME_ALWAYS_INLINE bool ThreadRecorder::charge(Node &Running, Ticks Now) {
  assert(&Running == &running() && "only the innermost frame gains time");
  Ticks Before = Last.load(std::memory_order_relaxed);
  if (PHASETIME_UNLIKELY(Now - Before >= LongInterval || Now >= SliceEnd))
    return false;
  Last.store(Now, std::memory_order_relaxed);
  Running.Time.add(Now - Before);
  return true;
}

/// Does the same for the thread's unit, and moves Present on.
PHASETIME_ALWAYS_INLINE void ThreadRecorder::chargeUnit(Node &Running,
                                                        Ticks Now) {
  Ticks Earlier = std::exchange(Present, Now);
  if (Now <= Earlier)
    return;
  if (!Running.UnitTicks)
    Running.NextCharged = std::exchange(Charged, &Running);
  Running.UnitTicks += Now - Earlier;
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

/// Reads the clock into \p Now, and charges \p Running.
PHASETIME_ALWAYS_INLINE bool ThreadRecorder::tryAdvance(Lane L, Node &Running,
                                                        Ticks &Now) {
  assert(!(L & NoLane) && !Running.IsSpare && "a lane cannot charge this");
  Now = L & Frame::Sampled ? SampledTime->get() : readCPUCounter();
  if (!charge(Running, Now))
    return false;
  if (L & Frame::ForUnit)
    chargeUnit(Running, Now);
  return true;
}

PHASETIME_ALWAYS_INLINE Token ThreadRecorder::tryEnter(Lane L, NameId Phase) {
  Frame &Below = top();
  Node &From = Below.node(), *To = Tree.find(From, Phase);
  Ticks Now;
  if (PHASETIME_UNLIKELY(!To || &Below == Limit) || !tryAdvance(L, From, Now))
    return 0;
  Token T = newToken();
  To->Count.add(1);
  push(Below, *To, T | L, Now);
  PHASETIME_ASSUME(T);
  return T;
}

PHASETIME_ALWAYS_INLINE bool ThreadRecorder::tryLeave(Lane L, Frame &F,
                                                      bool IsReentry) {
  if (Ticks Now; !tryAdvance(L, F.node(), Now))
    return false;
  pop(F, IsReentry);
  return true;
}

PHASETIME_ALWAYS_INLINE bool ThreadRecorder::trySwitch(Lane L, Token T,
                                                       NameId Phase) {
  Frame &F = top();
  if (PHASETIME_UNLIKELY(F.Tag.get() - L != T))
    return false;
  Frame &Below = (&F)[-1];
  Node *To = Tree.find(Below.node(), Phase);
  Ticks Now;
  if (PHASETIME_UNLIKELY(!To) || !tryAdvance(L, F.node(), Now))
    return false;
  pop(F, /*IsReentry=*/false);
  To->Count.add(1);
  push(Below, *To, T | L, Now);
  return true;
}

PHASETIME_ALWAYS_INLINE bool ThreadRecorder::trySetSuspended(Lane L, Frame &F,
                                                             bool Suspended) {
  Node &From = F.node();
  if (Ticks Now;
      PHASETIME_UNLIKELY(From.IsSuspension == Suspended || !From.Twin) ||
      !tryAdvance(L, From, Now))
    return false;
  F.Running.publish(From.Twin);
  return true;
}

//===----------------------------------------------------------------------===//
// What the other events add to them
//===----------------------------------------------------------------------===//

/// Reads any clock into Present, and charges all that is being measured.
PHASETIME_ALWAYS_INLINE void ThreadRecorder::advance(bool TakeStep) {
  Node &Running = running();
  if (Ticks Now; PHASETIME_LIKELY(CurrentLane == PlainLane) &&
                 !Running.IsSpare && tryAdvance(PlainLane, Running, Now))
    Present = Now;
  else
    advanceInGeneral(TakeStep);
}

/// Pushes an activation at Present, whether folded or not.
PHASETIME_ALWAYS_INLINE void ThreadRecorder::activate(Node &To, Token Tag,
                                                      bool Counted) {
  if (Counted)
    To.Count.add(1);
  push(top(), To, Tag | (To.IsSpare ? NoLane : CurrentLane), Present);
  top().LostBefore = Lost.get();
  if (PHASETIME_LIKELY(!To.IsSpare))
    return;
  Leaf.get()->Count.add(Counted);
  if (!To.IsReentry)
    To.Row->Inclusive.setRunning(true, ownTime());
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
