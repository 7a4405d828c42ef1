//===- Diff.cpp - phasetime diff ------------------------------------------===//

#include "Compare/Diff/Diff.h"
#include "Console.h"
#include "Import/ReportSet.h"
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
  Error open(const std::string &Root);
  /// Returns the reports that have not been dropped.
  ReportStream stream() const;

  importer::ReportSet Reports;
  std::vector<ReportOutline> Outlines;
};
} // namespace

Error DiffOperand::open(const std::string &Root) {
  const bool IsFolder = sys::fs::is_directory(Root);
  auto Outline = [&](size_t, StringRef File, const Profile &P) {
    bool IsBelow = IsFolder && File.consume_front(Root);
    StringRef Name = IsBelow ? File.ltrim('/') : File;
    Outlines.push_back({{Name.str(), P.TotalNs, P.SourceFile},
                        P.TotalCpuNs,
                        P.SlowestInputs,
                        phasetime::detail::cutsInputs(P)});
  };
  return Reports.read(Root, printWarning, Outline, /*WillReadAgain=*/true);
}

ReportStream DiffOperand::stream() const {
  ReportStream Stream;
  Stream.LacksReports = !Reports.cutOff().empty();
  for (size_t I = 0; I != Outlines.size(); ++I)
    if (!Reports.isDropped(I))
      Stream.Outlines.push_back(Outlines[I]);
  Stream.ForEach = [this](ReportStream::Visitor Visit) {
    return Reports.readAgain(
        [&](size_t I, StringRef, Profile P) { Visit(Outlines[I], P); });
  };
  return Stream;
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
      if (Error E = Side.Reports.dropOverlaps(printWarning))
        return E;

  Expected<Diff> D = (ByFile ? diffBuilds : diffRuns)(
      {Sides[0].stream(), Sides[1].stream()}, MaxItems);
  if (!D)
    return D.takeError();
  for (const DiffOperand &Side : Sides)
    for (const std::string &Path : Side.Reports.cutOff())
      D->Warnings.push_back(
          Path + " was cut off, so its side only seems to lack what it held");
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
