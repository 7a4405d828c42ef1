//===- BuiltinClock.h - What the built-in clocks share ----------*- C++ -*-===//

#ifndef PHASETIME_LIB_HOST_BUILTINCLOCK_H
#define PHASETIME_LIB_HOST_BUILTINCLOCK_H

#include "phasetime/Host/Clock.h"

namespace phasetime::detail {

/// A clock that finds its resolution by watching itself.
class BuiltinClock : public Clock {
public:
  Ticks resolution() const override;

private:
  mutable std::atomic<Ticks> Resolution{0};
};

/// Holds a T that is ready before any code runs and is never destroyed. Unlike
/// a function's static it has no guard, which a fork could leave locked.
template <typename T> union Immortal {
  constexpr Immortal() : Value() {}
  ~Immortal() {}
  T Value;
};

/// Stores \p Value in \p Slot if that is still zero, and returns what it holds,
/// so that racing threads agree without a lock.
template <typename T> T latch(std::atomic<T> &Slot, T Value) {
  T Earlier{};
  return Slot.compare_exchange_strong(Earlier, Value) ? Value : Earlier;
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_BUILTINCLOCK_H
