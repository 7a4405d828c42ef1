//===- BuiltinClock.h - What the built-in clocks share ----------*- C++ -*-===//

#ifndef PHASETIME_LIB_HOST_BUILTINCLOCK_H
#define PHASETIME_LIB_HOST_BUILTINCLOCK_H

#include "phasetime/Host/Clock.h"

#include <new>

namespace phasetime::detail {

/// A clock that finds its resolution by watching itself.
class BuiltinClock : public Clock {
public:
  Ticks resolution() const override;

private:
  mutable std::atomic<Ticks> Resolution{0};
};

/// Stores \p Value in \p Slot if that is still zero, and returns what it holds,
/// so that racing threads agree without a lock.
template <typename T> T latch(std::atomic<T> &Slot, T Value) {
  T Earlier{};
  return Slot.compare_exchange_strong(Earlier, Value) ? Value : Earlier;
}

/// Returns the one T, which is made on first use and never destroyed. Unlike a
/// global it runs no code before main(), and unlike a function's static it has
/// no guard, which a fork could leave locked.
template <typename T> T &theOnly() {
  static std::atomic<T *> Made{nullptr};
  if (T *Known = Made)
    return *Known;

  // Only a thread that races with the first allocates.
  static std::atomic<bool> IsPlaceTaken{false};
  alignas(T) static char Place[sizeof(T)];
  bool OnHeap = IsPlaceTaken.exchange(true);
  T *Ours = OnHeap ? new T : new (Place) T;
  T *Winner = latch(Made, Ours);
  if (OnHeap && Winner != Ours)
    delete Ours;
  return *Winner;
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_BUILTINCLOCK_H
