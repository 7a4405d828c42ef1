//===- FastPaths.h - ThreadRecorder's common cases --------------*- C++ -*-===//
//
// None of this calls a function or allocates, so it needs no LibraryCall. A
// clock that ran backward, and a sampler's tick, are left to the general path.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_RECORD_FASTPATHS_H
#define PHASETIME_LIB_RECORD_FASTPATHS_H

#include "Record/ThreadRecorder.h"

namespace phasetime::detail {

/// Returns the tag of a frame with token \p T and no flags but its path's. No
/// value of \p T, however wrong, gives the tag of any other kind of frame.
template <FastPath Path> Token plainTag(Token T) {
  return (T & ~Token(Frame::AllFlags)) | Frame::flagFor(Path);
}

template <FastPath Path>
[[gnu::always_inline]] inline bool ThreadRecorder::tryAdvance(Node &Running,
                                                              Ticks &Now) {
  Ticks Last = Time.last();
  if constexpr (Path == FastPath::Sampled) {
    Now = Last;
    return PHASETIME_LIKELY(Time.readSampled() == Last);
  }
  Now = Time.readCounter();
  if (PHASETIME_UNLIKELY(Now < Last))
    return false;
  advanceTo(Running, Last, Now);
  return true;
}

template <FastPath Path>
[[gnu::always_inline]] inline Token
ThreadRecorder::tryPush(Frame &Top, Node &From, Node &To, Token Flags) {
  Ticks Now;
  if (PHASETIME_UNLIKELY(!Stack.hasRoom(Top)) || !tryAdvance<Path>(From, Now))
    return 0;
  Token T = newToken();
  if (!T)
    __builtin_unreachable();
  To.Count.add(1);
  Stack.push(Top, To, T | Flags, Now);
  handOverTime(From, To, Now);
  return T;
}

template <FastPath Path>
[[gnu::always_inline]] inline Token
ThreadRecorder::tryEnterPlain(NameId Phase) {
  Frame &Top = Stack.top();
  Node &From = Top.node(), &To = Tree.guess(Phase);
  if (PHASETIME_UNLIKELY(To.Key !=
                         Node::makeKey(From.Context, Node::Entry, Phase)))
    return 0;
  return tryPush<Path>(Top, From, To, FrameFlags);
}

template <FastPath Path>
[[gnu::always_inline]] inline Token ThreadRecorder::tryEnter(NameId Phase) {
  Frame &Top = Stack.top();
  Node &From = Top.node();
  if (Node *To = Tree.find(Node::makeKey(From.Context, Node::Entry, Phase))) {
    Tree.remember(*To);
    return tryPush<Path>(Top, From, *To, FrameFlags);
  }
  Node *To = Tree.find(Node::makeKey(From.Context, Node::Reentry, Phase));
  if (!To || Phase >= Reentries.size())
    return 0;
  Token T = tryPush<Path>(Top, From, *To, FrameFlags | Frame::Reentered);
  if (T)
    noteReentry(*To);
  return T;
}

template <FastPath Path>
[[gnu::always_inline]] inline bool ThreadRecorder::tryLeavePlain(Token T) {
  Frame &Top = Stack.top();
  if (PHASETIME_UNLIKELY(Top.Tag.get() != plainTag<Path>(T)))
    return false;
  Node &From = Top.node(), &To = (&Top)[-1].node();
  Ticks Now;
  if (!tryAdvance<Path>(From, Now))
    return false;
  handOverTime(From, To, Now);
  Stack.pop(Top);
  return true;
}

template <FastPath Path>
[[gnu::always_inline]] inline bool ThreadRecorder::tryLeave(Token T) {
  Frame &Top = Stack.top();
  Token Tag = Top.Tag.get();
  Node &From = Top.node();
  Ticks Now;
  if (PHASETIME_UNLIKELY((Tag & ~Token(Frame::Observed | Frame::Reentered)) !=
                         plainTag<Path>(T)) ||
      !tryAdvance<Path>(From, Now))
    return false;

  if (Window In = Config.window(); Tag & Frame::Observed && !In.Suspended) {
    Ticks Start = Top.Start.get();
    if (WantsLatency) {
      LiveHistogram *Latency = From.Extras->Latency;
      if (PHASETIME_UNLIKELY(
              !Latency ||
              !Latency->tryAdd(Time.toNs(Now - Start), In.Generation)))
        return false;
    }
    if (Events)
      Events->push(From.name(), Start, Now, {});
  }
  if (Tag & Frame::Reentered)
    --Reentries[From.name()];
  handOverTime(From, (&Top)[-1].node(), Now);
  Stack.pop(Top);
  return true;
}

template <FastPath Path>
[[gnu::always_inline]] inline bool ThreadRecorder::tryReplace(Frame &Top,
                                                              NameId Phase) {
  Node &From = Top.node();
  Node *To =
      Tree.find(Node::makeKey((&Top)[-1].node().Context, Node::Entry, Phase));
  Ticks Now;
  if (PHASETIME_UNLIKELY(!To) || !tryAdvance<Path>(From, Now))
    return false;
  To->Count.add(1);
  Top.Running.publish(To);
  Top.Start.set(Now);
  handOverTime(From, *To, Now);
  return true;
}

template <FastPath Path>
[[gnu::always_inline]] inline bool
ThreadRecorder::trySwitchPlain(Token T, NameId Phase) {
  Frame &Top = Stack.top();
  return PHASETIME_LIKELY(Top.Tag.get() == plainTag<Path>(T)) &&
         tryReplace<Path>(Top, Phase);
}

template <FastPath Path>
[[gnu::always_inline]] inline bool
ThreadRecorder::trySwitchInUnit(Token T, NameId Phase) {
  Frame &Top = Stack.top();
  if (Top.Tag.get() != (plainTag<Path>(T) | Frame::Noted))
    return false;
  FrameNote &Note = Stack.innermostNote();
  if (Note.From || !tryReplace<Path>(Top, Phase))
    return false;
  Note.Phase = Phase;
  return true;
}

[[gnu::always_inline]] inline bool
ThreadRecorder::tryAddToCounter(NameId Counter, uint64_t Amount) {
  Node *N = Tree.find(Node::makeKey(ThreadTree::Root, Node::Counter, Counter));
  if (N)
    N->Count.add(Amount);
  return N;
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_FASTPATHS_H
