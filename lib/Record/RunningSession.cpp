//===- RunningSession.cpp - Which session is running ----------------------===//

#include "Record/Session.h"
#include "Record/ThreadSlot.h"

using namespace phasetime;
using namespace phasetime::detail;

// None of this has a destructor, since threads may record during exit().

/// Guards the running session, its group filter, and changes of Epoch.
static std::mutex StateLock;
static Session *RunningSession;
static uint32_t LastEpoch;
/// The number of forks between the first process and this one.
static std::atomic<uint32_t> NumForks;

std::atomic<MemoryHook> detail::MemoryHookState{MemoryHook::Unwanted};

/// Has every thread look at the running session again. Needs StateLock.
static void beginEpoch() {
  LastEpoch = LastEpoch % (ThreadSlot::NoEpoch - 1) + 1;
  Epoch = LastEpoch;
}

std::shared_ptr<Session> Session::start(RecordOptions Options) {
  std::shared_ptr<Session> New(new Session(std::move(Options)));
  std::lock_guard Guard(StateLock);
  if (RunningSession)
    return nullptr;
  RunningSession = New.get();
  New->Lineage = NumForks;
  MemoryHookState = New->Config.wants(Metric::Memory) ? MemoryHook::Unused
                                                      : MemoryHook::Unwanted;
  beginEpoch();
  return New;
}

void Session::stop() {
  std::lock_guard Guard(StateLock);
  if (RunningSession != this)
    return;
  RunningSession = nullptr;
  Epoch = 0;
}

Session::Running Session::running() {
  if (!Epoch)
    return {};
  std::lock_guard Guard(StateLock);
  if (!RunningSession)
    return {};
  return {RunningSession->shared_from_this(), RunningSession->Groups, Epoch};
}

void Session::setGroupEnabled(std::string_view Group, bool Enabled) {
  std::lock_guard Guard(StateLock);
  GroupFilter Changed = Groups ? *Groups : GroupFilter();
  Changed.Groups[std::string(Group)] = Enabled;
  Groups = GroupFilter::share(std::move(Changed));
  if (RunningSession == this)
    beginEpoch();
}

bool Session::isInherited() const { return Lineage != NumForks; }

void Session::beforeFork() { StateLock.lock(); }

void Session::afterForkInParent() { StateLock.unlock(); }

std::shared_ptr<Session> Session::afterForkInChild() {
  ++NumForks;
  Session *Old = std::exchange(RunningSession, nullptr);
  Epoch = 0;
  StateLock.unlock();

  std::shared_ptr<Session> New;
  if (Old)
    tryAllocating([&] {
      RecordOptions Options = Old->Options;
      GroupFilter Filter = Old->Groups ? *Old->Groups : GroupFilter();
      Options.Groups = Filter.Groups;
      Options.OtherGroups = Filter.Others;
      New = start(std::move(Options));
      New->setSuspended(Old->Config.window().Suspended);
    });
  reattachThisThreadAfterFork();
  return New;
}
