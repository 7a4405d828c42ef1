//===- Identity.cpp - Names and ids on Linux ------------------------------===//

#include "Host/Linux/KernelFile.h"
#include "Host/POSIX/ClockTime.h"
#include "Host/Process.h"

#include <cerrno>
#include <cstdlib>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace phasetime;

std::string detail::programName() {
#ifdef __ANDROID__
  return getprogname();
#else
  return program_invocation_short_name;
#endif
}

detail::ProcessUsage detail::currentProcessUsage() {
  ProcessUsage Usage;
  Usage.CpuNs = readClockNs(CLOCK_PROCESS_CPUTIME_ID);
  // getrusage() would give the peak of the process that ran this program, if
  // that was greater.
  std::string Status = readKernelFile("/proc/self/status").value_or("");
  for (std::string_view Rest = Status; !Rest.empty();) {
    std::string_view Line = takeUntil(Rest, '\n');
    if (takeUntil(Line, ':') == "VmHWM")
      if (std::optional<int64_t> Kilobytes = leadingInteger(trim(Line)))
        Usage.PeakMemoryBytes = *Kilobytes * 1024;
  }
  return Usage;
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
