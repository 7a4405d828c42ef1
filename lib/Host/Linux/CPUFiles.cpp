//===- CPUFiles.cpp - What /proc and /sys say of CPUs ---------------------===//

#include "Host/Linux/CPUFiles.h"
#include "Host/Linux/KernelFile.h"

#include <algorithm>
#include <cstdio>
#include <unistd.h>
#include <vector>

using namespace phasetime;
using namespace phasetime::detail;

/// Expands a list such as "0-3,8".
static std::vector<unsigned> parseCoreList(std::string_view List) {
  constexpr int64_t HighestCore = 65535;
  std::vector<unsigned> Cores;
  while (!List.empty()) {
    std::string_view Range = takeUntil(List, ',');
    std::optional<int64_t> First = leadingInteger(takeUntil(Range, '-'));
    if (!First)
      continue;
    int64_t Last = leadingInteger(Range).value_or(*First);
    for (int64_t Core = *First; Core <= std::min(Last, HighestCore); ++Core)
      Cores.push_back(Core);
  }
  return Cores;
}

CoreFrequencies detail::readCpufreq(const std::string &Root, size_t MostCores) {
  std::string Folder = Root + "/sys/devices/system/cpu/";
  char Buffer[4096];
  std::vector<unsigned> Cores = parseCoreList(
      readShortFile((Folder + "online").c_str(), Buffer, sizeof(Buffer)));

  CoreFrequencies Result;
  size_t Count = std::min(Cores.size(), MostCores);
  for (size_t I = 0; I < Count; ++I) {
    unsigned Core =
        Cores[I * (Cores.size() - 1) / std::max<size_t>(Count - 1, 1)];
    std::string Path =
        Folder + "cpu" + std::to_string(Core) + "/cpufreq/scaling_cur_freq";
    std::optional<int64_t> KHz =
        leadingInteger(readShortFile(Path.c_str(), Buffer, sizeof(Buffer)));
    if (KHz && *KHz > 0)
      Result[Core] = (uint64_t(*KHz) + 500) / 1000;
  }
  return Result;
}

bool detail::hasCpufreq(const std::string &Root) {
  return access((Root + "/sys/devices/system/cpu/cpu0/cpufreq").c_str(),
                F_OK) == 0;
}

CpuInfo detail::readCpuInfo(const std::string &Root, size_t MostBytes) {
  std::string Text =
      readKernelFile(Root + "/proc/cpuinfo", MostBytes).value_or("");
  // The last line may have been cut short.
  std::string_view Rest(Text.data(), Text.rfind('\n') + 1);

  CpuInfo Info;
  std::optional<int64_t> Core;
  std::string_view Implementer, Part;
  while (!Rest.empty()) {
    std::string_view Value = takeUntil(Rest, '\n');
    std::string_view Key = trim(takeUntil(Value, ':'));
    Value = trim(Value);
    if (Key == "processor") {
      Core = leadingInteger(Value);
    } else if (Key == "cpu MHz" || Key == "clock") {
      std::optional<int64_t> MHz = leadingInteger(Value);
      if (Core && *Core >= 0 && MHz && *MHz > 0)
        Info.MHz[*Core] = *MHz;
    } else if ((Key == "model name" || Key == "cpu") && Info.Model.empty()) {
      Info.Model = Value;
    } else if (Key == "CPU implementer" && Implementer.empty()) {
      Implementer = Value;
    } else if (Key == "CPU part" && Part.empty()) {
      Part = Value;
    }
  }
  // AArch64 gives numbers alone.
  if (Info.Model.empty() && !Part.empty())
    Info.Model = "Arm implementer " + std::string(Implementer) + " part " +
                 std::string(Part);
  return Info;
}

bool detail::kernelTrustsClockSource(const char *Root, std::string_view Name) {
  char Path[1024], Buffer[256];
  auto Read = [&](const char *Which) {
    std::snprintf(
        Path, sizeof(Path),
        "%s/sys/devices/system/clocksource/clocksource0/%s_clocksource", Root,
        Which);
    return readShortFile(Path, Buffer, sizeof(Buffer));
  };
  std::string_view Current = Read("current");
  if (Current != "kvm-clock")
    return Current == Name;
  // A guest may prefer its hypervisor's clock to a sound counter. The kernel
  // takes a counter off this list when it finds it unstable.
  for (std::string_view List = Read("available"); !List.empty();)
    if (takeUntil(List, ' ') == Name)
      return true;
  return false;
}
