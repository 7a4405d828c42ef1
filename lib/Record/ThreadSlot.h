//===- ThreadSlot.h - How a thread finds its recorder -----------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_THREADSLOT_H
#define PHASETIME_LIB_RECORD_THREADSLOT_H

#include "Record/Limits.h"
#include "Record/Support.h"

#include <cerrno>
#include <utility>

namespace phasetime::detail {

struct Frame;

/// Never a value of Epoch, nor the complement of one.
inline constexpr uint32_t NoEpoch = 0x7fffffff;

/// The part of a ThreadRecorder that a scope tests before it uses the rest.
struct Cursor {
  /// The innermost frame.
  SingleWriter<Frame *> Top;
  /// The epoch in which the recorder was last brought up to date.
  uint32_t SeenEpoch = NoEpoch;
  /// Equals SeenEpoch while the thread is on the PlainLane; otherwise NoEpoch.
  uint32_t PlainEpoch = NoEpoch;
  /// The memory of a unit that has gone, for the thread's next one.
  void *ReusableUnit = nullptr;
};

/// Fails every test, so that a scope need not test for null.
extern Cursor ClosedCursor;

/// A thread's own state. It needs no constructor or destructor, so it is valid
/// from a thread's first instruction to its last.
struct ThreadSlot {
  /// Equals Own, except during a LibraryCall, when it is ClosedCursor.
  Cursor *Current = &ClosedCursor;
  /// The thread's recorder, which may belong to a session that has stopped.
  Cursor *Own = &ClosedCursor;
  /// The number of LibraryCalls in progress, and where on the stack the
  /// outermost began. The address is only ever compared.
  uint32_t CallDepth = 0;
  uintptr_t CallAddress = 0;
  /// Whether the thread is the library's own.
  bool Excluded = false;
  /// Whether the thread has been counted as exited.
  bool Exiting = false;
  /// From setThreadName().
  char Name[limits::ThreadNameLength + 1] = {};
};

extern PHASETIME_THREAD_LOCAL ThreadSlot ThisThread;

/// Marks work that may call the host back, as allocating does. Meanwhile the
/// scopes on this thread record nothing. It also keeps the host's errno.
///
/// A signal handler may jump out, and leave the mark behind. The next call from
/// no deeper in the stack sees that it cannot be nested, and clears the mark.
class LibraryCall {
public:
  LibraryCall() : Slot(beginHere()), Errno(errno), SavedErrno(Errno) {}
  LibraryCall(const LibraryCall &) = delete;
  LibraryCall &operator=(const LibraryCall &) = delete;
  ~LibraryCall() {
    end(Slot);
    Errno = SavedErrno;
  }

  /// Mark a call that begins in one function and ends in another.
  static void begin();
  static void end();

  /// Returns whether the library called the host, which called it back.
  bool isNested() const { return Slot.CallDepth > 1; }

private:
  static ThreadSlot &beginHere();
  static void end(ThreadSlot &Slot) {
    // The depth is already 0 if the call was taken for an abandoned one.
    if (Slot.CallDepth)
      --Slot.CallDepth;
    if (!Slot.CallDepth)
      Slot.Current = Slot.Own;
  }

  ThreadSlot &Slot;
  int &Errno;
  int SavedErrno;
};

/// Runs \p Action as a LibraryCall. Returns false if it ran out of memory.
template <typename Fn> PHASETIME_NOINLINE bool allocating(Fn Action) {
  LibraryCall Call;
  return tryAllocating(Action);
}

/// Leaves the calling thread, one of the library's own, out of every profile.
void excludeThisThread();

/// Ends the calling thread's open scopes, and hands its recorder back.
void retireThisThread();
/// Does the same, unless the thread has scopes open.
void retireThisThreadIfIdle();

/// Clears the mark of a LibraryCall that a signal handler jumped out of, and
/// returns whether one is still in progress.
bool isInLibraryCall();

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_THREADSLOT_H
