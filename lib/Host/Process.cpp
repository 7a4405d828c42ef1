//===- Process.cpp - What the systems share about a process ---------------===//

#include "Host/Process.h"
#include "Host/ResourceMeter.h"

#include <algorithm>

#ifndef _MSC_VER
#include <pthread.h>
#endif

using namespace phasetime;
using namespace phasetime::detail;

std::string detail::temporaryBeside(const std::string &Path) {
  static std::atomic<unsigned> Serial;
  return Path.substr(0, Path.find_last_of(PathSeparators) + 1) + ".phasetime-" +
         std::to_string(currentProcessId()) + "-" + std::to_string(Serial++) +
         ".tmp";
}

std::error_code detail::finishListing(std::vector<NativeThread> &Threads) {
  std::sort(Threads.begin(), Threads.end(),
            [](const auto &A, const auto &B) { return A.Id < B.Id; });
  return Threads.empty() ? std::make_error_code(std::errc::no_such_process)
                         : std::error_code();
}

#if defined(PTHREAD_CANCEL_DISABLE) && !defined(_WIN32)
NoCancellation::NoCancellation() {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &Saved);
}
NoCancellation::~NoCancellation() { pthread_setcancelstate(Saved, &Saved); }
#else
// Android and Windows cannot cancel a thread.
NoCancellation::NoCancellation() = default;
NoCancellation::~NoCancellation() = default;
#endif

#ifdef _MSC_VER

// Microsoft's library has no keys, so here a destructor has to do.
void detail::callAtThreadExit(void (*Callback)()) {
  thread_local struct Caller {
    void (*Callback)();
    ~Caller() { Callback(); }
  } AtExit{Callback};
}

#else

// A thread_local's destructor would not do: it runs at exit() too, cannot be
// armed again, and keeps a shared object from being unloaded.

/// The key plus one, or zero before there is a key.
static std::atomic<uintptr_t> KeySlot{0};
static constexpr uintptr_t Unloaded = ~uintptr_t(0);

static void runCallback(void *Callback) {
  reinterpret_cast<void (*)()>(Callback)();
}

static uintptr_t makeKey() {
  pthread_key_t Key;
  if (pthread_key_create(&Key, runCallback) != 0)
    return 0;
  uintptr_t Ours = uintptr_t(Key) + 1;
  uintptr_t Winner = latch(KeySlot, Ours);
  if (Winner != Ours)
    pthread_key_delete(Key);
  return Winner;
}

#ifdef __MINGW32__
// MinGW frees thread_local variables by a key too. Keys are destroyed in the
// order that they were made, and the callback must still see those variables.
__attribute__((constructor(101))) static void makeKeyFirst() { makeKey(); }
#endif

__attribute__((destructor)) static void deleteKey() {
  if (uintptr_t Slot = KeySlot.exchange(Unloaded))
    pthread_key_delete(pthread_key_t(Slot - 1));
}

void detail::callAtThreadExit(void (*Callback)()) {
  uintptr_t Slot = KeySlot;
  if (!Slot)
    Slot = makeKey();
  if (Slot && Slot != Unloaded)
    pthread_setspecific(pthread_key_t(Slot - 1),
                        reinterpret_cast<void *>(Callback));
}

#endif // _MSC_VER
