//===- Threads.cpp - Native threads on other POSIX systems ----------------===//

#include "phasetime/Host/Threads.h"
#include "Host/POSIX/ClockTime.h"

using namespace phasetime;

std::optional<CpuTime> phasetime::threadCpuTime(ThreadId Thread) {
  if (Thread != currentThreadId())
    return std::nullopt;
  if (auto Total = detail::readClockNs(CLOCK_THREAD_CPUTIME_ID))
    return CpuTime{*Total};
  return std::nullopt;
}

std::error_code phasetime::listThreads(std::vector<NativeThread> &Threads,
                                       std::optional<uint64_t>) {
  Threads.clear();
  return std::make_error_code(std::errc::function_not_supported);
}
