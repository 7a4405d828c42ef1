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

namespace {
/// The reports in a file or below a directory.
class DiffOperand final : public ReportSource {
public:
  /// Reads the reports once, and warns of what is wrong with them.
  Error open(const std::string &Path);
  /// Leaves out each report whose run another holds too.
  Error dropRepeats() {
    return std::move(Overlaps).resolve(printWarning).moveInto(Repeats);
  }
  bool hasSeveralSources() const {
    return any_of(Reports, [&](const auto &Report) {
      return Report.second.SourceFile != Reports[0].second.SourceFile;
    });
  }

  Error forEach(Visitor Visit) const override;
  void forEachOutline(Visitor Visit) const override;

private:
  void visit(size_t Index, const Profile &P, Visitor Visit) const;

  std::string Root;
  bool IsDirectory = false;
  /// The paths and the reports. A pipe cannot be read again, but a directory
  /// can, so only the outlines of its reports are kept.
  std::vector<std::pair<std::string, Profile>> Reports;
  importer::OverlapFinder Overlaps;
  std::vector<bool> Repeats;
};
} // namespace

Error DiffOperand::open(const std::string &Path) {
  Root = Path;
  IsDirectory = sys::fs::is_directory(Root);
  return importer::forEachInput(
      Root, printWarning, [&](StringRef File, Profile P) {
        Overlaps.add(File, P);
        if (!IsDirectory)
          return void(Reports.emplace_back(File, std::move(P)));
        File.consume_front(Root);
        Profile &Outline =
            Reports.emplace_back(File.ltrim('/'), Profile()).second;
        Outline.TotalNs = P.TotalNs;
        Outline.SourceFile = P.SourceFile;
        Outline.NumInputs = P.NumInputs;
        Outline.SlowestInputs = P.SlowestInputs;
      });
}

void DiffOperand::visit(size_t Index, const Profile &P, Visitor Visit) const {
  if (Index < Reports.size() && (Repeats.empty() || !Repeats[Index]))
    Visit(Reports[Index].first, P);
}

void DiffOperand::forEachOutline(Visitor Visit) const {
  for (size_t I = 0; I != Reports.size(); ++I)
    visit(I, Reports[I].second, Visit);
}

Error DiffOperand::forEach(Visitor Visit) const {
  if (!IsDirectory) {
    forEachOutline(Visit);
    return Error::success();
  }
  size_t Index = 0;
  return importer::forEachInput(
      Root, [](const Twine &) {},
      [&](StringRef, const Profile &P) { visit(Index++, P, Visit); });
}

namespace {
class DiffCommand final : public Command {
public:
  void addOptions(OptionParser &Parser) override {
    Parser.add("format", "FORMAT", "table (default), json or markdown",
               [this](StringRef Value) {
                 return phasetime::detail::readEnum(
                     Value, {"table", "json", "markdown"}, Kind);
               });
    Parser.add("by-file",
               "Take each directory for one build, and compare its files",
               ByFile);
    Parser.add("phases", "N",
               "List the N phases that changed most (default 20), or all for 0",
               MaxPhases);
    Parser.add("units", "N",
               "List N units, files, subjects and so on (default 10)",
               MaxItems);
    Parser.addOutput(Output);
  }

  Expected<ExitCode> run(ArrayRef<std::string> Operands) override {
    if (Operands.size() != 2)
      return makeError("diff takes two reports or directories, OLD and NEW");
    DiffOperand Old, New;
    if (Error E = Old.open(Operands[0]))
      return E;
    if (Error E = New.open(Operands[1]))
      return E;
    if (!ByFile && (Old.hasSeveralSources() || New.hasSeveralSources())) {
      printNote("the reports are of different source files, so each side is "
                "taken for one build, as with --by-file");
      ByFile = true;
    }
    if (ByFile)
      if (Error E = joinErrors(Old.dropRepeats(), New.dropRepeats()))
        return E;
    Expected<Diff> D = (ByFile ? diffBuilds : diffRuns)(Old, New, MaxItems);
    if (!D)
      return D.takeError();
    for (const std::string &Warning : D->Warnings)
      printWarning(Warning);
    if (Error E = writeOutput(Output, [&](raw_ostream &OS) {
          writeDiff(*D, Kind, MaxPhases ? MaxPhases : SIZE_MAX, MaxItems, OS);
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
