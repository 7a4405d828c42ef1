//===- ThreadGauge.cpp - A thread's resources on other systems ------------===//

#include "Host/ThreadGauge.h"
#include "Host/POSIX/ClockTime.h"

using namespace phasetime;
using namespace phasetime::detail;

namespace {

/// Only its own thread can read it, since macOS has no pthread_getcpuclockid.
class CpuGauge final : public ThreadGauge {
public:
  std::optional<uint64_t> read() const override {
    ErrnoKeeper Keeper;
    if (std::optional<CpuTime> Time = threadCpuTime(Thread))
      return Time->TotalNs;
    return std::nullopt;
  }

private:
  ThreadId Thread = currentThreadId();
};

} // namespace

std::unique_ptr<ThreadGauge> ThreadGauge::open(Resource What,
                                               std::string &WhyNot) {
  if (What == CpuNs && threadCpuTime())
    return std::make_unique<CpuGauge>();
  WhyNot = "this operating system has no portable way to count it per thread";
  return nullptr;
}

std::unique_ptr<ThreadGauge> ThreadGauge::openCycles(ThreadId,
                                                     std::string &WhyNot) {
  return open(Cycles, WhyNot);
}

const Scheduler *Scheduler::ofSystem() { return nullptr; }
