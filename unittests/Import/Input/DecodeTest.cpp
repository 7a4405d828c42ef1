//===- DecodeTest.cpp - Tests of decoding a file as it is read ------------===//

#include "Import/Input/Decode.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/raw_ostream.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace phasetime::importer;

TEST(Decode, OffersCleanLinesAndKeepsTheRest) {
  std::string Seen;
  auto TakeLog = [&](StringRef Line) -> Expected<bool> {
    Seen += Line.str() + '|';
    return Line.contains("log");
  };
  EXPECT_EQ(cantFail(decode("10%\rlog\r\n\033[1ma\033[0m\n\nb", "f", TakeLog)),
            "10%\na\n\nb");
  EXPECT_EQ(Seen, "10%\n|log\n|a\n|\n|b|");
}

TEST(Decode, JoinsACharacterThatTwoBlocksShare) {
  // After the mark, every block ends between the halves of a pair.
  std::string Bytes = "\xFF\xFE", Text;
  for (int I = 0; I != 40000; ++I) {
    Bytes += "\x3D\xD8\x01\xDE";
    Text += "\xF0\x9F\x98\x81";
  }
  EXPECT_EQ(cantFail(decode(Bytes, "f")), Text);
}

TEST(Decode, SurvivesAFileThatIsEmptiedMeanwhile) {
  int FD;
  SmallString<64> Path;
  ASSERT_FALSE(sys::fs::createTemporaryFile("decode", "log", FD, Path));
  FileRemover Remover(Path);
  raw_fd_ostream File(FD, /*shouldClose=*/true, /*unbuffered=*/true);
  File << std::string(1 << 20, '\n');

  auto Truncate = [&](StringRef) -> Expected<bool> {
    return bool(sys::fs::resize_file(FD, 0));
  };
  EXPECT_EQ(cantFail(decodeFile(Path, "f", Truncate)).size(), 64U << 10);
}
