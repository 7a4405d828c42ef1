//===- Threads.h - The operating system's threads ---------------*- C++ -*-===//
//
//   if (std::optional<CpuTime> Used = threadCpuTime())
//     show(currentThreadId(), Used->TotalNs);
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_HOST_THREADS_H
#define PHASETIME_HOST_THREADS_H

#include <cstdint>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

namespace phasetime {

/// The operating system's number for a thread, as debuggers show it. The system
/// may reuse it once the thread has ended.
using ThreadId = uint64_t;

/// Returns the calling thread's id.
ThreadId currentThreadId();

/// The time that a thread has spent on a CPU since it began.
struct CpuTime {
  uint64_t TotalNs = 0;
  /// The system tells these apart only at its timer's ticks, so they need not
  /// add up to TotalNs. Absent where it does not.
  std::optional<uint64_t> UserNs;
  std::optional<uint64_t> SystemNs;
};

/// Returns the CPU time of a thread of this process, or nothing if it has no
/// such thread. Beyond Linux and Windows, a thread can ask only for its own.
std::optional<CpuTime> threadCpuTime(ThreadId Thread = currentThreadId());

/// One thread as the operating system sees it, whoever started it. What the
/// system does not tell is absent.
struct NativeThread {
  ThreadId Id = 0;
  /// Empty if it has none.
  std::string Name;
  std::optional<uint64_t> StartUnixNs;
  std::optional<uint64_t> UserNs;
  std::optional<uint64_t> SystemNs;
  /// Linux counts cycles only on request; see CycleCounter.
  std::optional<uint64_t> Cycles;
  /// On the system's own scale: more urgent is lower on Linux, and higher on
  /// Windows.
  std::optional<int> Priority;
  /// False if it has ended but the system still lists it.
  bool Alive = true;
};

/// Sets \p Threads to those of the process \p ProcessId, by default this one,
/// in order of id. A thread that ends meanwhile is left out or marked as not
/// alive. Fails with no_such_process, permission_denied or, beyond Linux and
/// Windows, function_not_supported.
[[nodiscard]] std::error_code
listThreads(std::vector<NativeThread> &Threads,
            std::optional<uint64_t> ProcessId = std::nullopt);

} // namespace phasetime

#endif // PHASETIME_HOST_THREADS_H
