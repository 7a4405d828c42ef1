//===- Gate.cpp - phasetime gate ------------------------------------------===//

#include "Compare/Gate/Schedule.h"
#include "Console.h"
#include "Process/Profiler.h"
#include "Subcommand.h"

#include "phasetime/Report/Report.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::tool;

static Expected<double> parseFraction(StringRef Value) {
  Expected<double> Percent = phasetime::detail::parsePercent(Value);
  if (!Percent)
    return Percent.takeError();
  return *Percent / 100;
}

static Expected<std::optional<Measure>> parseMeasure(StringRef Value) {
  Expected<size_t> Choice = phasetime::detail::parseChoice(
      Value, {MeasureNames[0], MeasureNames[1], MeasureNames[2], "auto"});
  if (!Choice)
    return Choice.takeError();
  if (*Choice == std::size(MeasureNames))
    return std::nullopt;
  return Measure(*Choice);
}

namespace {
class GateCommand final : public Command {
public:
  void addOptions(OptionParser &Parser) override {
    Parser.addString("base", "CMD", "The shell command to compare against",
                     Plan.Commands[0]);
    Parser.addString("new", "CMD", "The shell command to judge",
                     Plan.Commands[1]);
    Parser.add("threshold", "PERCENT",
               "The growth at which a phase is slower (default 5%)",
               Plan.Options.Threshold, parseFraction);
    Parser.add("max-time", "DURATION", "End within this time (default 60s)",
               Plan.MaxNs, phasetime::detail::parseDuration);
    Parser.addUnsigned("max-pairs", "N", "End after at most N pairs of runs",
                       Plan.MaxPairs);
    Parser.add("min-share", "PERCENT",
               "The part of the time from which a phase matters (default 1%)",
               Plan.Options.MinShare, parseFraction);
    Parser.add("shared-tolerance", "PERCENT",
               "The slowdown of all phases alike that a pass must rule out "
               "(default and least: twice the threshold)",
               Plan.Options.SharedTolerance, parseFraction);
    Parser.add("measure", "WHAT", "auto (default), time, cpu or instructions",
               Plan.Options.By, parseMeasure);
    Parser.addString("keep", "DIR",
                     "Keep the runs in DIR/base and DIR/new, for diff", Keep);
  }

  Expected<ExitCode> run(ArrayRef<std::string> Operands) override;

private:
  Error prepareKeep() const;
  Error keep(const RunPair &Runs, size_t Number) const;

  GatePlan Plan;
  std::string Keep;
};
} // namespace

Error GateCommand::prepareKeep() const {
  for (const char *Side : SideNames) {
    std::string Folder = Keep + '/' + Side;
    if (!isEmptyFolder(Folder))
      return makeError("--keep: " + Folder +
                       " is not empty; remove it or name another folder");
    if (std::error_code Failure = sys::fs::create_directories(Folder))
      return makeError("--keep: " + Folder + ": " + Failure.message());
  }
  return Error::success();
}

Error GateCommand::keep(const RunPair &Runs, size_t Number) const {
  ReportOptions AsJSON;
  AsJSON.Kind = Format::JSON;
  for (size_t Side : {0, 1}) {
    std::string Path;
    raw_string_ostream(Path)
        << Keep << '/' << SideNames[Side] << format("/%06zu.json", Number);
    if (Error E = writeOutput(Path, [&](raw_ostream &OS) {
          writeReport(Runs[Side], OS, AsJSON);
        }))
      return E;
  }
  return Error::success();
}

Expected<ExitCode> GateCommand::run(ArrayRef<std::string> Operands) {
  if (!Operands.empty())
    return makeError("unexpected '" + Operands[0] +
                     "'; put quotes around each command");
  if (Plan.Commands[0].empty() || Plan.Commands[1].empty())
    return makeError("gate needs --base 'CMD' and --new 'CMD'");
  if (!Plan.MaxNs || !Plan.MaxPairs)
    return makeError("--max-time and --max-pairs must be above zero");
  if (Plan.Options.MinShare > 1)
    return makeError("--min-share must be at most 100%");
  if (!Keep.empty()) {
    if (Error E = prepareKeep())
      return E;
    Plan.Keep = [this](const RunPair &Runs, size_t Number) {
      return keep(Runs, Number);
    };
  }

  Expected<std::unique_ptr<Workspace>> Space = Workspace::create();
  if (!Space)
    return Space.takeError();
  Profiler Host(**Space);
  printNote("warming up, then running both commands in random order");
  Expected<GateResult> Result = runGate(Plan, Host);
  if (!Result)
    return Result.takeError();
  Space->reset();
  writeGateResult(*Result, Plan.Options, outs());
  return Result->Status == Verdict::Pass     ? ExitCode::Success
         : Result->Status == Verdict::Slower ? ExitCode::CheckFailed
                                             : ExitCode::Inconclusive;
}

const Subcommand tool::GateSubcommand = {
    "gate",
    "run two commands until it is clear whether a phase got slower",
    "--base 'CMD' --new 'CMD' [OPTION]...",
    "Runs both commands in pairs, in random order, collects their profiles\n"
    "through PHASETIME_OPTIONS, and stops as soon as it knows. Exits with 0 "
    "if\n"
    "no phase that matters got slower by the threshold; 1 if one did, which "
    "the\n"
    "last line names; 2 if a command fails or writes no profile; and 3 if the\n"
    "time runs out first.",
    "phasetime gate --base 'old/vm bench.js' --new 'new/vm bench.js'\n"
    "phasetime gate --base ./a --new ./b --threshold=2% --max-time=5m "
    "--keep=runs",
    create<GateCommand>};
