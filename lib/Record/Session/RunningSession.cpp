//===- RunningSession.cpp - Which session is running ----------------------===//
//
// None of this has a destructor, since threads may record during exit(), and
// none of it takes a lock, which a collector could stop a thread in.
//
//===----------------------------------------------------------------------===//

#include "Host/Process.h"
#include "Record/Session/Session.h"
#include "Record/Subjects/Subjects.h"

#include <thread>

using namespace phasetime;
using namespace phasetime::detail;

// On a cache line of its own, since every scope reads it.
alignas(64) std::atomic<uint32_t> detail::Epoch{0};
std::atomic<MemoryHook> detail::MemoryHookState{MemoryHook::Unwanted};

static std::atomic<Session *> RunningSession;
/// The threads between reading RunningSession and copying its Self.
static std::atomic<unsigned> NumSessionSeekers;

static uint32_t newEpoch() {
  static std::atomic<uint32_t> NumEpochs;
  return NumEpochs++ % (NoEpoch - 1) + 1;
}

std::shared_ptr<Session> Session::start(RecordOptions Options,
                                        const Scheduler *System) {
  std::shared_ptr<Session> New(new Session(std::move(Options)));
  if (System)
    New->Config.System = System;
  New->Self = New;
  if (Session *None = nullptr;
      !RunningSession.compare_exchange_strong(None, New.get())) {
    New->Self.reset();
    return nullptr;
  }
  MemoryHookState = New->Config.wants(Metric::Memory) ? MemoryHook::Unused
                                                      : MemoryHook::Unwanted;
  clearSubjects();
  setSubjectsSuspended(false);
  Epoch = newEpoch();
  return New;
}

void Session::stop() {
  if (RunningSession != this || !Epoch.exchange(0))
    return;
  RunningSession = nullptr;
  // A seeker needs nanoseconds. If one has been stopped, the session is leaked.
  for (unsigned Tries = 0; NumSessionSeekers; ++Tries) {
    if (Tries == 100)
      return;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  Self.reset();
}

Session::Running Session::running() {
  Running Now;
  // If the epoch is stale by now, the caller will only come here again.
  Now.Epoch = Epoch;
  if (!Now.Epoch)
    return Now;
  ++NumSessionSeekers;
  if (Session *Found = RunningSession)
    Now.Current = Found->Self;
  --NumSessionSeekers;
  return Now;
}

ThreadRecorder &Session::addRecorder(const std::shared_ptr<Session> &Owner,
                                     std::string_view Name, bool IsNewThread) {
  auto *New = new Member(Owner->Config, Name);
  New->ThreadId = currentThreadId();
  New->IsNewThread = IsNewThread;
  New->Owner = Owner;
  pushFront(Owner->Arrivals, New, New->NextArrival);
  return *New;
}

bool Session::owns(const ThreadRecorder &R) const {
  return static_cast<const Member &>(R).Owner.get() == this;
}

void Session::setGroupEnabled(std::string_view Group, bool Enabled) {
  Config.Groups.set(Group, Enabled);
  // A new epoch has every thread ask again about each phase.
  for (uint32_t Seen = Epoch;
       Seen && !Epoch.compare_exchange_weak(Seen, newEpoch());)
    continue;
}

std::shared_ptr<Session> Session::afterForkInChild() {
  Session *Old = RunningSession.exchange(nullptr);
  Epoch = 0;
  NumSessionSeekers = 0;
  UnitState::ReadGuard::afterForkInChild();

  std::shared_ptr<Session> New;
  if (Old)
    tryAllocating([&] {
      RecordOptions Options = Old->Options;
      Old->Config.Groups.copyTo(Options);
      New = start(std::move(Options));
      New->setSuspended(Old->Config.window().Suspended);
    });
  reattachThisThreadAfterFork();
  return New;
}
