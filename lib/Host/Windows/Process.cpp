//===- Process.cpp - Processes and threads on Windows ---------------------===//

#include "Host/Process.h"
#include "Host/Windows/Win32.h"

#include <algorithm>
#include <process.h>
#include <psapi.h>

using namespace phasetime;
using namespace phasetime::detail;

uint64_t detail::currentProcessId() { return GetCurrentProcessId(); }

std::string detail::hostName() {
  wchar_t Name[256];
  DWORD Length = DWORD(std::size(Name));
  if (!GetComputerNameExW(ComputerNameDnsHostname, Name, &Length))
    return "";
  return toUTF8({Name, Length});
}

bool detail::isProcessAlive(uint64_t Id) {
  if (Id == 0 || Id > MAXDWORD)
    return false;
  Handle Process(OpenProcess(SYNCHRONIZE, FALSE, DWORD(Id)));
  return Process ? isRunning(Process.get())
                 : GetLastError() == ERROR_ACCESS_DENIED;
}

bool detail::isPrivileged() { return false; }

bool detail::isOnlyThread() {
  std::vector<NativeThread> Threads;
  return !listThreads(Threads) &&
         std::count_if(Threads.begin(), Threads.end(),
                       [](const NativeThread &T) { return T.Alive; }) == 1;
}

void UsageReader::prepare() {}

ProcessUsage UsageReader::read() const {
  ProcessUsage Usage;
  FILETIME Start, End, System, User;
  if (GetProcessTimes(GetCurrentProcess(), &Start, &End, &System, &User))
    Usage.CpuNs = fileTimeToNs(System) + fileTimeToNs(User);
  PROCESS_MEMORY_COUNTERS Memory;
  if (K32GetProcessMemoryInfo(GetCurrentProcess(), &Memory, sizeof(Memory)))
    Usage.PeakMemoryBytes = Memory.PeakWorkingSetSize;
  return Usage;
}

void detail::callAroundFork(void (*)(), void (*)(), void (*)()) {}

NoCancellation::NoCancellation() = default;
NoCancellation::~NoCancellation() = default;

namespace {

class WindowsThread final : public BackgroundThread {
public:
  WindowsThread(const char *Name, std::function<void()> Body)
      : Name(Name), Body(std::move(Body)) {}

  ~WindowsThread() override {
    if (Thread)
      WaitForSingleObject(Thread.get(), INFINITE);
  }

  bool launch() {
    uintptr_t Raw = _beginthreadex(nullptr, 0, run, this, 0, nullptr);
    Thread.reset(reinterpret_cast<HANDLE>(Raw));
    return Thread != nullptr;
  }

private:
  static unsigned __stdcall run(void *Argument) {
    auto *Self = static_cast<WindowsThread *>(Argument);
    setCurrentThreadName(Self->Name);
    Self->Body();
    return 0;
  }

  std::string Name;
  std::function<void()> Body;
  Handle Thread;
};

} // namespace

std::unique_ptr<BackgroundThread>
BackgroundThread::start(const char *Name, std::function<void()> Body) {
  auto Thread = std::make_unique<WindowsThread>(Name, std::move(Body));
  if (!Thread->launch())
    return nullptr;
  return Thread;
}
