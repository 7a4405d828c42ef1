//===- Fallback.cpp - Systems other than Linux and Windows ----------------===//

#include "Host/CPUCounter.h"
#include "Host/Machine.h"
#include "Host/POSIX/Clocks.h"
#include "Host/Process.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#if __has_include(<pthread_np.h>)
#include <pthread_np.h>
#endif

using namespace phasetime;
using namespace phasetime::detail;

std::string detail::programName() {
#ifdef __linux__
  return program_invocation_short_name;
#else
  const char *Name = getprogname();
  return Name ? Name : "";
#endif
}

bool detail::isPrivileged() {
#ifdef __linux__
  return getuid() != geteuid() || getgid() != getegid();
#else
  return issetugid();
#endif
}

void PeakMemoryReader::prepare() {}

std::optional<uint64_t> PeakMemoryReader::readBytes() const {
  if (rusage Used; getrusage(RUSAGE_SELF, &Used) == 0)
    return peakBytes(Used);
  return std::nullopt;
}

ThreadId phasetime::currentThreadId() {
#if defined(__APPLE__)
  uint64_t Id = 0;
  pthread_threadid_np(nullptr, &Id);
  return Id;
#elif defined(__FreeBSD__)
  return pthread_getthreadid_np();
#else
  // A pointer on some systems, and a number on others.
  return (uintptr_t)pthread_self();
#endif
}

std::string detail::currentThreadName() {
  char Name[64] = {};
#if defined(__FreeBSD__) || defined(__OpenBSD__)
  pthread_get_name_np(pthread_self(), Name, sizeof(Name));
#else
  pthread_getname_np(pthread_self(), Name, sizeof(Name));
#endif
  return Name;
}

void detail::setCurrentThreadName(const std::string &Name) {
  std::string Short = Name.substr(0, 15);
#if defined(__APPLE__)
  pthread_setname_np(Short.c_str());
#elif defined(__FreeBSD__) || defined(__OpenBSD__)
  pthread_set_name_np(pthread_self(), Short.c_str());
#elif defined(__NetBSD__)
  pthread_setname_np(pthread_self(), "%s", Short.data());
#else
  pthread_setname_np(pthread_self(), Short.c_str());
#endif
}

// macOS has no pthread_getcpuclockid.
std::optional<uint64_t> detail::readCpuClock(ThreadId Thread) {
  ErrnoKeeper Keeper;
  return Thread == currentThreadId() ? readClockNs(CLOCK_THREAD_CPUTIME_ID)
                                     : std::nullopt;
}

std::optional<CpuTime> phasetime::threadCpuTime(ThreadId Thread) {
  if (std::optional<uint64_t> Total = readCpuClock(Thread))
    return CpuTime{*Total};
  return std::nullopt;
}

std::unique_ptr<ResourceMeter>
ResourceMeter::open(Resource What, std::string &WhyNot, ThreadId Thread) {
  if (What == CpuNs && readCpuClock(Thread))
    return std::make_unique<CpuMeter>(Thread);
  WhyNot = "this operating system has no portable way to count it per thread";
  return nullptr;
}

MachineSummary detail::summarizeMachine(bool) { return {cpuBrand()}; }

// These systems have no common way to do the rest.
uint64_t detail::parentOfProcess(uint64_t) { return 0; }
bool detail::isOnlyThread() { return false; }
bool detail::reserveFile(const std::string &) { return true; }
const Clock *detail::cpuCounterClock() { return nullptr; }
void detail::expectSandbox(bool) {}
const Scheduler *Scheduler::ofSystem() { return nullptr; }

std::error_code phasetime::listThreads(std::vector<NativeThread> &Threads,
                                       std::optional<uint64_t>) {
  Threads.clear();
  return std::make_error_code(std::errc::function_not_supported);
}
