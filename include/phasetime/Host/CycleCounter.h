//===- CycleCounter.h - The cycles that a thread runs for -------*- C++ -*-===//
//
//   CycleCounter Counter;
//   work();
//   if (std::optional<uint64_t> Cycles = Counter.read())
//     show(*Cycles);
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_HOST_CYCLECOUNTER_H
#define PHASETIME_HOST_CYCLECOUNTER_H

#include "phasetime/Host/Threads.h"

#include <memory>

namespace phasetime {

namespace detail {
class ResourceMeter;
} // namespace detail

/// Counts the CPU cycles of one thread: on Linux those in user mode, with a
/// hardware counter and a file descriptor; on Windows, as QueryThreadCycleTime
/// does. It never estimates cycles from time.
class CycleCounter {
public:
  /// Starts counting for \p Thread, a thread of this process.
  explicit CycleCounter(ThreadId Thread = currentThreadId());
  CycleCounter(CycleCounter &&) noexcept;
  CycleCounter &operator=(CycleCounter &&) noexcept;
  ~CycleCounter();

  /// Returns the cycles since this object was made, or nothing if they could
  /// not all be counted. Any thread may call it.
  std::optional<uint64_t> read() const;

  /// Returns why counting could not start, with any remedy; empty if it did.
  const std::string &whyUnavailable() const { return WhyNot; }

private:
  std::string WhyNot;
  std::unique_ptr<detail::ResourceMeter> Meter;
  uint64_t Origin = 0;
};

} // namespace phasetime

#endif // PHASETIME_HOST_CYCLECOUNTER_H
