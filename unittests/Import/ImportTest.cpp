//===- ImportTest.cpp - Tests of reading a command's output ---------------===//

#include "Import/Import.h"

#include "Import/Input/CompileLines.h"
#include "gtest/gtest.h"

using namespace phasetime;
using namespace phasetime::importer;

namespace {
struct ReadOutput : testing::Test {
  /// Reads \p Text, without the reports that begin on \p SkippedLine.
  Profile read(const std::string &Text, size_t SkippedLine = SIZE_MAX) {
    return cantFail(readOutput(
        Text, "cc", [&](const llvm::Twine &What) { Warnings += What.str(); },
        [&](const Profile &P, ReportPlace At) {
          const size_t First = At.FirstLine, Last = At.LastLine;
          Reports += std::to_string(P.TotalNs / 1000000) + "@" +
                     std::to_string(First) + "-" + std::to_string(Last) + " ";
          return First != SkippedLine;
        }));
  }

  const std::string Heading = "Time variable  wall  GGC\n";
  const std::string Rows = " expand : 0.50 (100%) 1k (100%)\n"
                           " TOTAL  : 0.50        1k\n";
  std::string Reports, Warnings;
};
} // namespace

TEST_F(ReadOutput, OffersEachReportWithItsLines) {
  Profile P =
      read("cc a.c\n" + Heading + Rows + "cc b.c\n" + Heading + Rows, 1);
  EXPECT_EQ(Reports, "500@1-3 500@5-7 ");
  EXPECT_EQ(P.TotalNs, 500000000U);
  EXPECT_EQ(Warnings, "");
}

TEST_F(ReadOutput, ShowsMixedReportsByTheirLines) {
  EXPECT_FALSE(read(Heading + Heading + Rows + Rows).Origin.Partial);
  EXPECT_EQ(Reports, "500@1-3 500@0-5 ");
}

TEST_F(ReadOutput, MarksOnlyTheReportThatLostARow) {
  std::string Garbled =
      " parse : 0.01 (  2%)b.c: warning\n  1k ( 50%) 2k ( 50%)\n";
  std::vector<bool> IsPartial;
  cantFail(readOutput(
      Heading + Garbled + Rows + Heading + Rows, "cc",
      [](const llvm::Twine &) {},
      [&](const Profile &P, ReportPlace) {
        IsPartial.push_back(P.Origin.Partial);
        return false;
      }));
  EXPECT_EQ(IsPartial, std::vector<bool>({true, false}));
}

TEST_F(ReadOutput, TellsRunsOfOptApart) {
  std::string Run;
  for (const char *Title : {"Pass execution timing report", "LLVM IR Parsing"})
    Run += Title + std::string("\n ---Wall Time---  --- Name ---\n"
                               " 0.0010 (100.0%)  Row\n"
                               " 0.0010 (100.0%)  Total\n");
  read(Run + Run);
  EXPECT_EQ(Reports, "2@1-7 2@9-15 ");
}

TEST_F(ReadOutput, NeedsNoReport) {
  EXPECT_TRUE(read("").Phases.empty());
  EXPECT_TRUE(read("a.c: warning\n").Phases.empty());
  EXPECT_EQ(Warnings, "");
}

TEST_F(ReadOutput, KeepsTheOthersIfOneIsCutOff) {
  Profile P = read(Heading + Rows + Heading);
  EXPECT_EQ(P.TotalNs, 500000000U);
  EXPECT_TRUE(P.Origin.Partial);
  EXPECT_EQ(Warnings.find("cc:4:25: truncated"), 0U);
}

TEST(CompileLines, AHostsOwnFrontEndIsNotClangs) {
  Profile P;
  P.Phases.emplace_back().Group = "frontend";
  P.Origin.Sources = {"phasetime-unit-log"};
  EXPECT_FALSE(isClangsReport(P));
  P.Origin.Sources = {"llvm"};
  EXPECT_TRUE(isClangsReport(P));
}
