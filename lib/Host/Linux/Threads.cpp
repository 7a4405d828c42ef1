//===- Threads.cpp - Native threads on Linux ------------------------------===//

#include "Host/Linux/TaskFiles.h"
#include "Host/POSIX/ClockTime.h"
#include "Host/ThreadGauge.h"

#include <sys/resource.h>

using namespace phasetime;
using namespace phasetime::detail;

/// Does what pthread_getcpuclockid does, for a thread known only by its id.
static std::optional<uint64_t> readCpuClock(ThreadId Thread) {
  constexpr uint32_t PerThread = 4, SchedulerTime = 2;
  ErrnoKeeper Keeper;
  if (Thread == 0 || Thread >= 1 << 28)
    return std::nullopt;
  return readClockNs(
      clockid_t(~uint32_t(Thread) << 3 | PerThread | SchedulerTime));
}

static Scheduler::Switches countOwnSwitches() {
  ErrnoKeeper Keeper;
  rusage Usage = {};
  getrusage(RUSAGE_THREAD, &Usage);
  return {uint64_t(Usage.ru_nvcsw), uint64_t(Usage.ru_nivcsw)};
}

const Scheduler *Scheduler::ofSystem() {
  static constexpr Scheduler Linux{readCpuClock, countOwnSwitches};
  ErrnoKeeper Keeper;
  // An emulated kernel may have a coarse clock, and a sandbox may refuse a
  // call.
  ThreadId Own = currentThreadId();
  std::optional<uint64_t> Before = readCpuClock(Own);
  rusage Usage;
  return getrusage(RUSAGE_THREAD, &Usage) == 0 && readCpuClock(Own) > Before
             ? &Linux
             : nullptr;
}

static uint64_t toNs(timeval Time) {
  return uint64_t(Time.tv_sec) * 1000000000 + uint64_t(Time.tv_usec) * 1000;
}

std::optional<CpuTime> phasetime::threadCpuTime(ThreadId Thread) {
  ErrnoKeeper Keeper;
  std::optional<uint64_t> Total = readCpuClock(Thread);
  if (!Total)
    return std::nullopt;

  rusage Usage;
  if (Thread == currentThreadId() && getrusage(RUSAGE_THREAD, &Usage) == 0)
    return CpuTime{*Total, toNs(Usage.ru_utime), toNs(Usage.ru_stime)};
  if (auto Task = readTask("/proc/self/task/" + std::to_string(Thread)))
    return CpuTime{*Total, Task->UserNs, Task->SystemNs};
  return CpuTime{*Total};
}

std::error_code phasetime::listThreads(std::vector<NativeThread> &Threads,
                                       std::optional<uint64_t> ProcessId) {
  std::string Process = ProcessId ? std::to_string(*ProcessId) : "self";
  return readTasks("/proc/" + Process + "/task", TaskClock::ofThisMachine(),
                   Threads);
}
