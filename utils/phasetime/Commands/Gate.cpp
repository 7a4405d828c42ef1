//===- Gate.cpp - phasetime gate ------------------------------------------===//

#include "Compare/Gate/Gate.h"
#include "Console.h"
#include "Host/ThreadGauge.h"
#include "Process/Profiler.h"
#include "Report/Text.h"
#include "Subcommand.h"

#include "phasetime/Report/Report.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Process.h"

#include <array>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::tool;
using namespace std::chrono_literals;
using phasetime::detail::formatDuration;
using phasetime::detail::ThreadGauge;
using std::chrono::nanoseconds;
using std::chrono::steady_clock;

static constexpr const char *SideNames[] = {"base", "new"};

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

static std::string metricFlags(std::optional<Measure> By) {
  if (By == Measure::Time)
    return "";
  std::string WhyNot;
  bool Counts = By ? By == Measure::Instructions
                   : !!ThreadGauge::open(ThreadGauge::Instructions, WhyNot);
  return Counts ? "-time-phases-metrics=cpu,instructions"
                : "-time-phases-metrics=cpu";
}

namespace {
/// A run of the base command, and one of the new.
using Pair = std::array<Profile, 2>;

class GateCommand final : public Command {
public:
  void addOptions(OptionParser &Parser) override {
    Parser.addString("base", "CMD", "The shell command to compare against",
                     Commands[0]);
    Parser.addString("new", "CMD", "The shell command to judge", Commands[1]);
    Parser.add("threshold", "PERCENT",
               "The growth at which a phase is slower (default 5%)",
               Options.Threshold, parseFraction);
    Parser.add("max-time", "DURATION", "End within this time (default 60s)",
               MaxNs, phasetime::detail::parseDuration);
    Parser.addUnsigned("max-pairs", "N", "End after at most N pairs of runs",
                       MaxPairs);
    Parser.add("min-share", "PERCENT",
               "The part of the time from which a phase matters (default 1%)",
               Options.MinShare, parseFraction);
    Parser.add("shared-tolerance", "PERCENT",
               "The slowdown of all phases alike that a pass must rule out "
               "(default and least: twice the threshold)",
               Options.SharedTolerance, parseFraction);
    Parser.add("measure", "WHAT", "auto (default), time, cpu or instructions",
               Options.By, parseMeasure);
    Parser.addString("keep", "DIR",
                     "Keep the runs in DIR/base and DIR/new, for diff", Keep);
  }

  Expected<ExitCode> run(ArrayRef<std::string> Operands) override;

private:
  Error prepareKeep() const;
  Error keep(const Pair &Runs, size_t Number) const;
  Error checkMeasure(const Profile &P, const Twine &What) const;
  Expected<std::optional<Pair>> runPair(Profiler &Runner);
  bool hasTimeForPair() const;
  void reportProgress(size_t NumPairs);
  Expected<GateResult> decide(Gate &Judge);

  std::string Commands[2];
  GateOptions Options;
  uint64_t MaxNs = nanoseconds(60s).count();
  unsigned MaxPairs = ~0u;
  std::string Keep;

  Deadline Start;
  Deadline End;
  Deadline NextNote;
  nanoseconds LongestPair{0};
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

Error GateCommand::keep(const Pair &Runs, size_t Number) const {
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

Error GateCommand::checkMeasure(const Profile &P, const Twine &What) const {
  for (Measure M : {Measure::Time, Options.By.value_or(Measure::Time)})
    if (none_of(P.Phases, [&](const PhaseTotals &Phase) {
          return (Phase.*figureOf(M)).value_or(0);
        }))
      return makeError(What + " measured no " + MeasureNames[size_t(M)] +
                       (M == Measure::Time ? "" : "; try --measure=time"));
  return Error::success();
}

/// Returns nothing if the time ran out.
Expected<std::optional<Pair>> GateCommand::runPair(Profiler &Runner) {
  Pair Runs;
  Deadline Began = steady_clock::now();
  size_t First = sys::Process::GetRandomNumber() & 1;
  for (size_t Side : {First, 1 - First}) {
    std::string What = std::string("the ") + SideNames[Side] + " command";
    Expected<std::optional<Profile>> P = Runner.run(Commands[Side], What, End);
    if (!P)
      return P.takeError();
    if (!*P) {
      printWarning(What + " was still running at --max-time, and was killed");
      return std::nullopt;
    }
    if (Error E = checkMeasure(**P, What))
      return E;
    Runs[Side] = std::move(**P);
  }
  LongestPair = std::max<nanoseconds>(LongestPair, steady_clock::now() - Began);
  return Runs;
}

bool GateCommand::hasTimeForPair() const {
  // Leave room, since a run that must be killed forfeits a pass.
  nanoseconds Spare =
      std::min<nanoseconds>({(End - Start) / 10, LongestPair / 4 + 1s});
  return End - steady_clock::now() > LongestPair + Spare;
}

void GateCommand::reportProgress(size_t NumPairs) {
  Deadline Now = steady_clock::now();
  std::string Text = phasetime::detail::plural(NumPairs, "pair") +
                     " of runs in " +
                     formatDuration(nanoseconds(Now - Start).count()) + " of " +
                     formatDuration(MaxNs);
  if (sys::Process::StandardErrIsDisplayed())
    return showProgress(Text);
  if (Now < NextNote)
    return;
  printNote(Text);
  NextNote = Now + 10s;
}

Expected<GateResult> GateCommand::decide(Gate &Judge) {
  Expected<std::unique_ptr<Workspace>> Space = Workspace::create();
  if (!Space)
    return Space.takeError();
  Profiler Runner(**Space);
  Runner.setDefaultFlags(metricFlags(Options.By));

  printNote("warming up, then running both commands in random order");
  // Pair 0 is the warm-up.
  for (size_t Number = 0; Number <= MaxPairs && hasTimeForPair(); ++Number) {
    // Cold caches may have made the warm-up far longer than any pair will be.
    if (Number == 1)
      LongestPair = 0ns;
    Expected<std::optional<Pair>> Runs = runPair(Runner);
    if (!Runs)
      return Runs.takeError();
    if (!*Runs) {
      // A command that hangs now and then is not one that passes.
      GateResult Result = Judge.finish();
      if (Result.Status == Verdict::Pass)
        Result.Status = Verdict::Undecided;
      return Result;
    }
    const auto &[Base, New] = **Runs;
    if (Number == 0) {
      if (!Options.By && (probesCostTooMuch(Base) || probesCostTooMuch(New)))
        Runner.setDefaultFlags("");
      continue;
    }
    if (!Keep.empty())
      if (Error E = keep(**Runs, Number))
        return E;
    if (std::optional<GateResult> Result = Judge.add(Base, New))
      return *Result;
    reportProgress(Number);
  }
  return Judge.finish();
}

Expected<ExitCode> GateCommand::run(ArrayRef<std::string> Operands) {
  if (!Operands.empty())
    return makeError("unexpected '" + Operands[0] +
                     "'; put quotes around each command");
  if (Commands[0].empty() || Commands[1].empty())
    return makeError("gate needs --base 'CMD' and --new 'CMD'");
  if (!MaxNs || !MaxPairs)
    return makeError("--max-time and --max-pairs must be above zero");
  if (Options.MinShare > 1)
    return makeError("--min-share must be at most 100%");
  if (!Keep.empty())
    if (Error E = prepareKeep())
      return E;

  Start = steady_clock::now();
  End = Start +
        std::min<nanoseconds>(nanoseconds(MaxNs), Deadline::max() - Start);
  NextNote = Start + 10s;
  Gate Judge(Options);
  Expected<GateResult> Result = decide(Judge);
  if (!Result)
    return Result.takeError();
  for (const std::string &Mismatch :
       findMismatches(Judge.baseRuns(), Judge.newRuns()))
    printWarning(Mismatch);
  writeGateResult(*Result, Options, outs());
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
