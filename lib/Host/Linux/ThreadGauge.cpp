//===- ThreadGauge.cpp - A thread's resources on Linux --------------------===//

#include "Host/BuiltinClock.h"
#include "Host/Linux/KernelFile.h"
#include "Host/Linux/PerfEvent.h"
#include "Host/OutputFile.h"
#include "Host/POSIX/ClockTime.h"
#include "Host/Process.h"

#include <algorithm>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>
#include <utility>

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

/// What the process's fault gauges need to find transparent huge pages.
struct HugePages {
  HugePages() {
    ErrnoKeeper Keeper;
    NoCancellation Guard;
    char Text[64];
    if (readShortFile("/sys/kernel/mm/transparent_hugepage/enabled", Text,
                      sizeof(Text))
            .find("[never]") != std::string_view::npos)
      return;
    // A chroot may have no /sys. A page table is a page of 8-byte entries.
    Size =
        leadingInteger(
            readShortFile("/sys/kernel/mm/transparent_hugepage/hpage_pmd_size",
                          Text, sizeof(Text)))
            .value_or(PageSize / 8 * PageSize);
    if (int Opened = ::open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
        Opened >= 0)
      Statm = KeptDescriptor(Opened);
  }

  const int64_t PageSize = sysconf(_SC_PAGESIZE);
  /// 0 if there are none.
  int64_t Size = 0;
  /// In the child of a fork, it still describes Process.
  KeptDescriptor Statm;
  const pid_t Process = getpid();
};

/// Counts the bytes of a thread's page faults. The kernel counts a fault that
/// maps a transparent huge page like any other, so those are found from the
/// memory that the process gained beyond a small page for each of its faults.
class FaultGauge final : public ThreadGauge {
public:
  FaultGauge() { read(); }

  std::optional<uint64_t> read() const override {
    if (currentThreadId() != Thread)
      return std::nullopt;
    ErrnoKeeper Keeper;
    int64_t Faults = faultsOf(usageOf(RUSAGE_THREAD));
    if (int64_t Extra = Huge.Size - Huge.PageSize; Extra > 0) {
      int64_t Surplus = surplusBytes();
      // Rounding drops the error of the kernel's batched counts.
      if (LastSurplus)
        HugeBytes += Extra * std::clamp<int64_t>(
                                 (Surplus - *LastSurplus + Extra / 2) / Extra,
                                 0, Faults - LastFaults);
      LastSurplus = Surplus;
      LastFaults = Faults;
    }
    return Faults * Huge.PageSize + HugeBytes;
  }

private:
  static rusage usageOf(int Who) {
    rusage Usage = {};
    getrusage(Who, &Usage);
    return Usage;
  }
  static int64_t faultsOf(const rusage &Usage) {
    return Usage.ru_minflt + Usage.ru_majflt;
  }

  /// Returns the process's anonymous memory, less a page for each fault. With
  /// no descriptor, it has to go by the peak of its memory instead.
  int64_t surplusBytes() const {
    NoCancellation Guard;
    rusage Usage = usageOf(RUSAGE_SELF);
    char Buffer[128];
    ssize_t Size =
        HasStatm ? pread(Huge.Statm.get(), Buffer, sizeof(Buffer), 0) : 0;
    if (Size <= 0) {
      if (std::exchange(HasStatm, false))
        LastSurplus.reset();
      return int64_t(Usage.ru_maxrss) * 1024 - faultsOf(Usage) * Huge.PageSize;
    }
    // The first fields are the pages that are mapped, resident and shared.
    std::string_view Fields(Buffer, Size);
    takeUntil(Fields, ' ');
    int64_t Resident = leadingInteger(takeUntil(Fields, ' ')).value_or(0);
    int64_t Shared = leadingInteger(Fields).value_or(0);
    return (Resident - Shared - faultsOf(Usage)) * Huge.PageSize;
  }

  const HugePages &Huge = theOnly<HugePages>();
  const uint64_t Thread = currentThreadId();
  mutable bool HasStatm = Huge.Process == getpid();
  mutable std::optional<int64_t> LastSurplus;
  mutable int64_t LastFaults = 0;
  mutable int64_t HugeBytes = 0;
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
