//===- LibraryCall.cpp - Work that may call the host back -----------------===//

#include "Record/ThreadSlot.h"

using namespace phasetime::detail;

PHASETIME_THREAD_LOCAL ThreadSlot phasetime::detail::ThisThread;

/// The stack grows downward, so a nested call has a lesser address.
static void forgetAbandonedCall(ThreadSlot &Slot, uintptr_t Address) {
  if (!Slot.CallDepth || Address >= Slot.CallAddress) {
    Slot.CallDepth = 0;
    Slot.Current = Slot.Own;
  }
}

static void beginCall(ThreadSlot &Slot, uintptr_t Address) {
  if (!Slot.CallDepth)
    Slot.CallAddress = Address;
  ++Slot.CallDepth;
  Slot.Current = &ClosedCursor;
}

PHASETIME_NOINLINE bool phasetime::detail::isInLibraryCall() {
  forgetAbandonedCall(ThisThread, PHASETIME_STACK_ADDRESS());
  return ThisThread.CallDepth;
}

PHASETIME_NOINLINE ThreadSlot &LibraryCall::beginHere() {
  ThreadSlot &Slot = ThisThread;
  forgetAbandonedCall(Slot, PHASETIME_STACK_ADDRESS());
  beginCall(Slot, PHASETIME_STACK_ADDRESS());
  return Slot;
}

void LibraryCall::begin() {
  // Its frame is gone before the call ends, so all addresses count as nested.
  beginCall(ThisThread, UINTPTR_MAX);
}

void LibraryCall::end() { end(ThisThread); }
