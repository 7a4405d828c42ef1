//===- BuildWatcher.cpp - What a build's output and logs tell -------------===//

#include "Run/BuildWatcher.h"
#include "Console.h"

#include "Import/Import.h"
#include "Profile/Builder.h"
#include "Report/Summary/Build.h"
#include "phasetime/Report/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <cstdlib>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
namespace build = phasetime::detail::build;

BuildWatcher::BuildWatcher(ChildOptions &Child, const Workspace &Space)
    : Space(Space), Ccache(Child, Space.path("ccache.log")) {
  // GNU make then prints each recipe's output in one piece, as ninja does, so
  // that a report follows the line that names its source.
  Child.Environment["GNUMAKEFLAGS"] =
      "--output-sync=target " + StringRef(std::getenv("GNUMAKEFLAGS")).str();

  // Any word may be the folder of `ninja -C`, `cmake --build` or `cd`.
  std::string Line;
  bool IsScript = false;
  Ninja.watchBeforeStart(".");
  for (StringRef Argument : Child.Args) {
    SmallVector<StringRef> Words{Argument};
    SplitString(Argument, Words, " ;&|()'\"\n");
    for (StringRef Word : Words) {
      Word.consume_front("-C");
      Ninja.watchBeforeStart(Word);
    }
    Line += (IsScript ? Argument.str() : shellQuote(Argument)) + ' ';
    // As in `sh -c`, and unlike `cc -c`.
    IsScript = Argument == "-c" &&
               sys::path::filename(Child.Args.front()).contains("sh");
  }
  Compiles.read(Line);
}

void BuildWatcher::spool(StringRef Name, StringRef Text) {
  std::error_code Failure;
  raw_fd_ostream File(Space.path(Name), Failure, sys::fs::OF_Append);
  if (!Failure) {
    File << Text;
    File.close();
    Failure = File.error();
    File.clear_error();
  }
  if (Failure)
    printWarning(Space.path(Name) + ": " + Failure.message());
}

static std::string gccName(size_t Index) {
  return "gcc-" + std::to_string(Index + 1);
}

void BuildWatcher::readGCCReport(StringRef Line) {
  if ((Line.contains("Time variable  ") && Line.contains("wall")) ||
      Line == "Execution times (seconds)") {
    ++NumOpenTables;
    ++NumTables;
  }
  if (!NumOpenTables)
    return;
  GCCText.append(Line.begin(), Line.end()).push_back('\n');
  NumOpenTables -= Line.contains(" TOTAL  ");
  // A compiler that was killed never ends its table.
  constexpr size_t MaxSize = 1 << 22;
  if (NumOpenTables && GCCText.size() < MaxSize)
    return;
  spool(gccName(GCCReports.size()), std::exchange(GCCText, {}));
  GCCReports.push_back({Compiles.sources().size(), NumTables});
  NumOpenTables = NumTables = 0;
}

void BuildWatcher::read(StringRef Line) {
  readGCCReport(Line);
  Compiles.read(Line);
  if (Line.contains("phasetime: warning:") && Line.contains("built for LLVM")) {
    ++NumOtherLLVM;
  } else if (Line.contains("; rss: ") || Line.contains("time: {\"pass\"")) {
    spool("rustc", Line.str() + '\n');
    NumExtraTimed += Line.contains("\ttotal") || Line.contains(":\"total\"");
  } else if (Line.consume_front("ninja: Entering directory `") &&
             Line.consume_back("'")) {
    Ninja.watch(Line);
  }
}

/// Writes the report that is in the file \p Text to \p Path, as a profile.
static Error convert(const std::string &Text, const std::string &Path,
                     const Twine &What, std::string Source) {
  auto Buffer = MemoryBuffer::getFile(Text);
  if (!Buffer)
    return Error::success();
  Expected<Profile> P =
      importer::readProfile((*Buffer)->getBuffer(), What.str(),
                            [](const Twine &Text) { printWarning(Text); });
  if (!P) {
    printWarning(toString(P.takeError()));
    return Error::success();
  }
  P->SourceFile = std::move(Source);
  ReportOptions AsJSON;
  AsJSON.Kind = Format::JSON;
  return writeOutput(Path,
                     [&](raw_ostream &OS) { writeReport(*P, OS, AsJSON); });
}

Error BuildWatcher::saveReports(StringRef Folder) {
  Ccache.read();
  const std::vector<std::string> &Sources = Compiles.sources();
  // A report is that of the source named last. But a command can name several
  // at once, and names on standard output can overtake reports on standard
  // error, so where the two lists are equally long they are paired in order.
  bool PairsUp = Sources.size() == GCCReports.size();
  for (size_t I = 0; I != GCCReports.size(); ++I) {
    const GCCReport &Report = GCCReports[I];
    bool IsNamed =
        PairsUp || Report.NumNamed > (I ? GCCReports[I - 1].NumNamed : 0);
    std::string Source = "(unnamed GCC compile " + std::to_string(I + 1) + ")";
    if (Report.NumTables > 1)
      Source = "(" + std::to_string(Report.NumTables) +
               " GCC compiles whose reports were mixed)";
    else if (IsNamed)
      Source = Sources[PairsUp ? I : Report.NumNamed - 1];
    // On a hit, ccache prints the report of some earlier build.
    if (Ccache.takeHit(Source))
      continue;
    NumExtraTimed += Report.NumTables - 1;
    if (Error E = convert(Space.path(gccName(I)),
                          (Folder + "/" + gccName(I) + ".json").str(),
                          "GCC's report on " + Source, Source))
      return E;
  }
  return convert(Space.path("rustc"), (Folder + "/rustc.json").str(),
                 "rustc's reports", "");
}

uint64_t BuildWatcher::describe(Profile &Sum, uint64_t NumTimed) const {
  // Ninja's log is exact, whereas on a terminal it names a step twice.
  uint64_t NumCompiles = Ninja.addNewSteps(Sum);
  if (!NumCompiles)
    NumCompiles = Compiles.sources().size();
  NumTimed += NumExtraTimed;
  // Under ccache, the warning of another LLVM also comes from the preprocessor
  // and from the cache, so it does not count compiles.
  uint64_t NumKnown =
      NumTimed + Ccache.numHits() + (Ccache.numCompiles() ? 0 : NumOtherLLVM);
  NumCompiles = std::max({NumCompiles, NumKnown, Ccache.numCompiles()});

  auto Add = [&](const build::CounterName &Counter, uint64_t Value) {
    if (Value)
      Sum.Counters.push_back(
          {Counter.Name, build::Group, Counter.Description, Value});
  };
  uint64_t NumLeft = NumCompiles - NumTimed - Ccache.numHits();
  Add(build::Compiles, NumCompiles);
  Add(build::CacheHits, Ccache.numHits());
  Add(build::OtherLLVM, std::min(NumLeft, NumOtherLLVM));
  Add(build::NoReport, NumLeft - std::min(NumLeft, NumOtherLLVM));
  phasetime::detail::canonicalize(Sum);
  return NumLeft;
}
