//===- Repeater.cpp - A background thread that repeats one task -----------===//

#include "Driver/Repeater.h"
#include "Record/Support.h"
#include "Record/ThreadSlot.h"

using namespace phasetime::detail;

std::unique_ptr<Repeater> Repeater::start(const char *Name, Duration Delay,
                                          std::function<Duration()> Task) {
  auto New = std::make_unique<Repeater>();
  New->Thread = BackgroundThread::start(
      Name, [Self = New.get(), Delay, Task = std::move(Task)] {
        Self->run(Delay, Task);
      });
  return New->Thread ? std::move(New) : nullptr;
}

Repeater::~Repeater() {
  {
    std::lock_guard Guard(Lock);
    Stopping = true;
  }
  Wake.notify_one();
  Thread.reset();
}

void Repeater::run(Duration Delay, const std::function<Duration()> &Task) {
  using std::chrono::steady_clock;
  excludeThisThread();
  std::unique_lock Guard(Lock);
  auto Due = steady_clock::now() + Delay;
  while (!Wake.wait_until(Guard, Due, [&] { return Stopping; })) {
    Guard.unlock();
    auto Start = steady_clock::now();
    LibraryCall Call;
    // After running out of memory, try again in as long as last time.
    tryAllocating([&] { Delay = Task(); });
    Due = Start + Delay;
    Guard.lock();
  }
}
