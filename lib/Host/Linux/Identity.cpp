//===- Identity.cpp - Names and ids on Linux ------------------------------===//

#include "Host/Linux/KernelFile.h"
#include "Host/POSIX/ClockTime.h"
#include "Host/Process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace phasetime;

std::string detail::programName() {
  // Not argv[0], which servers overwrite with a title that may name a user.
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto *Started = reinterpret_cast<const char *>(getauxval(AT_EXECFN));
  std::string_view Path = Started ? Started : "";
  return std::string(Path.substr(Path.rfind('/') + 1));
}

bool detail::isPrivileged() { return getauxval(AT_SECURE); }

bool detail::isOnlyThread() {
  // The folder has two links, and one for each thread. A thread that has just
  // been joined may need a turn on the CPU to leave it.
  constexpr int Tries = 10;
  struct stat Tasks;
  for (int I = 0; I != Tries && stat("/proc/self/task", &Tasks) == 0; ++I) {
    if (Tasks.st_nlink == 3)
      return true;
    poll(nullptr, 0, 1);
  }
  return false;
}

static uint64_t peakWithInherited() {
  rusage Usage = {};
  getrusage(RUSAGE_SELF, &Usage);
  return uint64_t(Usage.ru_maxrss) * 1024;
}

static std::optional<uint64_t> readOwnPeak(int StatusFile) {
  char Buffer[4096];
  ssize_t Size = pread(StatusFile, Buffer, sizeof(Buffer), 0);
  for (std::string_view Rest(Buffer, Size > 0 ? Size : 0); !Rest.empty();) {
    std::string_view Line = detail::takeUntil(Rest, '\n');
    if (detail::takeUntil(Line, ':') == "VmHWM")
      if (auto Kilobytes = detail::leadingInteger(detail::trim(Line)))
        return *Kilobytes * 1024;
  }
  return std::nullopt;
}

void detail::UsageReader::prepare() {
  NoCancellation Guard;
  uint64_t Peak = peakWithInherited();
  Status = KeptDescriptor(open("/proc/self/status", O_RDONLY | O_CLOEXEC));
  if (readOwnPeak(Status.get()) >= Peak)
    Status = KeptDescriptor();
  else
    InheritedPeak = Peak;
}

detail::ProcessUsage detail::UsageReader::read() const {
  NoCancellation Guard;
  uint64_t Peak = peakWithInherited();
  return {readClockNs(CLOCK_PROCESS_CPUTIME_ID),
          Peak > InheritedPeak ? Peak : readOwnPeak(Status.get())};
}

ThreadId phasetime::currentThreadId() { return syscall(SYS_gettid); }

std::string detail::currentThreadName() {
  char Name[16] = {};
  prctl(PR_GET_NAME, Name);
  return Name;
}

void detail::setCurrentThreadName(const std::string &Name) {
  prctl(PR_SET_NAME, Name.c_str());
}
