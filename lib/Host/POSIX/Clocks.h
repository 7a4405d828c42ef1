//===- Clocks.h - Reading POSIX clocks --------------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_HOST_POSIX_CLOCKS_H
#define PHASETIME_LIB_HOST_POSIX_CLOCKS_H

#include "Host/ResourceMeter.h"
#include "Host/Ticks.h"

#include <cerrno>
#include <sys/resource.h>
#include <time.h>

namespace phasetime::detail {

/// Restores errno at the end of a block, since the host may be about to read
/// it.
class ErrnoKeeper {
public:
  ~ErrnoKeeper() { errno = Saved; }

private:
  int Saved = errno;
};

inline uint64_t toNs(timespec Time) {
  return uint64_t(Time.tv_sec) * NsInSecond + Time.tv_nsec;
}

inline uint64_t toNs(timeval Time) {
  return toNs(timespec{Time.tv_sec, long(Time.tv_usec) * 1000});
}

/// Returns a clock's time in nanoseconds, or nothing if there is no such clock.
inline std::optional<uint64_t> readClockNs(clockid_t Id) {
  timespec Time;
  if (clock_gettime(Id, &Time) != 0)
    return std::nullopt;
  return toNs(Time);
}

/// Returns zeros if the system does not tell. Keeps errno.
inline rusage usageOf(int Who) {
  ErrnoKeeper Keeper;
  rusage Usage = {};
  getrusage(Who, &Usage);
  return Usage;
}

inline uint64_t peakBytes(const rusage &Usage) {
#ifdef __APPLE__
  return Usage.ru_maxrss;
#else
  return uint64_t(Usage.ru_maxrss) * 1024;
#endif
}

/// Returns nothing if this process has no such thread, or the system does not
/// let the caller read its clock. Keeps errno.
std::optional<uint64_t> readCpuClock(ThreadId Thread);

class CpuMeter final : public ResourceMeter {
public:
  explicit CpuMeter(ThreadId Thread) : Thread(Thread) {}
  std::optional<uint64_t> read() const override { return readCpuClock(Thread); }

private:
  const ThreadId Thread;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_POSIX_CLOCKS_H
