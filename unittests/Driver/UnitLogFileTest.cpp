//===- UnitLogFileTest.cpp - Streaming the unit log -----------------------===//

#include "Driver/UnitLogFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "gmock/gmock.h"

#include <thread>
#include <unistd.h>

static thread_local int NumYields;

extern "C" int sched_yield() noexcept {
  ++NumYields;
  return 0;
}

using namespace phasetime;
using phasetime::detail::UnitLogFile;

namespace {

class UnitLogFileTest : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("units", "jsonl", Path));
  }
  void TearDown() override { EXPECT_FALSE(llvm::sys::fs::remove(Path)); }

  std::string contents() {
    auto File = llvm::MemoryBuffer::getFile(Path);
    return File ? (*File)->getBuffer().str() : "(unreadable)";
  }

  static void finish(UnitLogFile &Log, std::string Name) {
    UnitRecord Unit;
    Unit.Name = std::move(Name);
    Log.unitFinished(Unit);
  }

  static std::string lineOf(const std::string &Name) {
    return R"({"name": ")" + Name +
           R"(", "kind": "", "outcome": "succeeded", "total_ns": 0, )"
           R"("phases": []})"
           "\n";
  }

  llvm::SmallString<128> Path;
};

TEST_F(UnitLogFileTest, OnlyAFlushWritesAndItKeepsTheOrder) {
  UnitLogFile Log(Path.c_str(), "");
  finish(Log, "a");
  finish(Log, "b");
  EXPECT_EQ(contents(), "");
  Log.flush();
  EXPECT_EQ(contents(), lineOf("a") + lineOf("b"));
  finish(Log, "c");
  Log.close();
  EXPECT_EQ(contents(), lineOf("a") + lineOf("b") + lineOf("c"));
  EXPECT_EQ(Log.numDropped(), 0U);
}

TEST_F(UnitLogFileTest, AFullQueueDropsLinesCountsThemAndRecovers) {
  // There is room for just one.
  const std::string Long(10000, 'x');
  UnitLogFile Log(Path.c_str(), "", /*MaxQueuedBytes=*/20150);
  std::string Expected;
  for (int Round = 1; Round != 3; ++Round) {
    for (int I = 0; I != 4; ++I)
      finish(Log, Long);
    Log.flush();
    Expected += lineOf(Long) + "{\"dropped_units\": 3}\n";
    EXPECT_EQ(contents(), Expected);
    EXPECT_EQ(Log.numDropped(), 3U * Round);
  }
  Log.close();
}

TEST_F(UnitLogFileTest, AQueuedLineTakesLittleMoreThanItsText) {
  constexpr size_t NumUnits = 100;
  UnitLogFile Log(Path.c_str(), "", NumUnits * (lineOf("a").size() + 16));
  for (size_t I = 0; I != NumUnits; ++I)
    finish(Log, "a");
  Log.close();
  EXPECT_EQ(Log.numDropped(), 0U);
}

TEST_F(UnitLogFileTest, AStalledReaderHoldsUpNeitherUnitsNorTheEnd) {
  int Ends[2];
  ASSERT_EQ(pipe(Ends), 0);
  UnitLogFile Log("/dev/fd/" + std::to_string(Ends[1]), "", 40 << 20);
  const std::string Name(1000, 'x');
  size_t NumUnits = 12000;
  for (size_t I = 0; I != NumUnits; ++I)
    finish(Log, Name);
  std::thread Writer([&] { Log.flush(); });

  // Units give way to the writer only until it finds the reader to be slow.
  // That is long before these fill the queue, which would end the yielding too.
  do {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    NumYields = 0;
    finish(Log, Name);
    ++NumUnits;
  } while (NumYields && !Log.numDropped());
  EXPECT_EQ(Log.numDropped(), 0U);
  Log.limitWaiting({});
  Writer.join();
  Log.close();

  close(Ends[1]);
  std::string Read;
  char Buffer[4096];
  for (ssize_t Size; (Size = read(Ends[0], Buffer, sizeof(Buffer))) > 0;)
    Read.append(Buffer, Size);
  close(Ends[0]);
  EXPECT_EQ(Read.size() % lineOf(Name).size(), 0U);
  EXPECT_EQ(Read.size() / lineOf(Name).size() + Log.numDropped(), NumUnits);
}

} // namespace
