//===- Diff.cpp - phasetime diff ------------------------------------------===//

#include "Compare/Diff/Diff.h"
#include "Console.h"
#include "Import/Import.h"
#include "Subcommand.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::tool;

static Expected<DiffFormat> parseFormat(StringRef Value) {
  Expected<size_t> Choice =
      phasetime::detail::parseChoice(Value, {"table", "json", "markdown"});
  if (!Choice)
    return Choice.takeError();
  return DiffFormat(*Choice);
}

static Error readRuns(const std::string &Path, Runs &Side) {
  return importer::forEachInput(
      Path, printWarning, [&](StringRef, const Profile &P) { Side.add(P); });
}

namespace {
class DiffCommand final : public Command {
public:
  void addOptions(OptionParser &Parser) override {
    Parser.add("format", "FORMAT", "table (default), json or markdown", Kind,
               parseFormat);
    Parser.addUnsigned("units", "N",
                       "List the N units that changed most (default 10)",
                       MaxUnits);
    Parser.addOutput(Output);
  }

  Expected<ExitCode> run(ArrayRef<std::string> Operands) override {
    if (Operands.size() != 2)
      return makeError("diff takes two reports or directories, OLD and NEW");
    Runs Old, New;
    if (Error E = readRuns(Operands[0], Old))
      return E;
    if (Error E = readRuns(Operands[1], New))
      return E;
    Old.takeGroupsFrom(New);
    New.takeGroupsFrom(Old);
    Diff D = diffRuns(Old, New, MaxUnits);
    for (const std::string &Warning : D.Warnings)
      printWarning(Warning);
    if (Error E = writeOutput(Output,
                              [&](raw_ostream &OS) { writeDiff(D, Kind, OS); }))
      return E;
    return ExitCode::Success;
  }

private:
  DiffFormat Kind = DiffFormat::Table;
  unsigned MaxUnits = 10;
  std::string Output;
};
} // namespace

const Subcommand tool::DiffSubcommand = {
    "diff",
    "show what changed between two reports, or two sets of runs",
    "[OPTION]... OLD NEW",
    "Shows the change in each phase's time and count, and the units that "
    "changed\n"
    "most. OLD and NEW are reports in any format that show reads, or "
    "directories\n"
    "with one report for each repeated run; only those can tell a change from\n"
    "noise. To compare two whole builds, merge each first. It exits with 0\n"
    "whatever changed: gate and check are the ones that fail.",
    "phasetime diff old.json new.json\n"
    "phasetime diff --format=markdown -o comment.md runs/base runs/new",
    create<DiffCommand>};
