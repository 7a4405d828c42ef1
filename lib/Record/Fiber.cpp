//===- Fiber.cpp - Scopes that follow a fiber -----------------------------===//

#include "phasetime/Record/Fiber.h"
#include "Record/ThreadRecorder.h"
#include "Record/ThreadSlot.h"

using namespace phasetime;
using namespace phasetime::detail;

Fiber::Fiber() noexcept = default;
Fiber::Fiber(Fiber &&) noexcept = default;

Fiber &Fiber::operator=(Fiber &&Other) noexcept {
  Fiber Old(std::move(Other));
  State.swap(Old.State);
  return *this;
}

static void countMisuse(const LibraryCall &Call, uint64_t MisuseCounts::*Kind,
                        uint64_t Times = 1) {
  if (ThreadRecorder *R = Call.recorder())
    R->countMisuse(Kind, Times);
}

Fiber::~Fiber() {
  if (!State)
    return;
  if (State->Thread)
    park();
  LibraryCall Call;
  if (!State->Parked.empty())
    countMisuse(Call, &MisuseCounts::SkippedScopes, State->Parked.size());
  State.reset();
}

bool Fiber::resume() {
  LibraryCall Call;
  if (!State && !tryAllocating([&] { State = std::make_unique<FiberState>(); }))
    return false;
  if (State->Thread) {
    countMisuse(Call, &MisuseCounts::StrayLeaves);
    return false;
  }
  State->Thread = &ThisThread;
  if (ThreadRecorder *R = Call.recorder()) {
    R->resume(*State);
  } else {
    // Its scopes may end unseen, so they must not come back later.
    State->Base = UntimedToken;
    State->Parked.clear();
  }
  return true;
}

bool Fiber::park() {
  LibraryCall Call;
  if (!State || State->Thread != &ThisThread) {
    countMisuse(Call, &MisuseCounts::StrayLeaves);
    return false;
  }
  State->Thread = nullptr;
  ThreadRecorder *R = Call.existingRecorder();
  if (!R || R->park(*State))
    return true;
  countMisuse(Call, &MisuseCounts::StrayLeaves);
  return false;
}
