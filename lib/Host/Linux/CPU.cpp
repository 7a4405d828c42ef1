//===- CPU.cpp - The CPUs and their counter on Linux ----------------------===//

#include "Host/CPUCounter.h"
#include "Host/Linux/Kernel.h"

#include <algorithm>
#include <cstdio>
#include <sys/prctl.h>
#include <unistd.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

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

MachineSummary detail::readCpuInfo(const std::string &Root, size_t MostBytes) {
  std::string Text =
      readKernelFile(Root + "/proc/cpuinfo", MostBytes).value_or("");
  // The last line may have been cut short.
  std::string_view Rest(Text.data(), Text.rfind('\n') + 1);

  MachineSummary Info{"", {}, "cpuinfo"};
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
    } else if ((Key == "model name" || Key == "cpu") && Info.CpuModel.empty()) {
      Info.CpuModel = Value;
    } else if (Key == "CPU implementer" && Implementer.empty()) {
      Implementer = Value;
    } else if (Key == "CPU part" && Part.empty()) {
      Part = Value;
    }
  }
  // AArch64 gives numbers alone.
  if (Info.CpuModel.empty() && !Part.empty())
    Info.CpuModel = "Arm implementer " + std::string(Implementer) + " part " +
                    std::string(Part);
  return Info;
}

MachineSummary detail::summarizeMachine(bool AllCores) {
  // Each core costs some microseconds, so a large machine is only sampled.
  // Of /proc/cpuinfo this covers the first core: machines without cpufreq are
  // mostly virtual, and give every core the same nominal figure.
  constexpr size_t MostCores = 4, MostCpuInfoBytes = 1024;

  // Spare real hardware /proc/cpuinfo, where older kernels sleep to measure.
  MachineSummary Machine;
  if (AllCores || hasCpufreq(""))
    Machine = {cpuBrand(), readCpufreq("", AllCores ? SIZE_MAX : MostCores),
               "cpufreq"};
  if (Machine.MHz.empty())
    return readCpuInfo("", AllCores ? SIZE_MAX : MostCpuInfoBytes);
  if (Machine.CpuModel.empty() && !AllCores)
    Machine.CpuModel = readCpuInfo("", MostCpuInfoBytes).CpuModel;
  return Machine;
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

namespace {

class CounterClock final : public BuiltinClock {
public:
  Ticks now() const override { return readCPUCounter(); }

#if defined(__x86_64__)
  const char *name() const override { return "tsc"; }

  uint64_t ticksPerSecond() const override {
    if (uint64_t Known = Frequency)
      return Known;
    return latch(
        Frequency,
        measureFrequency(HasStart ? Start : tightestPair(readPair), readPair));
  }

  bool isVouchedFor() {
    // Noted first, so that the checks below count toward the measurement.
    if (!StartClaimed.exchange(true)) {
      Start = tightestPair(readPair);
      HasStart = true;
    }
    constexpr unsigned PowerLeaf = 0x80000007, InvariantTSC = 1 << 8;
    unsigned A, B, C, D;
    __cpuid(PowerLeaf, A, B, C, D);
    return (D & InvariantTSC) && kernelTrustsClockSource("", "tsc");
  }

private:
  static ClockPair readPair() {
    ClockPair Pair;
    // In this order, preemption cannot pass for sleep in the later pair.
    uint64_t Boot = readClockNs(CLOCK_BOOTTIME).value_or(0);
    uint64_t Awake = readClockNs(CLOCK_MONOTONIC).value_or(0);
    Pair.SleptNs = Boot > Awake ? Boot - Awake : 0;
    Pair.Before = readCPUCounter();
    __builtin_ia32_lfence();
    // Time daemons bend the rate of the other clocks.
    Pair.Ns = readClockNs(CLOCK_MONOTONIC_RAW).value_or(0);
    __builtin_ia32_lfence();
    Pair.After = readCPUCounter();
    return Pair;
  }

  ClockPair Start;
  std::atomic<bool> StartClaimed{false}, HasStart{false};
  mutable std::atomic<uint64_t> Frequency{0};
#elif defined(__aarch64__)
  const char *name() const override { return "cntvct"; }

  uint64_t ticksPerSecond() const override {
    uint64_t Frequency;
    __asm__("mrs %0, cntfrq_el0" : "=r"(Frequency));
    return Frequency;
  }

  bool isVouchedFor() const {
    return ticksPerSecond() && kernelTrustsClockSource("", "arch_sys_counter");
  }
#else
  const char *name() const override { return "none"; }
  uint64_t ticksPerSecond() const override { return 0; }
  bool isVouchedFor() const { return false; }
#endif
};

} // namespace

static std::atomic<bool> IsSandboxExpected;

void detail::expectSandbox(bool MayEnter) { IsSandboxExpected = MayEnter; }

static bool mayOpenFiles() {
  return !IsSandboxExpected || prctl(PR_GET_SECCOMP, 0, 0, 0, 0) <= 0;
}

const Clock *detail::cpuCounterClock() {
  enum Verdict { Undecided, Trusted, Distrusted };
  static std::atomic<Verdict> Slot{Undecided};
  CounterClock &Counter = theOnly<CounterClock>();
  Verdict Known = Slot;
  if (Known == Undecided)
    Known = latch(Slot, mayOpenFiles() && Counter.isVouchedFor() ? Trusted
                                                                 : Distrusted);
  return Known == Trusted ? &Counter : nullptr;
}
