//===- MovingScopes.cpp - Scopes that change threads ----------------------===//
//
// The members of ThreadRecorder behind Fiber and fork.
//
//===----------------------------------------------------------------------===//

#include "Record/Thread/ShortPath.h"

using namespace phasetime;
using namespace phasetime::detail;

void FiberState::dropParked() {
  LibraryCall Call;
  for (; !Parked.empty(); Parked.pop_back()) {
    std::unique_ptr<FrameNote> Note(Parked.back().Note);
    if (Note && Note->Unit)
      Note->Unit->release();
  }
}

void ThreadRecorder::parkDownTo(const Frame &Base, FiberState &Fiber) {
  size_t Count = &top() - &Base;
  if (PHASETIME_UNLIKELY(Fiber.Parked.capacity() < Count) &&
      !allocating([&] { Fiber.Parked.reserve(Count); }))
    return closeDownTo(Base, Ending::Skipped);

  for (Frame *F = &top(); F != &Base; --F) {
    ParkedFrame Parked{F->Tag.get() & ~Token(Frame::AllFlags - Frame::Hidden)};
    if (!F->is(Frame::Transparent)) {
      Parked.Phase = F->node().Name;
      Parked.IsSuspended = F->node().IsSuspension;
      if (FrameNote *Note = WantsLatency ? noteOf(*F) : nullptr)
        Note->EarlierNs += Config.Time.toNs(Present - F->Start.get());
    }
    if ((Parked.Note = close(Ending::Parked)))
      Parked.Phase = Parked.Note->Phase;
    Fiber.Parked.push_back(Parked);
  }
}

void ThreadRecorder::restore(FiberState &Fiber) {
  while (!Fiber.Parked.empty()) {
    if (!reserveFrame())
      return Fiber.dropParked();
    ParkedFrame Parked = Fiber.Parked.back();
    Fiber.Parked.pop_back();
    open(Parked.Phase, Parked.Tag | Frame::Resumed, Parked.Note,
         /*Counted=*/false);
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
  if (Base)
    if (FrameNote *Note = close(Ending::Parked))
      recycle(Note);
  return true;
}

void ThreadRecorder::inheritScopes(ThreadRecorder &Other) {
  FiberState Scopes;
  Other.parkDownTo(*Other.Bottom, Scopes);
  for (ParkedFrame &Parked : Scopes.Parked)
    if (Parked.Note)
      Parked.Note->EarlierNs = 0;
  advance(/*TakeStep=*/false);
  restore(Scopes);
}
