//===- Process.h - The life of this process and its threads -----*- C++ -*-===//

#ifndef PHASETIME_LIB_HOST_PROCESS_H
#define PHASETIME_LIB_HOST_PROCESS_H

#include "phasetime/Host/Threads.h"

#include <functional>
#include <memory>

namespace phasetime::detail {

using phasetime::currentThreadId;

uint64_t currentProcessId();
/// Returns the file name of this program, without its folder.
std::string programName();
std::string hostName();
/// Returns whether a process with this id runs on this machine.
bool isProcessAlive(uint64_t Id);

/// What this process has used since it began.
struct ProcessUsage {
  std::optional<uint64_t> CpuNs;
  std::optional<uint64_t> PeakMemoryBytes;
};
ProcessUsage currentProcessUsage();

/// Returns the operating system's name for the calling thread.
std::string currentThreadName();
/// Names the calling thread, as far as the operating system allows.
void setCurrentThreadName(const std::string &Name);

/// Has \p Callback run when the calling thread ends, but not at exit(), nor
/// after this library is unloaded. All calls must pass the same function. If
/// a later destructor of the thread calls this again, it runs again.
void callAtThreadExit(void (*Callback)());

/// Registers handlers as pthread_atfork does, where there is a fork.
void callAroundFork(void (*Before)(), void (*InParent)(), void (*InChild)());

/// Puts off pthread_cancel() on the calling thread until the end of a block. A
/// cancellation unwinds the stack, which ends the process if it meets a
/// destructor or a noexcept function. It makes no system call.
class NoCancellation {
public:
  NoCancellation();
  NoCancellation(const NoCancellation &) = delete;
  NoCancellation &operator=(const NoCancellation &) = delete;
  ~NoCancellation();

private:
  int Saved = 0;
};

/// A thread of the library's own. It has all signals blocked, so that it never
/// takes one meant for the host. The destructor joins it, except in the child
/// of a fork.
class BackgroundThread {
public:
  virtual ~BackgroundThread() = default;
  /// Returns null if the thread cannot be started.
  static std::unique_ptr<BackgroundThread> start(const char *Name,
                                                 std::function<void()> Body);
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_PROCESS_H
