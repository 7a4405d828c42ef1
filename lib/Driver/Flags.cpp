//===- Flags.cpp - The -time-phases flags ---------------------------------===//

#include "Driver/Integration.h"
#include "Host/Process.h"
#include "Profile/Fields.h"
#include "Profile/Shell.h"
#include "Report/Text.h"

#include <algorithm>

using namespace phasetime;
using namespace phasetime::detail;

static BadValue readMetrics(std::string_view List, std::set<Metric> &Metrics) {
  for (std::string_view Name : itemsOf(List)) {
    Metric Named{};
    if (BadValue Bad = readEnum(
            Name, {std::begin(MetricNames), std::end(MetricNames)}, Named))
      return Bad;
    Metrics.insert(Named);
  }
  return {};
}

static BadValue setGroups(Settings &S, std::string_view List) {
  S.Record.Groups.clear();
  S.Record.OtherGroups = true;
  for (std::string_view Name : itemsOf(List)) {
    bool Enabled = Name.front() != '-';
    S.Record.Groups[std::string(Name.substr(!Enabled))] = Enabled;
    S.Record.OtherGroups &= !Enabled;
  }
  return {};
}

static BadValue readInterval(std::string_view Value,
                             std::chrono::nanoseconds &Interval) {
  constexpr uint64_t Millisecond = 1000000, Year = Millisecond * 31536000000;
  uint64_t Ns = 0;
  if (BadValue Bad = readDuration(Value, Ns))
    return Bad;
  if (Ns && (Ns < Millisecond || Ns > Year))
    return invalidValue(Value, "a duration between 1ms and a year");
  Interval = std::chrono::nanoseconds(Ns);
  return {};
}

static BadValue readPositive(std::string_view Value, unsigned &Count) {
  return readCount(Value, 1, UINT_MAX, Count);
}

static constexpr char PathValue[] = "path";

static OptionTable flagsOf(Settings &S) {
  OptionTable Flags(OptionTable::Style::LLVM);
  Flags.add(MainFlag, "Time each phase, and print a report at the end",
            S.Enabled);
  Flags.Prefix = MainFlag + std::string("-");
  Flags.add(
      "output", PathValue,
      "Where the report goes: a file (%p is the process id) or a directory",
      S.Output);
  Flags.add("unit-log", PathValue,
            "Also write a line of JSON for each finished unit to this file or "
            "directory",
            S.UnitLog);
  Flags.add("clock", "clock", "The clock: auto, wall, monotonic or step",
            [&S](std::string_view V) {
              return readEnum(V, {"auto", "monotonic", StepClockName, "wall"},
                              S.Record.Clock);
            });
  Flags.add("mode", "mode", "How time is attributed: exact or sampled",
            [&S](std::string_view V) {
              return readEnum(V, {std::begin(ModeNames), std::end(ModeNames)},
                              S.Record.Timing);
            });
  Flags.add(
      "metrics", "list",
      "Also measure any of cpu, cycles, instructions, memory, latency and "
      "series",
      S.Record.Metrics, readMetrics);
  Flags.add("root", "phase", "Record only this phase and those inside it",
            S.Record.Root);
  Flags.add("groups", "list",
            "Record only these groups, or all but each -group",
            [&S](std::string_view V) { return setGroups(S, V); });
  Flags.add("interval", "duration",
            "Also report this often, such as 100ms or 5s", S.Interval,
            readInterval);
  Flags.add("trace-events", "count",
            "How many of the latest events a trace keeps",
            S.Record.TimelineEvents, readPositive);
  Flags.add("tree-nodes", "count",
            "The most nodes in one thread's call tree (default 16384)",
            S.Record.TreeNodes, readPositive);
  addReportOptions(Flags, S.Report);
  return Flags;
}

OptionTable detail::commandLineFlags(Settings &Target) {
  OptionTable Flags = flagsOf(Target);
  for (Option &Flag : Flags.Options)
    if (Flag.ValueName == PathValue && isPrivileged())
      Flag.Apply = [](std::string_view) {
        return BadValue{"a setuid or setgid program takes no path from its "
                        "arguments; the report goes to standard error"};
      };
  return Flags;
}

std::string phasetime::flagHelp() {
  Settings Unused;
  return flagsOf(Unused).help();
}

/// Applies the first of \p Count words, and returns how many it used. Adds a
/// line to \p Problems, beginning with \p Source, if the flag is bad.
static size_t applyFlag(const OptionTable &Flags, const char *const *Words,
                        size_t Count, const char *Source,
                        std::string &Problems) {
  BadValue Bad;
  size_t Used = 1;
  if (const Option *Named = Flags.find(Words[0])) {
    Used = Flags.apply(*Named, Words, Count, Bad);
  } else {
    Bad.Message =
        "unknown flag '" + terminalSafe(Words[0]) + "'; the flags are";
    for (const Option &Flag : Flags.Options)
      Bad.Message.append(" -").append(Flag.Name).append(",");
    Bad.Message.pop_back();
  }
  if (Bad)
    Problems.append(Source).append(Bad.Message).append("\n");
  return Used;
}

static std::string applyFlagText(Settings &Target, std::string_view Text,
                                 const char *Source) {
  const OptionTable Flags = flagsOf(Target);
  // A backslash is itself where paths are written with those.
  const std::vector<std::string> Owned = splitIntoWords(
      Text, ShellBlanks,
      PathSeparators.find('\\') == Text.npos ? ShellSyntax::Escapes
                                             : ShellSyntax::Quotes);
  std::vector<const char *> Words;
  Words.reserve(Owned.size());
  for (const std::string &Word : Owned)
    Words.push_back(Word.c_str());
  std::string Problems;
  for (size_t I = 0; I != Words.size();)
    I += *Words[I]
             ? applyFlag(Flags, &Words[I], Words.size() - I, Source, Problems)
             : 1;
  return Problems;
}

std::string Settings::applyFlags(std::string_view Flags) {
  return applyFlagText(*this, Flags, "");
}

std::string Settings::applyProcessFlags() {
  std::string Problems;
  if (const char *Text = trustedEnvironment(OptionsVariable))
    Problems = applyFlagText(*this, Text,
                             (OptionsVariable + std::string(": ")).c_str());
  if (const LLVMSupport *LLVM = llvmSupport())
    LLVM->ApplyParsedFlags(*this);
  return Problems;
}

std::string Settings::takeFlags(int &Argc, char **Argv, int End) {
  constexpr std::string_view Prefix = MainFlag;
  const OptionTable Flags = commandLineFlags(*this);
  const bool EndsAtOperand = End == FirstOperand;
  End = EndsAtOperand ? Argc : std::min(End, Argc);
  std::string Problems;
  // Argv changes last, so that it is whole if memory runs out.
  std::vector<char *> Kept;
  bool IsPastOperand = false;
  for (int I = 0; I < Argc;) {
    std::string_view Word = Argv[I], Name = OptionTable::nameIn(Word);
    IsPastOperand |= I && Name.empty();
    if (Word == "--" || (IsPastOperand && EndsAtOperand))
      End = 0;
    // After an operand, a flag that is not ours may be meant for a script.
    if (I && I < End && Name.substr(0, Prefix.size()) == Prefix &&
        (!IsPastOperand || Flags.find(Word)))
      I += int(applyFlag(Flags, Argv + I, End - I, "", Problems));
    else
      Kept.push_back(Argv[I++]);
  }
  if (int(Kept.size()) < Argc) {
    Argc = int(Kept.size());
    *std::copy(Kept.begin(), Kept.end(), Argv) = nullptr;
  }
  return Problems;
}
