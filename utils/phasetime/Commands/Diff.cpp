//===- Diff.cpp - phasetime diff ------------------------------------------===//

#include "Compare/Diff/Diff.h"
#include "Console.h"
#include "Import/Overlaps.h"
#include "Subcommand.h"

#include "llvm/Support/FileSystem.h"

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

/// Returns, for each report of a build, whether another holds its run too.
static Expected<std::vector<bool>> findRepeats(const std::string &Root) {
  importer::OverlapFinder Overlaps;
  if (Error E = importer::forEachInput(
          Root, [](const Twine &) {},
          [&](StringRef Path, Profile P) {
            importer::identifyRun(P, Path);
            Overlaps.add(Path, P);
          }))
    return E;
  return std::move(Overlaps).resolve(printWarning);
}

static Expected<DiffSide> readSide(const std::string &Root, bool IsBuild) {
  std::vector<bool> Repeats;
  if (IsBuild && sys::fs::is_directory(Root))
    if (Error E = findRepeats(Root).moveInto(Repeats))
      return E;
  DiffSide Side(IsBuild);
  size_t Index = 0;
  auto Visit = [&](StringRef Path, const Profile &P) {
    if (Path != Root && Path.consume_front(Root))
      Path = Path.ltrim('/');
    if (Index >= Repeats.size() || !Repeats[Index])
      Side.add(Path, P);
    ++Index;
  };
  if (Error E = importer::forEachInput(Root, printWarning, Visit))
    return E;
  return Side;
}

namespace {
class DiffCommand final : public Command {
public:
  void addOptions(OptionParser &Parser) override {
    Parser.add("format", "FORMAT", "table (default), json or markdown", Kind,
               parseFormat);
    Parser.addSwitch("by-file",
                     "Take each directory for one build, and compare its files",
                     ByFile);
    Parser.addUnsigned(
        "phases", "N",
        "List the N phases that changed most (default 20), or all for 0",
        MaxPhases);
    Parser.addUnsigned("units", "N",
                       "List N units, files, subjects and so on (default 10)",
                       MaxItems);
    Parser.addOutput(Output);
  }

  Expected<ExitCode> run(ArrayRef<std::string> Operands) override {
    if (Operands.size() != 2)
      return makeError("diff takes two reports or directories, OLD and NEW");
    Expected<DiffSide> Old = readSide(Operands[0], ByFile);
    if (!Old)
      return Old.takeError();
    Expected<DiffSide> New = readSide(Operands[1], ByFile);
    if (!New)
      return New.takeError();
    Diff D = diffSides(std::move(*Old), std::move(*New), MaxItems);
    for (const std::string &Warning : D.Warnings)
      printWarning(Warning);
    if (Error E = writeOutput(Output, [&](raw_ostream &OS) {
          writeDiff(D, Kind, MaxPhases ? MaxPhases : SIZE_MAX, OS);
        }))
      return E;
    return ExitCode::Success;
  }

private:
  DiffFormat Kind = DiffFormat::Table;
  bool ByFile = false;
  unsigned MaxPhases = 20;
  unsigned MaxItems = 10;
  std::string Output;
};
} // namespace

const Subcommand tool::DiffSubcommand = {
    "diff",
    "show what changed between two reports, or two sets of runs",
    "[OPTION]... OLD NEW",
    R"(Shows the phases, units, subjects, percentiles and counters that changed most.
OLD and NEW are reports in any format that show reads, or directories with one
report for each repeated run; only those can tell a change from noise. It exits
with 0 whatever changed: gate and check are the ones that fail.)",
    "phasetime diff old.json new.json\n"
    "phasetime diff --by-file build-main/ build-branch/\n"
    "phasetime diff --format=markdown -o comment.md runs/base runs/new",
    create<DiffCommand>};
