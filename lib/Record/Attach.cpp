//===- Attach.cpp - Giving a thread a recorder, and taking it back --------===//

#include "Record/Attach.h"
#include "Host/Process.h"
#include "Record/Session/Session.h"

using namespace phasetime;
using namespace phasetime::detail;

static Frame ClosedFrame{SingleWriter<Token>(Frame::BottomTag)};
Cursor detail::ClosedCursor{SingleWriter<Frame *>(&ClosedFrame)};
PHASETIME_THREAD_LOCAL ThreadSlot detail::ThisThread;

static ThreadRecorder *detachThisThread() {
  ThreadRecorder *R = ownRecorder();
  ThisThread.Own = &ClosedCursor;
  return R;
}

void detail::retireThisThread() {
  LibraryCall Call;
  if (ThreadRecorder *R = detachThisThread()) {
    R->retire();
    Session::release(*R);
  }
}

void detail::retireThisThreadIfIdle() {
  if (ThreadRecorder *R = ownRecorder(); R && !R->mark())
    retireThisThread();
}

void detail::excludeThisThread() {
  ThisThread.Excluded = true;
  retireThisThread();
}

static std::string nameOfThisThread() {
  return ThisThread.Name[0] ? ThisThread.Name : currentThreadName();
}

/// A scope in a later destructor gets a new recorder, and calls this again.
static void onThreadExit() {
  // The system's name for the thread may have been set after its first scope.
  if (ThreadRecorder *R = ownRecorder())
    allocating([&] { R->setName(nameOfThisThread()); });
  ThisThread.Exiting = true;
  retireThisThread();
}

/// Call inside a LibraryCall.
static ThreadRecorder *attachThisThread() {
  Session::Running Now = Session::running();
  if (!Now.Current || ThisThread.Excluded)
    return nullptr;
  if (ThreadRecorder *R = ownRecorder(); R && !Now.Current->owns(*R))
    retireThisThread();
  if (!ownRecorder() && !tryAllocating([&] {
        callAtThreadExit(onThreadExit);
        ThisThread.Own =
            &Session::addRecorder(Now.Current, nameOfThisThread(),
                                  /*IsNewThread=*/!ThisThread.Exiting);
      })) {
    Now.Current->countLostScope();
    return nullptr;
  }
  ownRecorder()->setEpoch(Now.Epoch);
  return ownRecorder();
}

ThreadRecorder *detail::catchUp() {
  if (!probesOn() || isInLibraryCall())
    return nullptr;
  LibraryCall Call;
  return attachThisThread();
}

void detail::reattachThisThreadAfterFork() {
  if (ThreadRecorder *Old = detachThisThread())
    if (ThreadRecorder *New = attachThisThread())
      New->inheritScopes(*Old);
}
