//===- Diff.cpp - phasetime diff ------------------------------------------===//

#include "Compare/Diff/Diff.h"
#include "Console.h"
#include "Import/Overlaps.h"
#include "Profile/Fields.h"
#include "Subcommand.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::tool;

namespace {
/// The reports in a file or below a directory.
struct DiffOperand {
  /// Reads the reports once, and warns of what is wrong with them.
  Error open(const std::string &Path);
  /// Returns the reports, but for those that have a replacement in Runs.
  ReportSource source() const;

  std::string Root;
  std::vector<ReportOutline> Outlines;
  /// A directory can be read again, but a pipe cannot, so its report is kept.
  std::optional<Profile> Kept;
  std::vector<importer::RunHolder> Runs;
};
} // namespace

Error DiffOperand::open(const std::string &Path) {
  Root = Path;
  return importer::forEachInput(
      Root, printWarning, [&](StringRef File, Profile P) {
        Runs.emplace_back(File, P);
        bool IsBelow = sys::fs::is_directory(Root) && File.consume_front(Root);
        StringRef Name = IsBelow ? File.ltrim('/') : File;
        Outlines.push_back({{Name.str(), P.TotalNs, P.SourceFile},
                            P.TotalCpuNs,
                            P.SlowestInputs,
                            phasetime::detail::cutsInputs(P)});
        if (!IsBelow)
          Kept = std::move(P);
      });
}

ReportSource DiffOperand::source() const {
  ReportSource Source;
  for (size_t I = 0; I != Outlines.size(); ++I)
    if (!Runs[I].Replacement)
      Source.Outlines.push_back(Outlines[I]);
  Source.ForEach = [this](ReportSource::Visitor Visit) -> Error {
    size_t I = 0;
    auto Next = [&](StringRef, const Profile &P) {
      if (I < Outlines.size() && !Runs[I].Replacement)
        Visit(Outlines[I], P);
      ++I;
    };
    if (!Kept)
      return importer::forEachInput(Root, [](const Twine &) {}, Next);
    Next(Root, *Kept);
    return Error::success();
  };
  return Source;
}

static Error diffMain(Invocation &Call) {
  DiffFormat Kind = DiffFormat::Table;
  bool ByFile = false;
  unsigned MaxPhases = 20, MaxItems = 10;
  std::string Output;
  Call.add("format", "FORMAT", "table (default), json or markdown",
           [&](StringRef Value) {
             return phasetime::detail::readEnum(
                 Value, {"table", "json", "markdown"}, Kind);
           });
  Call.add("by-file",
           "Take each directory for one build, and compare its files", ByFile);
  Call.add("phases", "N",
           "List the N phases that changed most (default 20), or all for 0",
           MaxPhases);
  Call.add("units", "N", "List N units, files, subjects and so on (default 10)",
           MaxItems);
  Call.addOutput(Output);
  if (!Call.parse())
    return Error::success();

  if (Call.Operands.size() != 2)
    return makeError("diff takes two reports or directories, OLD and NEW");
  DiffOperand Sides[2];
  bool HasSeveralSources = false;
  for (auto [Side, Path] : zip(Sides, Call.Operands)) {
    if (Error E = Side.open(Path))
      return E;
    for (const ReportOutline &Report : Side.Outlines)
      HasSeveralSources |=
          Report.Itself.SourceFile != Side.Outlines[0].Itself.SourceFile;
  }
  if (HasSeveralSources && !std::exchange(ByFile, true))
    printNote("the reports are of different source files, so each side is "
              "taken for one build, as with --by-file");
  // A build must not count a report whose run another holds too.
  if (ByFile)
    for (DiffOperand &Side : Sides)
      if (Error E = importer::findOverlaps(Side.Runs, printWarning))
        return E;

  Expected<Diff> D = (ByFile ? diffBuilds : diffRuns)(
      {Sides[0].source(), Sides[1].source()}, MaxItems);
  if (!D)
    return D.takeError();
  for (const std::string &Warning : D->Warnings)
    printWarning(Warning);
  return writeOutput(Output, [&](raw_ostream &OS) {
    writeDiff(*D, Kind, MaxPhases ? MaxPhases : SIZE_MAX, MaxItems, OS);
  });
}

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
    diffMain};
