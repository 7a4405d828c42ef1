//===- ThreadsTest.cpp - Threads and their meters -------------------------===//

#include "Host/Process.h"
#include "Host/ResourceMeter.h"
#include "phasetime/Host/CycleCounter.h"
#include "phasetime/Host/ThreadMeter.h"

#include "gtest/gtest.h"

#include <atomic>
#include <future>
#include <thread>

using namespace phasetime;
using namespace phasetime::detail;
using namespace std::chrono_literals;

namespace {

const bool IsFallback = PLATFORM == std::string("POSIX");
constexpr uint64_t Ms = 1000000;

uint64_t cpuNs() { return threadCpuTime().value().TotalNs; }

/// Spins for an amount of CPU time, however long load makes that take.
void burn(uint64_t Ns) {
  for (uint64_t End = cpuNs() + Ns; cpuNs() < End;)
    for (volatile int I = 0; I < 100000; I = I + 1)
      ;
}

/// A thread that does some work, and then waits until this is destroyed.
class Worker {
public:
  explicit Worker(const std::function<void()> &Work) {
    Thread = std::thread([&] {
      Work();
      Ready.set_value(currentThreadId());
      Done.get_future().wait();
    });
    Id = Ready.get_future().get();
  }
  ~Worker() {
    Done.set_value();
    Thread.join();
  }

  ThreadId Id;

private:
  std::promise<ThreadId> Ready;
  std::promise<void> Done;
  std::thread Thread;
};

TEST(CpuTime, SpinningCountsAndSleepingDoesNot) {
  // Load stretches wall time but adds no CPU time, so it can neither raise the
  // sleep's share nor cut short a spin that is measured in CPU time.
  uint64_t Start = cpuNs();
  std::this_thread::sleep_for(200ms);
  EXPECT_LT(cpuNs() - Start, 100 * Ms);

  auto WallStart = std::chrono::steady_clock::now();
  burn(100 * Ms);
  EXPECT_GT(std::chrono::steady_clock::now() - WallStart, 50ms);
}

TEST(CpuTime, BelongsToTheThreadThatSpun) {
  uint64_t Start = cpuNs();
  Worker Spinner([] { burn(150 * Ms); });
  EXPECT_LT(cpuNs() - Start, 100 * Ms);

  std::optional<CpuTime> Time = threadCpuTime(Spinner.Id);
  ASSERT_EQ(Time.has_value(), !IsFallback);
  if (IsFallback)
    return;
  EXPECT_GE(Time->TotalNs, 150 * Ms);
  EXPECT_GE(Time->UserNs.value() + Time->SystemNs.value(), 100 * Ms);
}

TEST(CpuTime, IsAbsentForNoSuchThread) {
  for (ThreadId Id : {ThreadId(0), ThreadId(0xffffff0), ~ThreadId(0),
                      currentThreadId() + (ThreadId(1) << 32)}) {
    EXPECT_FALSE(threadCpuTime(Id)) << Id;
    EXPECT_NE(CycleCounter(Id).whyUnavailable(), "");
  }
}

TEST(CycleCounter, CountsOrSaysWhyNot) {
  CycleCounter Counter;
  burn(Ms);
  if (!Counter.whyUnavailable().empty()) {
    EXPECT_EQ(Counter.read(), std::nullopt);
    EXPECT_EQ(ThreadMeter().total().Cycles, std::nullopt);
  } else if (std::optional<uint64_t> Cycles = Counter.read()) {
    EXPECT_GT(*Cycles, 10000u);
  }
}

TEST(ResourceMeter, OutlivesItsThread) {
  std::unique_ptr<ResourceMeter> Meter;
  {
    Worker Spinner([&] {
      std::string WhyNot;
      Meter = ResourceMeter::open(ResourceMeter::CpuNs, WhyNot);
      burn(20 * Ms);
      EXPECT_GE(Meter->read(), 20 * Ms);
    });
    EXPECT_EQ(Meter->read() >= 20 * Ms, !IsFallback);
  }
  errno = EDOM;
  std::optional<uint64_t> Last = Meter->read();
  EXPECT_EQ(errno, EDOM);
  EXPECT_GE(Last.value_or(20 * Ms), 20 * Ms);
}

struct ManualResource : ResourceMeter {
  explicit ManualResource(std::optional<uint64_t> &Value) : Value(Value) {}
  std::optional<uint64_t> read() const override { return Value; }
  std::optional<uint64_t> &Value;
};

struct ManualMeter : ThreadMeter {
  ManualMeter(std::optional<uint64_t> &Cpu, std::optional<uint64_t> &Cycles)
      : ThreadMeter(std::make_unique<ManualResource>(Cpu),
                    std::make_unique<ManualResource>(Cycles)) {}
};

TEST(ThreadMeter, SplitsTheApplicationFromTheTotal) {
  std::optional<uint64_t> Cpu = 1000, Cycles = 5000;
  ManualMeter Meter(Cpu, Cycles);
  auto Run = [&](uint64_t Ns) {
    *Cpu += Ns;
    *Cycles += 3 * Ns;
  };
  Run(1);
  EXPECT_FALSE(Meter.stop());
  EXPECT_TRUE(Meter.start());
  Run(20);
  EXPECT_TRUE(Meter.stop());
  Run(300);
  EXPECT_FALSE(Meter.stop());
  EXPECT_TRUE(Meter.start());
  Run(4000);
  EXPECT_FALSE(Meter.start());

  EXPECT_EQ(Meter.application().CpuNs, 4020u);
  EXPECT_EQ(Meter.application().Cycles, 12060u);
  EXPECT_EQ(Meter.application(ThreadMeter::WithoutOpenInterval).CpuNs, 20u);
  EXPECT_EQ(Meter.total().CpuNs, 4321u);
  EXPECT_EQ(Meter.total(ThreadMeter::WithoutOpenInterval).CpuNs, 321u);
}

TEST(ThreadMeter, AMissedReadingLeavesTheFigureAbsent) {
  std::optional<uint64_t> Cpu = 0, Cycles = 0;
  ManualMeter Meter(Cpu, Cycles);
  Cycles.reset();
  EXPECT_TRUE(Meter.start());
  Cpu = Cycles = 9;
  EXPECT_TRUE(Meter.stop());
  EXPECT_EQ(Meter.application().CpuNs, 9u);
  EXPECT_EQ(Meter.application().Cycles, std::nullopt);
}

TEST(ThreadMeter, MeasuresTheRealThread) {
  ThreadMeter Meter;
  burn(20 * Ms);
  EXPECT_EQ(Meter.application().CpuNs, 0u);
  EXPECT_TRUE(Meter.start());
  burn(10 * Ms);
  EXPECT_TRUE(Meter.stop());
  EXPECT_GE(Meter.application().CpuNs, 10 * Ms);
  EXPECT_GE(Meter.total().CpuNs, *Meter.application().CpuNs + 20 * Ms);
}

TEST(ListThreads, DescribesAThread) {
  Worker Named([] {
    setCurrentThreadName("a) (b [c]");
    EXPECT_EQ(currentThreadName(), "a) (b [c]");
    burn(60 * Ms);
  });
  std::vector<NativeThread> Threads;
  std::error_code Error = listThreads(Threads, currentProcessId());
  if (IsFallback) {
    EXPECT_EQ(Error, std::errc::function_not_supported);
    return;
  }
  ASSERT_FALSE(Error);
  auto Found = std::find_if(Threads.begin(), Threads.end(),
                            [&](auto &T) { return T.Id == Named.Id; });
  ASSERT_NE(Found, Threads.end());
  EXPECT_EQ(Found->Name, "a) (b [c]");
  EXPECT_TRUE(Found->Alive);
  EXPECT_TRUE(Found->Priority);
  EXPECT_GE(Found->UserNs.value() + Found->SystemNs.value(), 20 * Ms);
  EXPECT_NEAR(Found->StartUnixNs.value() / 1e9, double(time(nullptr)), 600);
  EXPECT_EQ(listThreads(Threads, 0x7ffffff0), std::errc::no_such_process);
}

TEST(ListThreads, ThreadsMayEndMeanwhile) {
  if (IsFallback)
    GTEST_SKIP();
  std::atomic<bool> Done{false};
  std::thread Churn([&] {
    for (int I = 0; I < 200; ++I)
      std::thread([] {}).join();
    Done = true;
  });
  std::vector<NativeThread> Threads;
  do
    EXPECT_FALSE(listThreads(Threads));
  while (!Done);
  Churn.join();
}

TEST(Process, KnowsItself) {
  EXPECT_EQ(programName().substr(0, 9), "HostTests");
  EXPECT_NE(hostName(), "");
  EXPECT_TRUE(isProcessAlive(currentProcessId()));
  for (uint64_t Id : {uint64_t(0), uint64_t(0x7ffffff0), ~uint64_t(0)})
    EXPECT_FALSE(isProcessAlive(Id)) << Id;
}

std::atomic<int> Exits{0};
thread_local int ExitsWanted = 0;

void onExit() {
  ++Exits;
  if (--ExitsWanted > 0)
    callAtThreadExit(onExit);
}

TEST(Process, ThreadExitSeesThreadLocalsAndCanBeArmedAgain) {
  for (int Wanted : {1, 2}) {
    Exits = 0;
    std::thread([&] {
      ExitsWanted = Wanted;
      callAtThreadExit(onExit);
      callAtThreadExit(onExit);
    }).join();
    EXPECT_EQ(Exits, Wanted);
  }
}

TEST(Process, BackgroundThreadIsNamedAndJoined) {
  std::string Name;
  EXPECT_TRUE(BackgroundThread("ticker", [&] {
                Name = currentThreadName();
              }).hasStarted());
  EXPECT_EQ(Name, "ticker");
}

} // namespace
