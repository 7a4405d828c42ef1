//===- ThreadSlot.cpp - How a thread finds its recorder -------------------===//

#include "Record/ThreadSlot.h"
#include "Host/Process.h"
#include "Record/Session.h"
#include "Record/ThreadRecorder.h"

#include <cerrno>

using namespace phasetime;
using namespace phasetime::detail;

__thread ThreadSlot detail::ThisThread;

LibraryCall::LibraryCall()
    : SavedErrno(errno),
      MayRecord(!ThisThread.CallDepth && !ThisThread.Excluded) {
  begin();
}

LibraryCall::~LibraryCall() {
  end();
  errno = SavedErrno;
}

void LibraryCall::begin() {
  ThreadSlot &Slot = ThisThread;
  ++Slot.CallDepth;
  Slot.CounterPathEpoch = Slot.SampledPathEpoch = ThreadSlot::NoEpoch;
}

void LibraryCall::end() {
  ThreadSlot &Slot = ThisThread;
  if (--Slot.CallDepth || !Slot.Recorder || Slot.Excluded)
    return;
  FastPath Path = Slot.Recorder->fastPath();
  if (Path == FastPath::Counter)
    Slot.CounterPathEpoch = Slot.SeenEpoch;
  else if (Path == FastPath::Sampled)
    Slot.SampledPathEpoch = Slot.SeenEpoch;
}

void detail::retireThisThread() {
  ThisThread.SeenEpoch = ThreadSlot::NoEpoch;
  if (ThreadRecorder *R = std::exchange(ThisThread.Recorder, nullptr))
    Session::retire(*R);
}

void detail::excludeThisThread() {
  LibraryCall Call;
  ThisThread.Excluded = true;
  retireThisThread();
}

static std::string nameOfThisThread() {
  return ThisThread.Name[0] ? ThisThread.Name : currentThreadName();
}

static void onThreadExit() {
  LibraryCall Call;
  // The system's name for the thread may have been set after its first scope.
  if (ThreadRecorder *R = ThisThread.Recorder)
    tryAllocating([&] { R->setName(nameOfThisThread()); });
  // A recorder made later in the thread's teardown would never be freed.
  excludeThisThread();
}

/// Brings the calling thread up to date with the running session.
static ThreadRecorder *catchUp() {
  ThreadSlot &Slot = ThisThread;
  Session::Running Now = Session::running();
  if (!Now.Current)
    return nullptr;
  if (Slot.Recorder && &Slot.Recorder->session() != Now.Current.get())
    retireThisThread();
  if (!Slot.Recorder && !tryAllocating([&] {
        callAtThreadExit(onThreadExit);
        Slot.Recorder =
            &Now.Current->addRecorder(nameOfThisThread(), currentThreadId());
      })) {
    Now.Current->countLostScope();
    return nullptr;
  }
  Slot.Recorder->setGroupFilter(std::move(Now.Groups));
  Slot.SeenEpoch = Now.Epoch;
  return Slot.Recorder;
}

ThreadRecorder *LibraryCall::recorder() const {
  uint32_t Current = Epoch.load(std::memory_order_relaxed);
  if (!MayRecord || !Current)
    return nullptr;
  return ThisThread.SeenEpoch == Current ? ThisThread.Recorder : catchUp();
}

void detail::reattachThisThreadAfterFork() {
  ThisThread.SeenEpoch = ThreadSlot::NoEpoch;
  ThreadRecorder *Old = std::exchange(ThisThread.Recorder, nullptr);
  if (!Old)
    return;
  if (ThreadRecorder *New = catchUp())
    New->inheritScopes(*Old);
}
