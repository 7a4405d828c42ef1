//===- Support.h - Small tools of the recorder ------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_SUPPORT_H
#define PHASETIME_LIB_RECORD_SUPPORT_H

#include <atomic>
#include <cstdint>
#include <new>

#define PHASETIME_LIKELY(Condition) __builtin_expect(!!(Condition), 1)
#define PHASETIME_UNLIKELY(Condition) __builtin_expect(!!(Condition), 0)

namespace phasetime::detail {

/// A value that one thread writes and any may read. Its updates are plain loads
/// and stores, with no locked instruction.
template <typename T> class SingleWriter {
public:
  constexpr explicit SingleWriter(T Initial = T()) : Value(Initial) {}

  T get() const { return Value.load(std::memory_order_relaxed); }
  void set(T New) { Value.store(New, std::memory_order_relaxed); }
  void add(T Amount) { set(get() + Amount); }

  /// A reader that acquires a value also sees what preceded its publication.
  void publish(T New) { Value.store(New, std::memory_order_release); }
  T acquire() const { return Value.load(std::memory_order_acquire); }

private:
  std::atomic<T> Value;
};

/// A sum of intervals that another thread can read in one load, the interval in
/// progress included. Starting subtracts the reading and stopping adds it; the
/// low bit tells a reader that it has to add one of its own.
class Tally {
public:
  void start(uint64_t Now) { Word.publish(Word.get() - stamp(Now)); }
  void stop(uint64_t Now) { Word.add(stamp(Now)); }
  void add(uint64_t Amount) { Word.add(Amount * 2); }

  /// \p Now returns a reading no earlier than any that start() has been given.
  template <typename Fn> uint64_t read(Fn Now) const {
    uint64_t Value = Word.acquire();
    return (Value & 1 ? Value + stamp(Now()) : Value) / 2;
  }

private:
  static uint64_t stamp(uint64_t Now) { return Now * 2 + 1; }

  SingleWriter<uint64_t> Word;
};

/// Runs \p Action, and returns false if it ran out of memory. The host must not
/// fail because a profile could not grow, so every entry point that allocates
/// goes through here. Nothing else in the library deals with exceptions.
template <typename Fn> bool tryAllocating(Fn &&Action) {
#if defined(__cpp_exceptions)
  try {
    Action();
  } catch (const std::bad_alloc &) {
    return false;
  }
#else
  Action();
#endif
  return true;
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_SUPPORT_H
