//===- Process.cpp - This process and its machine on Windows --------------===//

#include "Host/Process.h"
#include "Host/CPUCounter.h"
#include "Host/Machine.h"
#include "Host/Windows/Win32.h"

#include <psapi.h>

using namespace phasetime;
using namespace phasetime::detail;

std::string detail::programName() {
  std::wstring Path(UNICODE_STRING_MAX_CHARS, L'\0');
  Path.resize(GetModuleFileNameW(nullptr, Path.data(), DWORD(Path.size())));
  return toUTF8(Path.substr(Path.find_last_of(L"\\/") + 1));
}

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

void PeakMemoryReader::prepare() {}

std::optional<uint64_t> PeakMemoryReader::readBytes() const {
  PROCESS_MEMORY_COUNTERS Memory;
  if (K32GetProcessMemoryInfo(GetCurrentProcess(), &Memory, sizeof(Memory)))
    return Memory.PeakWorkingSetSize;
  return std::nullopt;
}

std::optional<uint64_t> detail::processCpuNs() {
  FILETIME Start, End, System, User;
  if (GetProcessTimes(GetCurrentProcess(), &Start, &End, &System, &User))
    return fileTimeToNs(System) + fileTimeToNs(User);
  return std::nullopt;
}

static CoreFrequencies readFrequencies() {
  // PROCESSOR_POWER_INFORMATION, which no header declares.
  struct PowerInformation {
    ULONG Number, MaxMhz, CurrentMhz, MhzLimit, MaxIdleState, CurrentIdleState;
  };
  std::vector<PowerInformation> Cores(
      GetMaximumProcessorCount(ALL_PROCESSOR_GROUPS));
  CoreFrequencies Result;
  auto *Query = findSystemFunction<LONG WINAPI(POWER_INFORMATION_LEVEL, void *,
                                               ULONG, void *, ULONG)>(
      L"powrprof.dll", "CallNtPowerInformation");
  if (!Query || Query(ProcessorInformation, nullptr, 0, Cores.data(),
                      ULONG(Cores.size() * sizeof(Cores[0]))) != 0)
    return Result;
  for (const PowerInformation &Core : Cores)
    if (Core.CurrentMhz)
      Result[Core.Number] = Core.CurrentMhz;
  return Result;
}

static std::string readModel() {
  wchar_t Name[256];
  DWORD Size = sizeof(Name);
  if (RegGetValueW(HKEY_LOCAL_MACHINE,
                   L"HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0",
                   L"ProcessorNameString", RRF_RT_REG_SZ, nullptr, Name,
                   &Size) != ERROR_SUCCESS)
    return "";
  return std::string(trim(toUTF8(Name)));
}

MachineSummary detail::summarizeMachine(bool) {
  return {readModel(), readFrequencies(), "power-information"};
}

namespace {

class OSClock final : public BuiltinClock {
public:
  Ticks now() const override {
    LARGE_INTEGER Count;
    QueryPerformanceCounter(&Count);
    return Count.QuadPart;
  }
  uint64_t ticksPerSecond() const override {
    LARGE_INTEGER Frequency;
    QueryPerformanceFrequency(&Frequency);
    return Frequency.QuadPart;
  }
  const char *name() const override { return "monotonic"; }
};

} // namespace

const Clock &Clock::monotonic() { return theOnly<OSClock>(); }

// Windows has none of these.
uint64_t detail::parentOfProcess(uint64_t) { return 0; }
bool detail::isPrivileged() { return false; }
void detail::callAroundFork(void (*)(), void (*)(), void (*)()) {}
const Clock *detail::cpuCounterClock() { return nullptr; }
void detail::expectSandbox(bool) {}
