//===- Sharing.cpp - Sharing with a thread that may be stopped ------------===//

#include "Record/Sharing.h"
#include "Host/Process.h"

#include <thread>

using namespace phasetime;
using namespace phasetime::detail;

std::atomic<unsigned> ReadGuard::NumReaders{0};
std::atomic<LateFreed *> LateFreed::Unfreed{nullptr};

PHASETIME_NOINLINE void LateFreed::freeLate() {
  if (!ReadGuard::NumReaders && Unfreed.load(std::memory_order_relaxed))
    NextUnfreed = Unfreed.exchange(nullptr);
  LibraryCall Call;
  for (LateFreed *Each = this, *Next; Each; Each = Next) {
    Next = Each->NextUnfreed;
    // A reader may have begun before the list was taken.
    if (ReadGuard::NumReaders)
      pushFront(Unfreed, Each, Each->NextUnfreed);
    else
      delete Each;
  }
}

PHASETIME_NOINLINE bool Turn::wait(PatientLock &Lock,
                                   std::chrono::milliseconds Patience) {
  using Steady = std::chrono::steady_clock;
  NoCancellation Guard;
  uint64_t Seen = Lock.State;
  for (Steady::time_point Since = Steady::now(); !tryTake(Lock);) {
    if (uint64_t State = Lock.State; std::exchange(Seen, State) != State)
      Since = Steady::now();
    else if (Steady::now() - Since > Patience)
      return false;
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return true;
}
