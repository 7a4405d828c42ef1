//===- SharedSlot.h - A shared_ptr that no thread waits for -----*- C++ -*-===//

#ifndef PHASETIME_LIB_DRIVER_SHAREDSLOT_H
#define PHASETIME_LIB_DRIVER_SHAREDSLOT_H

#include <atomic>
#include <memory>

namespace phasetime::detail {

/// Holds a shared_ptr that any thread may read or change. Unlike a mutex, or
/// std::atomic_load(), it is unharmed by a thread that is stopped or lost to a
/// fork while using it. It needs no constructor or destructor.
template <typename T> class SharedSlot {
public:
  std::shared_ptr<T> get() {
    ++NumReaders;
    Node *Held = Current;
    std::shared_ptr<T> Value = Held ? Held->Value : nullptr;
    --NumReaders;
    return Value;
  }

  void set(std::shared_ptr<T> Value) {
    retire(Current.exchange(new Node{std::move(Value)}));
  }

  /// Empties the slot if it holds \p Expected, and returns whether it did.
  bool clear(const T *Expected) {
    ++NumReaders;
    Node *Held = Current;
    bool Cleared = Held && Held->Value.get() == Expected &&
                   Current.compare_exchange_strong(Held, nullptr);
    --NumReaders;
    if (Cleared)
      retire(Held);
    return Cleared;
  }

  /// Empties the slot, and never frees what it held.
  void abandon() { push(Abandoned, Current.exchange(nullptr)); }

private:
  struct Node {
    std::shared_ptr<T> Value;
    Node *Next = nullptr;
  };

  static void push(std::atomic<Node *> &List, Node *New) {
    if (!New)
      return;
    New->Next = List;
    while (!List.compare_exchange_weak(New->Next, New))
      ;
  }

  /// Frees \p Old, unless a reader may have it; then a later call frees it.
  void retire(Node *Old) {
    push(Retired, Old);
    Node *Rest = Retired.exchange(nullptr);
    bool MayBeRead = NumReaders;
    while (Node *First = Rest) {
      Rest = First->Next;
      if (MayBeRead)
        push(Retired, First);
      else
        delete First;
    }
  }

  std::atomic<Node *> Current{nullptr}, Retired{nullptr}, Abandoned{nullptr};
  std::atomic<unsigned> NumReaders{0};
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_SHAREDSLOT_H
