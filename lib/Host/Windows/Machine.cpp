//===- Machine.cpp - The machine's description on Windows -----------------===//

#include "Host/Machine.h"
#include "Host/Windows/Win32.h"
#include "phasetime/Host/CPUFrequency.h"

using namespace phasetime;
using namespace phasetime::detail;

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
  std::string Model = toUTF8(Name);
  return Model.erase(Model.find_last_not_of(' ') + 1);
}

MachineSummary detail::summarizeMachine() {
  return MachineSummary::of(readModel(), readFrequencies());
}

CPUFrequency CPUFrequency::sample() {
  CPUFrequency Sample;
  Sample.MHz = readFrequencies();
  Sample.Source = "power-information";
  return Sample;
}
