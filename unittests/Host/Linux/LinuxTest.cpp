//===- LinuxTest.cpp - /proc, /sys and perf events ------------------------===//

#include "Host/CPUCounter.h"
#include "Host/Linux/Kernel.h"

#include "gtest/gtest.h"

#include <csignal>
#include <filesystem>
#include <fstream>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>

using namespace phasetime;
using namespace phasetime::detail;

namespace {

/// A made-up root with /proc and /sys in it.
class Tree : public testing::Test {
protected:
  ~Tree() override { std::filesystem::remove_all(Root); }

  void write(const std::string &Path, const std::string &Text) {
    std::filesystem::path Full = Root + Path;
    std::filesystem::create_directories(Full.parent_path());
    std::ofstream(Full) << Text;
  }
  void setOnline(const std::string &List) {
    write("/sys/devices/system/cpu/online", List + "\n");
  }
  void setKHz(int Core, const std::string &KHz) {
    write("/sys/devices/system/cpu/cpu" + std::to_string(Core) +
              "/cpufreq/scaling_cur_freq",
          KHz + "\n");
  }
  bool trustsTSC(const std::string &Current, const std::string &Available) {
    std::string Folder = "/sys/devices/system/clocksource/clocksource0/";
    write(Folder + "current_clocksource", Current + "\n");
    write(Folder + "available_clocksource", Available + " \n");
    return kernelTrustsClockSource(Root.c_str(), "tsc");
  }

  std::string Root =
      testing::TempDir() + "phasetime-host-" + std::to_string(getpid());
};

TEST_F(Tree, CpufreqSkipsOfflineCoresAndGaps) {
  EXPECT_FALSE(hasCpufreq(Root));
  EXPECT_EQ(readCpufreq(Root), CoreFrequencies{});
  setOnline("0,2-4,17");
  setKHz(0, "799999");
  setKHz(1, "1000000");
  setKHz(2, "<unknown>");
  setKHz(4, "0");
  setKHz(17, "4200000");
  EXPECT_TRUE(hasCpufreq(Root));
  EXPECT_EQ(readCpufreq(Root), (CoreFrequencies{{0, 800}, {17, 4200}}));
}

TEST_F(Tree, CpufreqSamplesALargeMachine) {
  setOnline("0-9");
  for (int Core = 0; Core < 10; ++Core)
    setKHz(Core, "1000");
  EXPECT_EQ(readCpufreq(Root, 4),
            (CoreFrequencies{{0, 1}, {3, 1}, {6, 1}, {9, 1}}));
  setOnline("x,-,9-2,3-");
  EXPECT_EQ(readCpufreq(Root), (CoreFrequencies{{3, 1}}));
}

TEST_F(Tree, CpuInfoOfX86) {
  std::string Text =
      "processor\t: 0\nmodel\t\t: 1\nmodel name\t: Zen: 3\n"
      "cpu MHz\t\t: 2596.118\n\n"
      "processor\t: 2\nmodel name\t: Other\ncpu MHz\t\t: 1400.0\n";
  write("/proc/cpuinfo", Text);
  EXPECT_EQ(readCpuInfo(Root).CpuModel, "Zen: 3");
  EXPECT_EQ(readCpuInfo(Root).MHz, (CoreFrequencies{{0, 2596}, {2, 1400}}));
  // Cut short, the last line would read 14 MHz.
  EXPECT_EQ(readCpuInfo(Root, Text.size() - 5).MHz,
            (CoreFrequencies{{0, 2596}}));
}

TEST_F(Tree, CpuInfoOfArmHasNoFrequency) {
  EXPECT_EQ(readCpuInfo(Root).CpuModel, "");
  write("/proc/cpuinfo", "processor\t: 0\nBogoMIPS\t: 50.00\n"
                         "CPU implementer\t: 0x41\nCPU part\t: 0xd0c\n");
  EXPECT_EQ(readCpuInfo(Root).CpuModel, "Arm implementer 0x41 part 0xd0c");
  EXPECT_EQ(readCpuInfo(Root).MHz, CoreFrequencies{});
}

TEST_F(Tree, TheKernelMustVouchForTheCounter) {
  EXPECT_FALSE(kernelTrustsClockSource(Root.c_str(), "tsc"));
  EXPECT_TRUE(trustsTSC("tsc", "tsc hpet"));
  EXPECT_TRUE(trustsTSC("kvm-clock", "kvm-clock tsc acpi_pm"));
  EXPECT_FALSE(trustsTSC("kvm-clock", "kvm-clock tsc-early"));
  EXPECT_FALSE(trustsTSC("hpet", "tsc hpet"));
}

TEST_F(Tree, TasksWithOddNamesAndEndings) {
  const TaskClock Clock{100, 5000000000};
  std::vector<NativeThread> Threads;
  EXPECT_EQ(readTasks(Root + "/task", Clock, Threads),
            std::errc::no_such_process);

  std::string Middle = " 1 7 7 0 -1 4194304 9 0 0 0 ";
  write("/task/10/stat",
        "10 (a) Z (\n) S" + Middle + "250 3 0 0 -51 0 4 0 7 0\n");
  write("/task/9/stat", "9 () Z" + Middle + "0 0 0 0 20 0 4 0 1 0\n");
  write("/task/11/comm", "ended before its stat was opened");
  write("/task/12/stat", "");
  write("/task/13/stat", "13 (short) R 1");
  ASSERT_FALSE(readTasks(Root + "/task", Clock, Threads));
  ASSERT_EQ(Threads.size(), 3u);

  EXPECT_EQ(Threads[0].Id, 9u);
  EXPECT_FALSE(Threads[0].Alive);
  EXPECT_EQ(Threads[1].Name, "a) Z (\n");
  EXPECT_TRUE(Threads[1].Alive);
  EXPECT_EQ(Threads[1].UserNs, 2500000000u);
  EXPECT_EQ(Threads[1].SystemNs, 30000000u);
  EXPECT_EQ(Threads[1].Priority, -51);
  EXPECT_EQ(Threads[1].StartUnixNs, 5070000000u);
  EXPECT_EQ(Threads[1].Cycles, std::nullopt);
  EXPECT_EQ(Threads[2].UserNs, std::nullopt);
}

TEST(TaskStat, AThreadOnItsWayOutIsNotAlive) {
  EXPECT_FALSE(parseTaskStat("9 (a) R 1 7 7 0 -1 4194308", {100, 0})->Alive);
}

TEST(TaskStat, NamesTheParentAndTheForegroundGroup) {
  auto Task = parseTaskStat("9 (a) 1 (b) S 5 7 7 0 8 4194304", {100, 0});
  EXPECT_EQ(Task->Parent, 5);
  EXPECT_EQ(Task->Foreground, 8);
  EXPECT_EQ(parentOfProcess(getpid()), uint64_t(getppid()));
  EXPECT_EQ(parentOfProcess(0), 0u);
}

TEST(CPUCounter, FrequencyIsGoodToATenthOfAPercent) {
  const Clock *Counter = cpuCounterClock();
#ifdef __aarch64__
  EXPECT_EQ(Counter != nullptr,
            kernelTrustsClockSource("", "arch_sys_counter"));
#endif
  if (!Counter)
    GTEST_SKIP() << "no trustworthy counter";
  double Frequency = double(Counter->ticksPerSecond());
  auto Raw = [] { return *readClockNs(CLOCK_MONOTONIC_RAW); };
  uint64_t Outer = Raw(), Ours = Counter->now(), Inner = Raw();
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  Inner = Raw() - Inner;
  Ours = Counter->now() - Ours;
  Outer = Raw() - Outer;
  EXPECT_GE(1e9 * Ours / Frequency, 0.999 * Inner);
  EXPECT_LE(1e9 * Ours / Frequency, 1.001 * Outer);
}

constexpr size_t Pages = 64;
const size_t PageSize = sysconf(_SC_PAGESIZE);

void touchNewPages() {
  void *Memory = mmap(nullptr, Pages * PageSize, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(Memory, Pages * PageSize, MADV_NOHUGEPAGE);
  for (size_t I = 0; I < Pages; ++I)
    static_cast<volatile char *>(Memory)[I * PageSize] = 1;
  munmap(Memory, Pages * PageSize);
}

TEST(ResourceMeter, CountsFaultedBytesForItsOwnThread) {
  std::string WhyNot;
  auto Meter = ResourceMeter::open(ResourceMeter::FaultedBytes, WhyNot);
  uint64_t Start = Meter->read().value();
  touchNewPages();
  EXPECT_GE(Meter->read(), Start + Pages * PageSize);
  std::thread([&] { EXPECT_EQ(Meter->read(), std::nullopt); }).join();
}

// A software event takes the same path as cycles, on machines without them.
TEST(PerfEvent, CountsForAnotherThreadEvenAfterItEnds) {
  std::string WhyNot;
  std::unique_ptr<ResourceMeter> Meter;
  std::thread([&] {
    Meter = openPerfEvent(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS,
                          currentThreadId(), WhyNot);
    touchNewPages();
  }).join();
  if (!Meter)
    GTEST_SKIP() << WhyNot;
  EXPECT_GE(Meter->read(), Pages);
}

TEST(PerfEvent, ExplainsAMissingEvent) {
  std::string WhyNot;
  EXPECT_FALSE(openPerfEvent(PERF_TYPE_SOFTWARE, 9999, 0, WhyNot));
  EXPECT_NE(WhyNot, "");
}

TEST(BackgroundThread, BlocksSignalsOnlyForItself) {
  auto IsBlocked = [] {
    sigset_t Mask;
    pthread_sigmask(SIG_SETMASK, nullptr, &Mask);
    return sigismember(&Mask, SIGUSR1) == 1;
  };
  bool Blocked = false;
  EXPECT_TRUE(
      BackgroundThread("test", [&] { Blocked = IsBlocked(); }).hasStarted());
  EXPECT_TRUE(Blocked);
  EXPECT_FALSE(IsBlocked());
}

} // namespace
