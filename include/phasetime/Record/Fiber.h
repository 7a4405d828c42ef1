//===- Fiber.h - Scopes that follow a fiber ---------------------*- C++ -*-===//
//
//   Task.Scopes.resume();
//   swapcontext(&Scheduler, &Task.Context);
//   Task.Scopes.park();
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_RECORD_FIBER_H
#define PHASETIME_RECORD_FIBER_H

#include <memory>

namespace phasetime {

namespace detail {
struct FiberState;
} // namespace detail

/// The stack of scopes of one fiber or coroutine. Call resume() just before
/// the host switches to it, and park() as soon as it has switched away, each on
/// the thread that runs it. While it runs, its scopes nest in that thread's,
/// as a call's would. While it is parked, they gain no time.
class Fiber {
public:
  /// Makes a parked fiber with no scopes.
  Fiber() noexcept;
  Fiber(Fiber &&) noexcept;
  Fiber &operator=(Fiber &&) noexcept;
  /// Drops the scopes that are still parked, and counts them as skipped.
  ~Fiber();

  /// Puts the fiber's scopes on the calling thread. Returns false, and counts
  /// as misuse, if it is already running.
  bool resume();

  /// Takes the scopes begun since resume() off the calling thread. Returns
  /// false, and counts as misuse, if the fiber is not running on this thread.
  bool park();

private:
  std::unique_ptr<detail::FiberState> State;
};

} // namespace phasetime

#endif // PHASETIME_RECORD_FIBER_H
