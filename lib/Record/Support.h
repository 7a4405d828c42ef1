//===- Support.h - Small tools of the recorder ------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_SUPPORT_H
#define PHASETIME_LIB_RECORD_SUPPORT_H

#include "Host/Process.h"

#include <atomic>
#include <cstdint>
#include <new>
#include <type_traits>

#ifdef __GNUC__
#define PHASETIME_LIKELY(Condition) __builtin_expect(!!(Condition), 1)
#define PHASETIME_UNLIKELY(Condition) __builtin_expect(!!(Condition), 0)
#define PHASETIME_ALWAYS_INLINE [[gnu::always_inline]] inline
#define PHASETIME_NOINLINE [[gnu::noinline]]
#define PHASETIME_FLATTEN [[gnu::flatten]]
#define PHASETIME_ASSUME(Condition)                                            \
  ((Condition) ? void() : __builtin_unreachable())
/// Not thread_local, whose every use elsewhere would test for an initialiser.
#define PHASETIME_THREAD_LOCAL __thread
#define PHASETIME_STACK_ADDRESS() uintptr_t(__builtin_frame_address(0))
#else
#include <intrin.h>
#define PHASETIME_LIKELY(Condition) (Condition)
#define PHASETIME_UNLIKELY(Condition) (Condition)
#define PHASETIME_ALWAYS_INLINE __forceinline
#define PHASETIME_NOINLINE __declspec(noinline)
#define PHASETIME_FLATTEN
#define PHASETIME_ASSUME(Condition) __assume(Condition)
#define PHASETIME_THREAD_LOCAL __declspec(thread)
#define PHASETIME_STACK_ADDRESS() uintptr_t(_AddressOfReturnAddress())
#endif

// GCC never makes a relaxed load or store the operand of an instruction.
#if defined(__GNUC__) && !defined(__clang__) && defined(__x86_64__) &&         \
    !defined(__SANITIZE_THREAD__)
#define PHASETIME_GCC_X86_64
#endif

namespace phasetime::detail {

/// A value that one thread writes and any may read. Its updates are plain loads
/// and stores, with no locked instruction.
template <typename T> class SingleWriter {
public:
  constexpr SingleWriter() : Value(T()) {}
  constexpr explicit SingleWriter(T Initial) : Value(Initial) {}
  SingleWriter(const SingleWriter &Other) : Value(Other.get()) {}
  SingleWriter &operator=(const SingleWriter &Other) {
    set(Other.get());
    return *this;
  }

  T get() const { return Value.load(std::memory_order_relaxed); }
  void set(T New) { Value.store(New, std::memory_order_relaxed); }

  /// Only the writer may call this. A compiler can reuse what it has loaded.
  T own() const { return *reinterpret_cast<const T *>(&Value); }

  /// A reader that acquires a value also sees what preceded its publication.
  void publish(T New) { Value.store(New, std::memory_order_release); }
  T acquire() const { return Value.load(std::memory_order_acquire); }

  /// Publishes the sum.
  void add(T Amount) {
#ifdef PHASETIME_GCC_X86_64
    static_assert(std::is_same_v<T, uint64_t>);
    __asm__ volatile("add{q %1, %0| %0, %1}" : "+m"(Value) : "er"(Amount));
#else
    publish(get() + Amount);
#endif
  }
  void operator+=(T Amount) { add(Amount); }

private:
  std::atomic<T> Value;
};

/// Returns \p From less \p Amount, which is loaded in relaxed order.
inline uint64_t subtract(uint64_t From, const std::atomic<uint64_t> &Amount) {
#ifdef PHASETIME_GCC_X86_64
  __asm__ volatile("sub{q %1, %0| %0, %1}" : "+r"(From) : "m"(Amount));
  return From;
#else
  return From - Amount.load(std::memory_order_relaxed);
#endif
}

/// Adds \p New to a list that any thread may add to. \p Next is its link.
template <typename T> void pushFront(std::atomic<T *> &Head, T *New, T *&Next) {
  Next = Head.load(std::memory_order_relaxed);
  while (!Head.compare_exchange_weak(Next, New))
    continue;
}

/// Returns what \p Link points to, after pointing it to a new T if it was null.
/// Any thread may do so at once.
template <typename T> PHASETIME_NOINLINE T &nextOrNew(std::atomic<T *> &Link) {
  if (!Link) {
    auto *New = new T();
    if (latch(Link, New) != New)
      delete New;
  }
  return *Link;
}

/// Runs \p Action, and returns false if it ran out of memory. The host must not
/// fail because a profile could not grow, so every entry point that allocates
/// goes through here.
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
