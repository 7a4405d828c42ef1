//===- ThreadGauge.cpp - A thread's resources on Linux --------------------===//

#include "Host/Linux/PerfEvent.h"
#include "Host/POSIX/ClockTime.h"

#include <linux/perf_event.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace phasetime;
using namespace phasetime::detail;

namespace {

class CpuGauge final : public ThreadGauge {
public:
  explicit CpuGauge(clockid_t Id) : Id(Id) {}

  std::optional<uint64_t> read() const override {
    ErrnoKeeper Keeper;
    return readClockNs(Id);
  }

private:
  clockid_t Id;
};

class FaultGauge final : public ThreadGauge {
public:
  std::optional<uint64_t> read() const override {
    ErrnoKeeper Keeper;
    rusage Usage;
    if (currentThreadId() != Thread || getrusage(RUSAGE_THREAD, &Usage) != 0)
      return std::nullopt;
    return uint64_t(Usage.ru_minflt + Usage.ru_majflt) * PageSize;
  }

private:
  uint64_t Thread = currentThreadId();
  uint64_t PageSize = sysconf(_SC_PAGESIZE);
};

} // namespace

std::unique_ptr<ThreadGauge> ThreadGauge::open(Resource What,
                                               std::string &WhyNot) {
  if (What == FaultedBytes)
    return std::make_unique<FaultGauge>();
  if (What == Cycles)
    return openCycles(currentThreadId(), WhyNot);
  if (What == Instructions)
    return openPerfEvent(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS,
                         currentThreadId(), WhyNot);
  clockid_t Id;
  if (pthread_getcpuclockid(pthread_self(), &Id) == 0)
    return std::make_unique<CpuGauge>(Id);
  WhyNot = "this system has no CPU clock for threads";
  return nullptr;
}

std::unique_ptr<ThreadGauge> ThreadGauge::openCycles(ThreadId Thread,
                                                     std::string &WhyNot) {
  return openPerfEvent(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, Thread,
                       WhyNot);
}
