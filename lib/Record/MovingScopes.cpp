//===- MovingScopes.cpp - Scopes that change threads ----------------------===//
//
// The members of ThreadRecorder behind Handoff, Fiber and fork. Trees belong to
// threads, so whatever moves is described by names and looked up anew.
//
//===----------------------------------------------------------------------===//

#include "Record/ThreadRecorder.h"

using namespace phasetime;
using namespace phasetime::detail;

Handoff ThreadRecorder::capture() const {
  Handoff Here;
  const Node *N = &Tree[running().Context];
  Here.Path.resize(N->PathLength);
  for (; N->PathLength; N = &Tree[N->parent()])
    Here.Path[N->PathLength - 1] = N->name();
  return Here;
}

uint32_t ThreadRecorder::contextOf(const Handoff &From) {
  uint32_t Context = ThreadTree::Root;
  for (NameId Phase : From.Path)
    if (Filter.admits(Phase, Context == ThreadTree::Root))
      Context = Tree.enter(Context, Phase).Context;
  return Context;
}

std::vector<FrameNote> ThreadRecorder::describeFramesAbove(const Frame &Base) {
  std::vector<FrameNote> Frames(&Stack.top() - &Base);
  const Frame *F = &Base;
  for (FrameNote &Described : Frames) {
    if (const FrameNote *Note = Stack.noteOf(*++F))
      Described = *Note;
    else
      Described.Phase = F->node().name();
    Described.Id = F->token();
    Described.EarlierNs += Time.toNs(Time.last() - F->Start.get());
    if (!F->is(Frame::Transparent))
      Described.Suspended = F->node().kind() == Node::Suspension;
  }
  return Frames;
}

void ThreadRecorder::restore(std::vector<FrameNote> &Frames) {
  for (FrameNote &Note : Frames)
    push(std::move(Note), /*Counted=*/false);
  Frames.clear();
}

void ThreadRecorder::resume(FiberState &Fiber) {
  // The base keeps its token, so that a mark made in the fiber stays valid.
  if (Fiber.Base < Config.FirstToken)
    Fiber.Base = newToken();
  FrameNote Base;
  Base.Id = Fiber.Base;
  Node &From = advance(/*TakeStep=*/false);
  push(std::move(Base), /*Counted=*/false);
  restore(Fiber.Parked);
  handOver(From);
}

bool ThreadRecorder::park(FiberState &Fiber) {
  const Frame *Base = Stack.find(Fiber.Base);
  // If it was running when the recording began, every scope here is its own.
  if (!Base && Fiber.Base < Config.FirstToken)
    Base = &Stack.bottom();
  if (!Base)
    return false;
  Node &From = advance(/*TakeStep=*/false);
  if (!tryAllocating([&] { Fiber.Parked = describeFramesAbove(*Base); }))
    popTo(*Base, /*Skipped=*/true);
  while (&Stack.top() >= Base && !Stack.isEmpty())
    pop(Ending::Parked);
  handOver(From);
  return true;
}

void ThreadRecorder::inheritScopes(ThreadRecorder &Other) {
  std::vector<FrameNote> Frames;
  tryAllocating(
      [&] { Frames = Other.describeFramesAbove(Other.Stack.bottom()); });
  for (FrameNote &Note : Frames)
    Note.EarlierNs = 0;
  Node &From = advance(/*TakeStep=*/false);
  restore(Frames);
  handOver(From);
}
