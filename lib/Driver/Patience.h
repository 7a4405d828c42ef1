//===- Patience.h - Waiting for a lock that may never be free ---*- C++ -*-===//

#ifndef PHASETIME_LIB_DRIVER_PATIENCE_H
#define PHASETIME_LIB_DRIVER_PATIENCE_H

#include <chrono>
#include <mutex>

namespace phasetime::detail {

/// Takes \p Lock, or gives up after a second: a garbage collector may have
/// stopped the thread that holds it, and be waiting for the caller.
inline std::unique_lock<std::timed_mutex> lockIfFreed(std::timed_mutex &Lock) {
  // Older thread sanitizers miss a lock that is taken by the steady clock.
  return {Lock, std::chrono::system_clock::now() + std::chrono::seconds(1)};
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_PATIENCE_H
