//===- Sharing.h - Sharing with a thread that may be stopped ----*- C++ -*-===//
//
// A collector may stop any thread at any instruction, and then ask for a
// report. A fork or a signal handler may take a thread away for good. So no
// thread may count on another to finish: memory is freed late, and every wait
// in this layer can give up.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_RECORD_SHARING_H
#define PHASETIME_LIB_RECORD_SHARING_H

#include "Record/Window.h"

#include <chrono>

namespace phasetime::detail {

/// While one of these lives, no LateFreed object is freed. A thread can then
/// follow another's pointers to them with no reference of its own.
class ReadGuard {
public:
  ReadGuard() { ++NumReaders; }
  ReadGuard(const ReadGuard &) = delete;
  ~ReadGuard() { --NumReaders; }

  /// Forgets the guards of the threads that a fork left behind.
  static void afterForkInChild() { NumReaders = 0; }

private:
  friend class LateFreed;
  static std::atomic<unsigned> NumReaders;
};

class LateFreed {
public:
  virtual ~LateFreed() = default;

  /// Deletes this object, which no reader can find any more. If a ReadGuard
  /// lives, a later call on any object deletes it.
  void freeLate();

  /// Returns whether freeLate() would delete its object at once, and no other.
  static bool isPrompt() { return !ReadGuard::NumReaders && !Unfreed; }

private:
  static std::atomic<LateFreed *> Unfreed;
  LateFreed *NextUnfreed = nullptr;
};

/// Holds a shared_ptr that any thread may read or change, without the lock that
/// std::atomic_load() takes. It needs no constructor or destructor.
template <typename T> class SharedSlot {
public:
  std::shared_ptr<T> get() const {
    ReadGuard Guard;
    Holder *Held = Current;
    return Held ? Held->Value : nullptr;
  }

  void set(std::shared_ptr<T> Value) {
    if (Holder *Old = Current.exchange(new Holder(std::move(Value))))
      Old->freeLate();
  }

  /// Fills the slot if it is empty, and returns whether it did.
  bool setIfEmpty(std::shared_ptr<T> Value) {
    auto *New = new Holder(std::move(Value));
    if (Holder *None = nullptr; Current.compare_exchange_strong(None, New))
      return true;
    delete New;
    return false;
  }

  /// Empties the slot if it holds \p Expected, and returns whether it did.
  bool clear(const T *Expected) {
    Holder *Held;
    {
      ReadGuard Guard;
      Held = Current;
      if (!Held || Held->Value.get() != Expected ||
          !Current.compare_exchange_strong(Held, nullptr))
        return false;
    }
    Held->freeLate();
    return true;
  }

  /// Empties the slot, and never frees what it held.
  void abandon() {
    if (Holder *Held = Current.exchange(nullptr))
      pushFront(Abandoned, Held, Held->NextAbandoned);
  }

private:
  struct Holder : LateFreed {
    explicit Holder(std::shared_ptr<T> Value) : Value(std::move(Value)) {}
    std::shared_ptr<T> Value;
    Holder *NextAbandoned = nullptr;
  };

  std::atomic<Holder *> Current{nullptr}, Abandoned{nullptr};
};

/// A lock whose holder may never come back. Take it with a Turn.
class PatientLock {
public:
  /// The holder calls this in long work, so that others go on waiting.
  void noteProgress() { State += 2; }

private:
  friend class Turn;
  /// Odd while the lock is held. It rises with each sign of life.
  std::atomic<uint64_t> State{0};
};

/// Holds a lock for the rest of a block, if it can be had.
class Turn {
public:
  /// Gives up once the holder has shown no progress for \p Patience.
  explicit Turn(PatientLock &Lock, std::chrono::milliseconds Patience = {})
      : Held(tryTake(Lock) || (Patience.count() && wait(Lock, Patience))
                 ? &Lock
                 : nullptr) {}
  Turn(const Turn &) = delete;
  ~Turn() {
    if (Held)
      ++Held->State;
  }

  explicit operator bool() const { return Held; }

private:
  static bool tryTake(PatientLock &Lock) {
    uint64_t Free = Lock.State.load(std::memory_order_relaxed);
    return Free % 2 == 0 && Lock.State.compare_exchange_strong(Free, Free + 1);
  }
  static bool wait(PatientLock &Lock, std::chrono::milliseconds Patience);

  PatientLock *const Held;
};

/// A sum by name that all threads add to. It is kept in parts: a thread takes
/// the first part that is free, or makes one, so it never waits. Only the first
/// few parts are large, since the rest serve while those have preempted
/// holders.
template <typename T> class SumInParts {
public:
  /// \p Large and \p Small are the empty sums that parts start from.
  SumInParts(const std::atomic<Window> &Current, T Large, T Small)
      : Current(Current), Large(std::move(Large)), Small(std::move(Small)) {}
  ~SumInParts() {
    for (Part *P = First.Next; P;)
      delete std::exchange(P, P->Next);
  }

  /// Calls \p Add on some part, unless the recording is suspended.
  template <typename Fn> void add(Fn Add) {
    LibraryCall Call;
    tryAllocating([&] {
      constexpr unsigned NumLargeParts = 4;
      if (PHASETIME_LIKELY(tryAdd(First, Large, Add)))
        return;
      Part *P = &nextOrNew(First.Next);
      for (unsigned I = 1; !tryAdd(*P, I < NumLargeParts ? Large : Small, Add);
           ++I)
        P = &nextOrNew(P->Next);
    });
  }

  /// Adds the parts to \p Whole. Returns false if one could not be had.
  bool read(T &Whole, std::chrono::milliseconds Patience) {
    bool IsComplete = true;
    for (Part *P = &First; P; P = P->Next) {
      const T *Sum = P->Sum.forReader(Current);
      if (!Sum)
        continue;
      if (Turn Mine{P->Lock, Patience * IsComplete})
        Whole.add(*Sum);
      else
        IsComplete = false;
    }
    return IsComplete;
  }

private:
  struct Part {
    PatientLock Lock;
    SinceReset<T> Sum;
    std::atomic<Part *> Next{nullptr};
  };

  /// Returns false if \p P is taken.
  template <typename Fn> bool tryAdd(Part &P, const T &Empty, Fn &Add) {
    Turn Mine(P.Lock);
    if (!Mine)
      return false;
    if (T *Sum = P.Sum.forWriter(Current, Empty))
      Add(*Sum);
    return true;
  }

  const std::atomic<Window> &Current;
  const T Large, Small;
  Part First;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_SHARING_H
