//===- ResourceMeterTest.cpp - Meters when the kernel is not simple -------===//

#include "Host/Linux/Kernel.h"

#include "gtest/gtest.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace phasetime::detail;

namespace {

/// A pipe that gives a meter what the kernel would.
class PerfReadings : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_EQ(pipe(Ends), 0);
    Meter = adoptPerfEvent(Ends[0]);
  }

  void supply(uint64_t Count, uint64_t EnabledNs, uint64_t RunningNs) {
    uint64_t Reading[] = {Count, EnabledNs, RunningNs};
    ASSERT_EQ(write(Ends[1], Reading, sizeof(Reading)),
              ssize_t(sizeof(Reading)));
  }

  int Ends[2];
  std::unique_ptr<ResourceMeter> Meter;
};

TEST_F(PerfReadings, ACounterThatWasOffTheHardwareHasNoValue) {
  supply(5, 10, 10);
  supply(7, 20, 19);
  close(Ends[1]);
  EXPECT_EQ(Meter->read(), 5u);
  EXPECT_FALSE(Meter->missedEvents());
  EXPECT_EQ(Meter->read(), std::nullopt);
  EXPECT_TRUE(Meter->missedEvents());
}

TEST_F(PerfReadings, ACounterThatFoundNoRoomHasNoValue) {
  close(Ends[1]);
  EXPECT_EQ(Meter->read(), std::nullopt);
  EXPECT_TRUE(Meter->missedEvents());
}

TEST(ResourceMeter, FaultMetersShareOneDescriptor) {
  std::string WhyNot;
  auto First = ResourceMeter::open(ResourceMeter::FaultedBytes, WhyNot);
  int Lowest = dup(2);
  close(Lowest);
  auto Second = ResourceMeter::open(ResourceMeter::FaultedBytes, WhyNot);
  EXPECT_EQ(dup(2), Lowest);
  close(Lowest);
}

/// Gives every descriptor's number to one pipe, as a daemon might to its own
/// files. Exits with 0 if \p Meter neither reads nor closes that.
void takeDescriptorsFrom(std::unique_ptr<ResourceMeter> Meter) {
  constexpr int Many = 100;
  int Ends[2];
  char Text[64] = {};
  bool IsWhole = !pipe(Ends) && write(Ends[1], Text, sizeof(Text)) == 64;
  for (int FD = 3; FD != Many; ++FD)
    dup2(Ends[0], FD);
  Meter->read();
  Meter.reset();
  for (int FD = 3; FD != Many; ++FD)
    IsWhole &= fcntl(FD, F_GETFD) >= 0;
  _exit(!IsWhole || read(Ends[0], Text, sizeof(Text)) != 64);
}

TEST(ResourceMeter, LeavesTheHostsFilesAlone) {
  std::string WhyNot;
  EXPECT_EXIT(takeDescriptorsFrom(
                  ResourceMeter::open(ResourceMeter::FaultedBytes, WhyNot)),
              testing::ExitedWithCode(0), "");
  auto Event = openPerfEvent(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS,
                             phasetime::currentThreadId(), WhyNot);
  if (!Event)
    GTEST_SKIP() << WhyNot;
  EXPECT_EXIT(takeDescriptorsFrom(std::move(Event)), testing::ExitedWithCode(0),
              "");
}

TEST(ResourceMeter, CountsAllTheBytesOfHugePages) {
  constexpr size_t MiB = 1 << 20, Size = 64 * MiB;
  void *Memory = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(Memory, MAP_FAILED);
  madvise(Memory, Size, MADV_HUGEPAGE);
  std::string WhyNot;
  auto Meter = ResourceMeter::open(ResourceMeter::FaultedBytes, WhyNot);
  uint64_t Start = Meter->read().value();
  for (size_t I = 0; I < Size; I += 4096)
    static_cast<volatile char *>(Memory)[I] = 1;
  uint64_t Bytes = Meter->read().value() - Start;
  munmap(Memory, Size);
  EXPECT_GE(Bytes, Size - 8 * MiB);
  // A sanitizer's shadow memory counts too.
  EXPECT_LE(Bytes, 4 * Size);
}

} // namespace
