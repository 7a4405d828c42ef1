//===- Fibers.cpp - Scopes that follow a fiber ----------------------------===//

#include "Record/Thread/ThreadRecorder.h"
#include "phasetime/Record/Fiber.h"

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

Fiber::Fiber() noexcept = default;
Fiber::Fiber(Fiber &&) noexcept = default;

Fiber &Fiber::operator=(Fiber &&Other) noexcept {
  Fiber Old(std::move(Other));
  State.swap(Old.State);
  return *this;
}

/// Returns false, for its caller to return.
static bool countStrayFiber() {
  if (ThreadRecorder *R = currentRecorder())
    R->countMisuse(Misuse::StrayLeave);
  return false;
}

Fiber::~Fiber() {
  if (!State)
    return;
  if (State->Thread)
    park();
  for (const ParkedFrame &Parked : State->Parked)
    if (ThreadRecorder *R = currentRecorder())
      R->countMisuse(Misuse::SkippedScope, Parked.Tag, Parked.Phase);
  LibraryCall Call;
  State.reset();
}

bool Fiber::resume() {
  if (PHASETIME_UNLIKELY(!State) &&
      !allocating([&] { State = std::make_unique<FiberState>(); }))
    return false;
  if (State->Thread)
    return countStrayFiber();
  State->Thread = &ThisThread;
  if (ThreadRecorder *R = currentRecorder()) {
    R->resume(*State);
  } else {
    // Its scopes may end unseen, so they must not come back later.
    State->Base = UntimedToken;
    if (!State->Parked.empty())
      State->dropParked();
  }
  return true;
}

bool Fiber::park() {
  if (!State || State->Thread != &ThisThread)
    return countStrayFiber();
  State->Thread = nullptr;
  ThreadRecorder *R = existingRecorder();
  return !R || R->park(*State) || countStrayFiber();
}
