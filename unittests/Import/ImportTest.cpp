//===- ImportTest.cpp - Tests of reading a command's output ---------------===//

#include "Import/Import.h"

#include "gtest/gtest.h"

using namespace phasetime::importer;

static llvm::Expected<SplitOutput> split(const std::string &Bytes) {
  return splitOutput(Bytes, "cc", [](const llvm::Twine &Warning) {
    ADD_FAILURE() << Warning.str();
  });
}

static constexpr const char *Heading = "\nTime variable  wall  GGC\n";
static constexpr const char *Rows = " expand : 0.50 (100%) 1k (100%)\n"
                                    " TOTAL  : 0.50        1k\n";

TEST(SplitOutput, KeepsTheOtherLinesByteForByte) {
  std::string Before = "10%\r20%\r\n\033[1ma.c: warning\033[0m\n\nmore\n";
  SplitOutput Output = cantFail(split(Before + Heading + Rows + "last"));
  EXPECT_EQ(Output.Rest, Before + "last");
  EXPECT_EQ(Output.Report.value_or(phasetime::Profile()).TotalNs, 500000000U);
}

TEST(SplitOutput, NeedsNoReport) {
  for (const std::string &Bytes : {std::string(), std::string("a\0b\n", 4)}) {
    SplitOutput Output = cantFail(split(Bytes));
    EXPECT_FALSE(Output.Report);
    EXPECT_EQ(Output.Rest, Bytes);
  }
}

TEST(SplitOutput, FailsOnAReportThatWasCutOff) {
  EXPECT_EQ(toString(split(Heading).takeError()).find("cc:2:25: truncated"),
            0U);
}
