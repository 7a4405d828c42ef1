//===- MovingScopes.cpp - Scopes that change threads ----------------------===//
//
// The members of ThreadRecorder behind Fiber and fork.
//
//===----------------------------------------------------------------------===//

#include "Record/Thread/ShortPath.h"

using namespace phasetime;
using namespace phasetime::detail;

bool FiberState::reserve(size_t More) {
  return allocating([&] { Parked.reserve(Parked.size() + More); });
}

void FiberState::dropParked() {
  LibraryCall Call;
  for (; !Parked.empty(); Parked.pop_back()) {
    std::unique_ptr<FrameNote> Note(Parked.back().Note);
    if (Note && Note->Unit)
      Note->Unit->release();
  }
}

PHASETIME_ALWAYS_INLINE void ThreadRecorder::parkDownTo(const Frame &Base,
                                                        FiberState &Fiber) {
  for (Frame *F = &top(); F != &Base; --F) {
    if (PHASETIME_UNLIKELY(Fiber.Parked.size() == Fiber.Parked.capacity()) &&
        !Fiber.reserve(F - &Base))
      return closeDownTo(Base, Ending::Skipped);
    ParkedFrame &Parked = Fiber.Parked.emplace_back();
    Parked.Tag = F->Tag.get() & ~Token(Frame::AllFlags - Frame::Hidden);
    if (!F->is(Frame::Transparent)) {
      Parked.Phase = F->node().Name;
      Parked.IsSuspended = F->node().IsSuspension;
    }
    if (PHASETIME_LIKELY(F->isPlain())) {
      pop(*F, F->is(Frame::Reentered));
      continue;
    }
    if (FrameNote *Note = WantsLatency && Parked.Phase ? noteOf(*F) : nullptr)
      Note->EarlierNs += Config.Time.toNs(lengthOf(*F));
    Parked.Tag |= Frame::Resumed;
    Parked.Note = close(Ending::Parked);
    if (Parked.Note)
      Parked.Phase = Parked.Note->Phase;
  }
}

PHASETIME_ALWAYS_INLINE void ThreadRecorder::restore(FiberState &Fiber) {
  while (!Fiber.Parked.empty()) {
    if (!reserveFrame())
      return Fiber.dropParked();
    ParkedFrame Parked = Fiber.Parked.back();
    Fiber.Parked.pop_back();
    if (PHASETIME_LIKELY(Parked.Phase && !Parked.Note && !isFiltered()))
      activate(place(running(), Parked.Phase), Parked.Tag, /*Counted=*/false);
    else
      open(Parked.Phase, Parked.Tag, Parked.Note, /*Counted=*/false);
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
    closeDownTo(Base[-1], Ending::Parked);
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
