//===- Attach.h - The calling thread's recorder -----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_ATTACH_H
#define PHASETIME_LIB_RECORD_ATTACH_H

#include "Record/Thread/ThreadRecorder.h"

#include <cassert>

namespace phasetime::detail {

/// Brings the calling thread up to date with the running session.
ThreadRecorder *catchUp();

inline ThreadRecorder &recorderAt(Cursor *C) {
  assert(C != &ClosedCursor && "the cursor has not passed a test");
  return *static_cast<ThreadRecorder *>(C);
}

/// Returns the thread's recorder in the running session, making it if need be.
/// Returns null if there is no session, or during a LibraryCall.
inline ThreadRecorder *currentRecorder() {
  Cursor *C = ThisThread.Current;
  if (PHASETIME_LIKELY(C->SeenEpoch == Epoch.load(std::memory_order_relaxed)))
    return &recorderAt(C);
  return catchUp();
}

/// Returns the thread's recorder, if it has one, even during a LibraryCall.
inline ThreadRecorder *ownRecorder() {
  Cursor *C = ThisThread.Own;
  return C == &ClosedCursor ? nullptr : &recorderAt(C);
}

/// Returns the recorder that holds the thread's open scopes, even if its
/// session has stopped. Returns null if there is none, or during a LibraryCall.
inline ThreadRecorder *existingRecorder() {
  if (PHASETIME_UNLIKELY(ThisThread.Current == &ClosedCursor) &&
      isInLibraryCall())
    return nullptr;
  return ownRecorder();
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_ATTACH_H
