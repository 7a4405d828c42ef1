//===- PerfEvent.cpp - Gauges on perf_event_open --------------------------===//

#include "Host/Linux/PerfEvent.h"
#include "Host/POSIX/ClockTime.h"

#include <atomic>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <system_error>
#include <unistd.h>

using namespace phasetime;
using namespace phasetime::detail;

namespace {

/// The host may close the event's descriptor, and get its number back for a
/// file of its own. So each use first checks the event's id.
class PerfGauge final : public ThreadGauge {
public:
  explicit PerfGauge(int File) : File(File), Id(currentId()) {}
  // read() and close() would act on a pending pthread_cancel().
  ~PerfGauge() override {
    if (currentId() == Id)
      syscall(SYS_close, File);
  }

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
  syscall(SYS_close, File);
  return Moved;
}

std::unique_ptr<ThreadGauge> detail::openPerfEvent(uint32_t Type,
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

std::unique_ptr<ThreadGauge> detail::adoptPerfEvent(int File) {
  return std::make_unique<PerfGauge>(File);
}
