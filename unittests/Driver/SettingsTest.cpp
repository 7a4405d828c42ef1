//===- SettingsTest.cpp - Settings from text ------------------------------===//

#include "phasetime/Driver/Settings.h"

#include <gtest/gtest.h>
#include <sstream>

using namespace phasetime;

static std::string outputOf(const char *Flags) {
  Settings S;
  return S.applyFlags(Flags).empty() ? S.Output : "an error";
}

TEST(Settings, QuotesAndBackslashesKeepBlanks) {
  EXPECT_EQ(outputOf("-time-phases-output='a b'"), "a b");
  EXPECT_EQ(outputOf(R"(-time-phases-output "it's")"), "it's");
  // Nothing is expanded, so nothing that begins an expansion needs an end.
  EXPECT_EQ(outputOf(R"(-time-phases-output="a`${b" -time-phases)"), "a`${b");
  EXPECT_EQ(outputOf(R"(-time-phases-output=a\ b\"c)"), "a b\"c");
  EXPECT_EQ(outputOf("\t-time-phases-output=a\r\n -time-phases\r\n"), "a");
  EXPECT_EQ(outputOf("-time-phases-output=a b"), "an error");
}

TEST(Settings, QuotesMeanWhatTheyDoToAShell) {
  EXPECT_EQ(outputOf("-time-phases-root '' -time-phases-output=a"), "a");
  EXPECT_EQ(outputOf("'' -time-phases-output=a"), "a");
  EXPECT_EQ(outputOf(R"(-time-phases-output='a\b')"), R"(a\b)");
  EXPECT_EQ(outputOf(R"(-time-phases-output="a\b\"")"), R"(a\b")");
}

TEST(Settings, ABadFlagLeavesItsSettingAlone) {
  Settings S;
  EXPECT_EQ(S.applyFlags("-time-phases-clock=step -time-phases-clock=x "
                         "-time-phases-interval=1ns -time-phases"),
            "-time-phases-clock: invalid value 'x'; expected one of: auto, "
            "monotonic, step, wall\n"
            "-time-phases-interval: invalid value '1ns'; expected a duration "
            "between 1ms and a year\n");
  EXPECT_EQ(S.Record.Clock, ClockKind::Step);
  EXPECT_EQ(S.Interval.count(), 0);
  EXPECT_TRUE(S.Enabled);
}

TEST(Settings, AProgramWithNoArgumentsKeepsNone) {
  int Argc = 0;
  char *Argv[] = {nullptr};
  EXPECT_EQ(Settings().takeFlags(Argc, Argv), "");
  EXPECT_EQ(Argc, 0);
}

/// Returns the arguments that takeFlags() leaves, and then its problems.
static std::string leftOf(std::vector<std::string> Words, int End) {
  std::vector<char *> Argv(Words.size() + 1);
  for (size_t I = 0; I != Words.size(); ++I)
    Argv[I] = Words[I].data();
  int Argc = int(Words.size());
  std::string Problems = Settings().takeFlags(Argc, Argv.data(), End), Left;
  EXPECT_EQ(Argv[Argc], nullptr);
  for (int I = 0; I != Argc; ++I)
    Left.append(Argv[I]).append(" ");
  return Left + Problems;
}

TEST(Settings, AScriptKeepsItsArguments) {
  const std::vector<std::string> Words = {"vm",    "-O",    "-time-phases-root",
                                          "parse", "a.lua", "-time-phases"};
  EXPECT_EQ(leftOf(Words, 6), "vm -O a.lua ");
  EXPECT_EQ(leftOf(Words, 4), "vm -O a.lua -time-phases ");
  EXPECT_EQ(leftOf(Words, Settings::FirstOperand), "vm -O a.lua -time-phases ");
  EXPECT_EQ(leftOf(Words, 3), "vm -O parse a.lua -time-phases "
                              "-time-phases-root needs a value\n");
  EXPECT_EQ(leftOf({"vm", "--", "-time-phases"}, 3), "vm -- -time-phases ");
  EXPECT_EQ(leftOf({"vm", "a.lua", "-time-phases-foo"}, 3),
            "vm a.lua -time-phases-foo ");
}

TEST(Settings, HelpFitsATerminal) {
  std::istringstream Help(flagHelp());
  EXPECT_NE(Help.str().find("\n  -time-phases-format=<format>  "),
            std::string::npos);
  for (std::string Line; std::getline(Help, Line);)
    EXPECT_LE(Line.size(), 80U) << Line;
}
