//===- UnitLogFileTest.cpp - Streaming the unit log -----------------------===//

#include "Driver/UnitLogFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "gmock/gmock.h"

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
  // A string may take up to twice its length, so there is room for just one.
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

} // namespace
