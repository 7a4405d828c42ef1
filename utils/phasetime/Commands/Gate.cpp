//===- Gate.cpp - phasetime gate ------------------------------------------===//

#include "Commands/Verdicts.h"
#include "Compare/Gate/Suite.h"
#include "Console.h"

#include "Import/Input/Decode.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::tool;
using namespace phasetime::detail;

template <auto Read = readPercent>
static BadValue readFraction(std::string_view Value, double &Fraction) {
  BadValue Bad = Read(Value, Fraction);
  Fraction /= 100;
  return Bad;
}

static BadValue setMeasure(StringRef Value, GatePlan &Plan) {
  size_t Choice = 0;
  if (BadValue Bad = readChoice(Value,
                                {MeasureNames[0], MeasureNames[1],
                                 MeasureNames[2], "valgrind", "auto"},
                                Choice))
    return Bad;
  static constexpr std::optional<Measure> Measures[] = {
      Measure::Time, Measure::Cpu, Measure::Instructions, Measure::Instructions,
      std::nullopt};
  Plan.Options.By = Measures[Choice];
  Plan.ForceValgrind = Value == "valgrind";
  return {};
}

/// Has \p Plan keep each run below \p Keep.
static Error keepRuns(GatePlan &Plan, const std::string &Keep) {
  auto FolderOf = [Keep](const Workload &Work, size_t Side) {
    return Keep + (Work.Name.empty() ? "" : "/") + Work.Name + '/' +
           SideNames[Side];
  };
  for (const Workload &Work : Plan.Workloads)
    for (size_t Side : {0, 1})
      if (Error E = makeKeptFolder(FolderOf(Work, Side)))
        return E;
  Plan.Keep = [=](const Workload &Work, size_t Side, size_t Number,
                  const Profile &Run) {
    std::string Path = FolderOf(Work, Side);
    raw_string_ostream(Path) << format("/%06zu.json", Number);
    return writeProfile(Path, Run);
  };
  return Error::success();
}

static Error decideGate(const GatePlan &Plan, Runner &Host, VerdictReport &V) {
  bool Counts = usesValgrind(Plan, Host);
  printNote(Counts ? "counting each command's instructions with Valgrind"
                   : "warming up, then running both commands in random order");
  Expected<SuiteResult> Result = runGate(Plan, Host);
  if (!Result)
    return Result.takeError();
  if (Result->Status == Verdict::Undecided && !Counts && !Host.hasCounters() &&
      Host.hasValgrind())
    printNote("--measure=valgrind counts the whole command's instructions, "
              "which a noisy machine does not disturb");
  describeGate(*Result, Plan.Options, V);
  return Error::success();
}

static Error gateMain(Invocation &Call) {
  GatePlan Plan;
  RunnerOptions Running;
  std::string SuitePath, Keep;
  Call.add("base", "CMD", "The shell command to compare against",
           Plan.Commands[0]);
  Call.add("new", "CMD", "The shell command to judge", Plan.Commands[1]);
  Call.add("suite", "FILE",
           "Run both on each 'NAME: ARGUMENTS' line of FILE, with "
           "the arguments in place of {args} or at the end",
           SuitePath);
  Call.add("prepare", "CMD",
           "Run this, untimed, before each run; if given twice, the "
           "first is for the base and the second for the new command",
           Plan.Preparations);
  Call.add("guard", "PHASE",
           "Hold these phases to the threshold, whatever else got "
           "faster; takes wildcards, and may be repeated",
           Plan.Options.Guards);
  Call.add("threshold", "PERCENT",
           "The growth at which a row is slower (default 5%)",
           Plan.Options.Threshold, readFraction<>);
  Call.add("memory-threshold", "PERCENT",
           "Also fail if peak memory grows by this much",
           Plan.Options.MemoryThreshold, readFraction<>);
  Call.add("max-time", "DURATION", "End within this time (default 60s)",
           Plan.MaxNs, readDuration);
  Call.add("max-pairs", "N",
           "End after at most N pairs of runs of each workload", Plan.MaxPairs,
           /*Least=*/1);
  Call.add("min-share", "PERCENT",
           "The part of the time from which a row matters (default 1%)",
           Plan.Options.MinShare, readFraction<readShare>);
  Call.add("shared-tolerance", "PERCENT",
           "The slowdown of the whole command that a pass must rule out "
           "(default and least: twice the threshold)",
           Plan.Options.SharedTolerance, readFraction<>);
  Call.add("measure", "WHAT",
           "auto (default), time, cpu, instructions (through Valgrind if "
           "the machine has no counters) or valgrind",
           [&](StringRef Value) { return setMeasure(Value, Plan); });
  Running.addOptions(Call);
  Call.add("keep", "DIR", "Keep the runs in DIR/base and DIR/new, for diff",
           Keep);

  return giveVerdict(Call, "gate", "Phase timing gate", [&](auto &V) -> Error {
    if (!Call.Operands.empty())
      return makeError("unexpected '" + Call.Operands[0] +
                       "'; put quotes around each command");
    if (Plan.Commands[0].empty() || Plan.Commands[1].empty())
      return makeError("gate needs --base 'CMD' and --new 'CMD'");
    if (!Plan.MaxNs)
      return makeError("--max-time must be above zero");
    if (Plan.Preparations.size() > 2)
      return makeError(
          "give --prepare once for both commands, or once for each");
    if (!SuitePath.empty()) {
      Expected<std::string> Text = importer::decodeFile(SuitePath, SuitePath);
      if (!Text)
        return Text.takeError();
      if (Error E = parseSuite(*Text, SuitePath).moveInto(Plan.Workloads))
        return E;
    }
    if (!Keep.empty())
      if (Error E = keepRuns(Plan, Keep))
        return E;
    return withShellRunner(
        Running, [&](Runner &Host) { return decideGate(Plan, Host, V); });
  });
}

const Subcommand tool::GateSubcommand = {
    "gate",
    "run two commands until it is clear whether one got slower",
    "--base 'CMD' --new 'CMD' [OPTION]...",
    R"(Runs both commands in pairs, in random order, until it knows. It judges each
phase in their reports, the time outside those, and the whole. A row fails if it
grew by the threshold, after taking off the time that clearly faster rows gave
back. It collects reports as run does. Exits with 0 if no row failed; 1 if one
did, which the last line names; 2 if a command fails or gives no report; and 3
if the time runs out first.)",
    "phasetime gate --base 'old/vm bench.js' --new 'new/vm bench.js'\n"
    "phasetime gate --base 'ninja -C old' --prepare 'ninja -C old -t clean' "
    "\\\n"
    "               --new 'ninja -C new' --prepare 'ninja -C new -t clean'\n"
    "phasetime gate --base 'gcc-12 -ftime-report' --new 'gcc-13 "
    "-ftime-report' \\\n"
    "  --suite=workloads.txt --max-time=5m --format=markdown -o comment.md",
    gateMain};
