//===- ResourceMeter.cpp - A thread's resources on Linux ------------------===//

#include "Host/Linux/Kernel.h"

#include <algorithm>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <tuple>
#include <unistd.h>

using namespace phasetime;
using namespace phasetime::detail;

namespace {

/// What the process's fault meters need to find transparent huge pages.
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
    Statm = KeptDescriptor(::open("/proc/self/statm", O_RDONLY | O_CLOEXEC));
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
class FaultMeter final : public ResourceMeter {
public:
  FaultMeter() { read(); }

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
  static int64_t faultsOf(const rusage &Usage) {
    return Usage.ru_minflt + Usage.ru_majflt;
  }

  /// Returns the process's anonymous memory, less a page for each fault. With
  /// no descriptor, it has to go by the peak of its memory instead.
  int64_t surplusBytes() const {
    rusage Usage = usageOf(RUSAGE_SELF);
    char Buffer[128];
    std::string_view Fields =
        HasStatm ? reread(Huge.Statm.get(), Buffer, sizeof(Buffer)) : "";
    if (Fields.empty()) {
      if (std::exchange(HasStatm, false))
        LastSurplus.reset();
      return int64_t(peakBytes(Usage)) - faultsOf(Usage) * Huge.PageSize;
    }
    // The first fields are the pages that are mapped, resident and shared.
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

/// The host may close the event's descriptor, and get its number back for a
/// file of its own. So each use first checks the event's id.
class PerfMeter final : public ResourceMeter {
public:
  explicit PerfMeter(int File) : File(File), Id(currentId()) {}
  ~PerfMeter() override {
    if (currentId() == Id)
      std::ignore = closeDescriptor(File);
  }

  // The C library's read() would act on a pending pthread_cancel().
  std::optional<uint64_t> read() const override {
    ErrnoKeeper Keeper;
    struct {
      uint64_t Count, EnabledNs, RunningNs;
    } Reading;
    // A counter that found no room on the hardware reads as an empty file, and
    // one that was off it for a while has run for less than its time.
    if (Missed || currentId() != Id ||
        syscall(SYS_read, File, &Reading, sizeof(Reading)) != sizeof(Reading) ||
        Reading.RunningNs < Reading.EnabledNs)
      Missed = true;
    if (Missed)
      return std::nullopt;
    return Reading.Count;
  }

  bool missedEvents() const override { return Missed; }

private:
  uint64_t currentId() const {
    ErrnoKeeper Keeper;
    uint64_t Found = 0;
    ioctl(File, PERF_EVENT_IOC_ID, &Found);
    return Found;
  }

  const int File;
  const uint64_t Id;
  mutable std::atomic<bool> Missed{false};
};

} // namespace

static std::string explain(int Error) {
  switch (Error) {
  case ENOENT:
  case ENODEV:
  case EOPNOTSUPP:
    return "this machine has no such hardware counter (virtual machines often "
           "have none)";
  case EACCES:
  case EPERM:
    return "perf_event_open is not permitted; set kernel.perf_event_paranoid "
           "to 2 or less, and allow the call in any container";
  case ENOSYS:
    return "this kernel has no perf_event_open";
  case EMFILE:
    return "each thread's counter needs a file descriptor; raise ulimit -n";
  default:
    return "perf_event_open failed: " + std::generic_category().message(Error);
  }
}

/// Returns a copy of \p File that is no standard stream, and closes that. Fails
/// with EMFILE if half of the process's descriptors are taken, so that threads
/// cannot use up the host's.
static int leaveRoomForHost(int File) {
  rlimit Limit = {};
  getrlimit(RLIMIT_NOFILE, &Limit);
  errno = EMFILE;
  int Moved = rlim_t(File) < Limit.rlim_cur / 2
                  ? fcntl(File, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                  : -1;
  std::ignore = closeDescriptor(File);
  return Moved;
}

std::unique_ptr<ResourceMeter> detail::openPerfEvent(uint32_t Type,
                                                     uint64_t Config,
                                                     uint64_t Thread,
                                                     std::string &WhyNot) {
  ErrnoKeeper Keeper;
  perf_event_attr Event{};
  Event.size = sizeof(Event);
  Event.type = Type;
  Event.config = Config;
  Event.read_format =
      PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  Event.pinned = true;
  // Counting the kernel's share needs privileges.
  Event.exclude_kernel = true;
  Event.exclude_hv = true;
  long File = syscall(SYS_perf_event_open, &Event, pid_t(Thread), /*cpu=*/-1,
                      /*group_fd=*/-1, PERF_FLAG_FD_CLOEXEC);
  if (File >= 0)
    File = leaveRoomForHost(int(File));
  if (File < 0) {
    WhyNot = explain(errno);
    return nullptr;
  }
  return adoptPerfEvent(int(File));
}

std::unique_ptr<ResourceMeter> detail::adoptPerfEvent(int File) {
  return std::make_unique<PerfMeter>(File);
}

std::unique_ptr<ResourceMeter>
ResourceMeter::open(Resource What, std::string &WhyNot, ThreadId Thread) {
  if (What == CpuNs)
    return std::make_unique<CpuMeter>(Thread);
  if (What == FaultedBytes)
    return std::make_unique<FaultMeter>();
  return openPerfEvent(PERF_TYPE_HARDWARE,
                       What == Cycles ? PERF_COUNT_HW_CPU_CYCLES
                                      : PERF_COUNT_HW_INSTRUCTIONS,
                       Thread, WhyNot);
}
