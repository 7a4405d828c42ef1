//===- ThreadSlot.h - How a thread finds its recorder -----------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_THREADSLOT_H
#define PHASETIME_LIB_RECORD_THREADSLOT_H

#include "Record/Limits.h"

#include <cstdint>

namespace phasetime::detail {

class ThreadRecorder;

/// A thread's own state. It needs no constructor or destructor, so it is valid
/// from a thread's first instruction to its last.
struct ThreadSlot {
  /// Never the value of Epoch.
  static constexpr uint32_t NoEpoch = ~uint32_t(0);

  /// Each equals Epoch while that fast path is open to this thread.
  uint32_t CounterPathEpoch = NoEpoch;
  uint32_t SampledPathEpoch = NoEpoch;
  /// Null until the thread records something. It may belong to a session that
  /// has stopped.
  ThreadRecorder *Recorder = nullptr;
  /// The epoch in which Recorder was last brought up to date.
  uint32_t SeenEpoch = NoEpoch;
  /// The number of LibraryCalls in progress.
  uint32_t CallDepth = 0;
  /// Whether the thread is the library's own, or is exiting.
  bool Excluded = false;
  /// From setThreadName().
  char Name[limits::ThreadNameLength + 1] = {};
};

/// Not thread_local, whose every use elsewhere would test for an initialiser.
extern __thread ThreadSlot ThisThread;

/// Marks a call into the library. While one is in progress, scopes on this
/// thread, such as an instrumented allocator's, record nothing. It also keeps
/// the host's errno.
class LibraryCall {
public:
  LibraryCall();
  LibraryCall(const LibraryCall &) = delete;
  LibraryCall &operator=(const LibraryCall &) = delete;
  ~LibraryCall();

  /// Mark a call that begins in one function and ends in another.
  static void begin();
  static void end();

  /// Returns whether the library called the host, which called it back.
  bool isNested() const { return ThisThread.CallDepth > 1; }

  /// Returns whether this call may touch the thread's recorder.
  bool mayRecord() const { return MayRecord; }

  /// Returns the thread's recorder in the running session, making it if need
  /// be. Returns null if there is no session, or the call may not record.
  ThreadRecorder *recorder() const;

  /// Returns the recorder that holds the thread's open scopes, if any does,
  /// even if its session has stopped.
  ThreadRecorder *existingRecorder() const {
    return MayRecord ? ThisThread.Recorder : nullptr;
  }

private:
  int SavedErrno;
  bool MayRecord;
};

/// Leaves the calling thread, one of the library's own, out of every profile.
void excludeThisThread();

/// Ends the calling thread's open scopes and hands its recorder back to its
/// session. Call it inside a LibraryCall.
void retireThisThread();

/// Moves the calling thread's open scopes to a new recorder in the running
/// session. Takes none of the old one's locks, which a fork may have left held.
void reattachThisThreadAfterFork();

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_THREADSLOT_H
