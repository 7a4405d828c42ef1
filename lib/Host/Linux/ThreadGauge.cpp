//===- ThreadGauge.cpp - A thread's resources on Linux --------------------===//

#include "Host/Linux/KernelFile.h"
#include "Host/Linux/PerfEvent.h"
#include "Host/POSIX/ClockTime.h"

#include <algorithm>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace phasetime;
using namespace phasetime::detail;

static rusage usageOf(int Who) {
  ErrnoKeeper Keeper;
  rusage Usage = {};
  getrusage(Who, &Usage);
  return Usage;
}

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

/// Counts the bytes of a thread's page faults. The kernel counts a fault that
/// maps a transparent huge page like any other, so those are found from the
/// memory that the process gained beyond a small page for each of its faults.
class FaultGauge final : public ThreadGauge {
public:
  FaultGauge() {
    ErrnoKeeper Keeper;
    char Text[64];
    if (readShortFile("/sys/kernel/mm/transparent_hugepage/enabled", Text,
                      sizeof(Text))
            .find("[never]") != std::string_view::npos)
      return;
    // A chroot may have no /sys. A page table is a page of 8-byte entries.
    HugeSize =
        leadingInteger(
            readShortFile("/sys/kernel/mm/transparent_hugepage/hpage_pmd_size",
                          Text, sizeof(Text)))
            .value_or(PageSize / 8 * PageSize);
    // open(), read() and close() would act on a pending pthread_cancel().
    if (HugeSize > PageSize)
      Statm = syscall(SYS_openat, AT_FDCWD, "/proc/self/statm",
                      O_RDONLY | O_CLOEXEC);
    read();
  }

  ~FaultGauge() override {
    if (Statm >= 0)
      syscall(SYS_close, Statm);
  }

  std::optional<uint64_t> read() const override {
    if (currentThreadId() != Thread)
      return std::nullopt;
    ErrnoKeeper Keeper;
    int64_t Faults = countFaults(RUSAGE_THREAD);
    if (std::optional<int64_t> Surplus = surplusBytes()) {
      int64_t Extra = HugeSize - PageSize;
      // Rounding drops the error of the kernel's batched counts.
      if (LastSurplus)
        HugeBytes += Extra * std::clamp<int64_t>(
                                 (*Surplus - *LastSurplus + Extra / 2) / Extra,
                                 0, Faults - LastFaults);
      LastSurplus = Surplus;
      LastFaults = Faults;
    }
    return Faults * PageSize + HugeBytes;
  }

private:
  static int64_t countFaults(int Who) {
    rusage Usage = usageOf(Who);
    return Usage.ru_minflt + Usage.ru_majflt;
  }

  /// Returns the process's anonymous memory, less a page for each fault.
  std::optional<int64_t> surplusBytes() const {
    char Buffer[128];
    if (Statm < 0 || lseek(Statm, 0, SEEK_SET) != 0)
      return std::nullopt;
    long Size = syscall(SYS_read, Statm, Buffer, sizeof(Buffer));
    if (Size <= 0)
      return std::nullopt;
    // The first fields are the pages that are mapped, resident and shared.
    std::string_view Fields(Buffer, Size);
    takeUntil(Fields, ' ');
    int64_t Resident = leadingInteger(takeUntil(Fields, ' ')).value_or(0);
    int64_t Shared = leadingInteger(Fields).value_or(0);
    return (Resident - Shared - countFaults(RUSAGE_SELF)) * PageSize;
  }

  uint64_t Thread = currentThreadId();
  int64_t PageSize = sysconf(_SC_PAGESIZE);
  int64_t HugeSize = 0;
  /// Open only if there may be huge pages.
  int Statm = -1;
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

static uint64_t readOwnCpuNs() {
  ErrnoKeeper Keeper;
  return readClockNs(CLOCK_THREAD_CPUTIME_ID).value_or(0);
}

static uint64_t countOwnWaits() { return usageOf(RUSAGE_THREAD).ru_nvcsw; }

const Scheduler *Scheduler::ofSystem() {
  static constexpr Scheduler Linux{readOwnCpuNs, countOwnWaits};
  ErrnoKeeper Keeper;
  // An emulated kernel may have a coarse clock, and a sandbox may refuse a
  // call.
  uint64_t Before = readOwnCpuNs();
  rusage Usage;
  return getrusage(RUSAGE_THREAD, &Usage) == 0 && readOwnCpuNs() > Before
             ? &Linux
             : nullptr;
}
