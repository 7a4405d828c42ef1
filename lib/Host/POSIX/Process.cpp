//===- Process.cpp - Processes, threads and the clock on POSIX ------------===//

#include "Host/Process.h"
#include "Host/CPUCounter.h"
#include "Host/POSIX/Clocks.h"
#include "Host/Ticks.h"

#include <limits>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

using namespace phasetime;
using namespace phasetime::detail;

uint64_t detail::currentProcessId() { return getpid(); }

std::string detail::hostName() {
  char Name[256] = {};
  return gethostname(Name, sizeof(Name) - 1) == 0 ? Name : "";
}

bool detail::isProcessAlive(uint64_t Id) {
  // To kill(), zero and negative numbers are groups of processes.
  if (Id == 0 || Id > uint64_t(std::numeric_limits<pid_t>::max()))
    return false;
  return kill(pid_t(Id), 0) == 0 || errno == EPERM;
}

void detail::callAroundFork(void (*Before)(), void (*InParent)(),
                            void (*InChild)()) {
  pthread_atfork(Before, InParent, InChild);
}

BackgroundThread::BackgroundThread(const char *Name, std::function<void()> Body)
    : Name(Name), Body(std::move(Body)) {
  // The thread inherits the mask, so it is never open to a signal.
  sigset_t All, Saved;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Saved);
  if (pthread_t Thread; pthread_create(&Thread, nullptr, run, this) == 0)
    Native = (uintptr_t)Thread;
  pthread_sigmask(SIG_SETMASK, &Saved, nullptr);
}

BackgroundThread::~BackgroundThread() {
  NoCancellation Guard;
  if (Native && Process == currentProcessId())
    pthread_join((pthread_t)Native, nullptr);
}

namespace {

class OSClock final : public BuiltinClock {
public:
  Ticks now() const override {
#ifdef __APPLE__
    // Its CLOCK_MONOTONIC shows only microseconds.
    return readClockNs(CLOCK_UPTIME_RAW).value_or(0);
#else
    return readClockNs(CLOCK_MONOTONIC).value_or(0);
#endif
  }
  uint64_t ticksPerSecond() const override { return NsInSecond; }
  const char *name() const override { return "monotonic"; }
};

} // namespace

const Clock &Clock::monotonic() { return theOnly<OSClock>(); }

std::optional<uint64_t> detail::processCpuNs() {
  return readClockNs(CLOCK_PROCESS_CPUTIME_ID);
}
