//===- ThreadSlot.cpp - Marking work that may call the host back ----------===//

#include "Record/ThreadSlot.h"

using namespace phasetime::detail;

PHASETIME_THREAD_LOCAL ThreadSlot phasetime::detail::ThisThread;

/// The stack grows downward, so a nested call has a lesser address.
static bool isNestedAt(const ThreadSlot &Slot, uintptr_t Address) {
  return Slot.CallDepth && Address < Slot.CallAddress;
}

PHASETIME_NOINLINE bool phasetime::detail::isInLibraryCall() {
  if (isNestedAt(ThisThread, PHASETIME_STACK_ADDRESS()))
    return true;
  ThisThread.CallDepth = 0;
  ThisThread.Current = ThisThread.Own;
  return false;
}

PHASETIME_NOINLINE ThreadSlot &LibraryCall::beginHere() {
  ThreadSlot &Slot = ThisThread;
  bool IsNested = isNestedAt(Slot, PHASETIME_STACK_ADDRESS());
  Slot.CallAddress = IsNested ? Slot.CallAddress : PHASETIME_STACK_ADDRESS();
  Slot.CallDepth = IsNested ? Slot.CallDepth + 1 : 1;
  Slot.Current = &ClosedCursor;
  return Slot;
}

void LibraryCall::begin() {
  // Its frame is gone before the call ends, so all addresses count as nested.
  if (!ThisThread.CallDepth++)
    ThisThread.CallAddress = UINTPTR_MAX;
  ThisThread.Current = &ClosedCursor;
}

void LibraryCall::end() { end(ThisThread); }
