//===- ThreadGauge.cpp - A thread's resources on Windows ------------------===//

#include "Host/ThreadGauge.h"
#include "Host/Windows/Win32.h"

using namespace phasetime;
using namespace phasetime::detail;

namespace {

using Reader = std::optional<uint64_t> (*)(HANDLE);

class HandleGauge final : public ThreadGauge {
public:
  HandleGauge(Handle Thread, Reader Read)
      : Thread(std::move(Thread)), Read(Read) {}

  std::optional<uint64_t> read() const override {
    LastErrorKeeper Keeper;
    std::optional<uint64_t> Value = Read(Thread.get());
    // Wine forgets what an ended thread used.
    if (Value == 0u && !isRunning(Thread.get()))
      return std::nullopt;
    return Value;
  }

private:
  Handle Thread;
  Reader Read;
};

} // namespace

static std::optional<uint64_t> readCpuNs(HANDLE Thread) {
  if (std::optional<ThreadTimes> Times = readThreadTimes(Thread))
    return Times->UserNs + Times->SystemNs;
  return std::nullopt;
}

static std::unique_ptr<ThreadGauge>
openWith(Reader Read, const char *Call, ThreadId Thread, std::string &WhyNot) {
  LastErrorKeeper Keeper;
  Handle H = openThread(Thread);
  if (H && Read(H.get()))
    return std::make_unique<HandleGauge>(std::move(H), Read);
  DWORD Error = GetLastError();
  WhyNot = std::string(H ? Call : "OpenThread") + " failed with error " +
           std::to_string(Error);
  return nullptr;
}

std::unique_ptr<ThreadGauge> ThreadGauge::open(Resource What,
                                               std::string &WhyNot) {
  if (What == CpuNs)
    return openWith(readCpuNs, "GetThreadTimes", currentThreadId(), WhyNot);
  if (What == Cycles)
    return openCycles(currentThreadId(), WhyNot);
  WhyNot = "Windows does not count it per thread";
  return nullptr;
}

std::unique_ptr<ThreadGauge> ThreadGauge::openCycles(ThreadId Thread,
                                                     std::string &WhyNot) {
  return openWith(readThreadCycles, "QueryThreadCycleTime", Thread, WhyNot);
}

const Scheduler *Scheduler::ofSystem() { return nullptr; }
