//===- MergeInputs.cpp - The sum of many files ----------------------------===//
//
// Which inputs overlap is known only once all have been read. That is rare, so
// the sum is made as they come, and made again if some must be left out.
//
//===----------------------------------------------------------------------===//

#include "Import/ReportSet.h"
#include "Profile/Merger.h"
#include "Profile/Sources.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;
using namespace phasetime::detail;

/// Warns if the sets of formats in \p Formats measure different figures.
static void warnOfMix(const std::set<std::set<std::string>> &Formats,
                      WarningHandler Warn) {
  // A sum covers only the inputs that have a figure, so in a mix of formats its
  // columns may cover different inputs.
  auto HasCountsAndBothTimes = [](StringRef Name) {
    return Name == source::Recorded || Name == source::PhaseTimeTable ||
           Name == source::ChromeTrace;
  };
  std::set<std::string> Names;
  for (const std::set<std::string> &OfFile : Formats)
    Names.insert(OfFile.begin(), OfFile.end());
  if (Formats.size() > 1 && !all_of(Names, HasCountsAndBothTimes))
    Warn("the inputs mix formats that measure different figures (" +
         join(Names, ", ") +
         "); each sum covers only the inputs that have that figure");
}

Expected<Profile> importer::mergeInputs(ArrayRef<std::string> Paths,
                                        WarningHandler Warn,
                                        const InputOptions &Options) {
  ReportSum Sum;
  std::set<std::set<std::string>> Formats;
  auto Add = [&](size_t, StringRef Path, Profile P) {
    Formats.insert(sourcesOf(P.Origin));
    auto MakeInput = [Name = Path.str(),
                      Runs = runsOf(P, Path)](Profile &Part) {
      makeInput(Part, Name);
      Part.Runs = Runs;
      Part.Process.reset();
    };
    if (Options.Filter)
      Options.Filter(P);
    Sum.add(std::move(P), std::move(MakeInput));
  };

  ReportSet Inputs(Options);
  if (Error E = Inputs.read(Paths, Warn, Add))
    return E;
  if (Error E = Inputs.dropOverlaps(Warn))
    return E;
  if (any_of(seq<size_t>(0, Inputs.size()),
             [&](size_t I) { return Inputs.isDropped(I); })) {
    Sum = {};
    Formats.clear();
    if (Options.BeforeRereading)
      Options.BeforeRereading();
    if (Error E = Inputs.readAgain(Add))
      return E;
  }

  warnOfMix(Formats, Warn);
  if (Options.AlwaysMerge)
    Sum.merge();
  Profile P = std::move(Sum).finish();
  for (const std::string &Path : Inputs.cutOff())
    noteCutOff(P, Path);
  rankNotes(P.Notes);
  return P;
}

void importer::noteCutOff(Profile &P, const Twine &What) {
  P.Origin.Partial = true;
  P.Notes.push_back(
      {TruncatedLabel, (What + " was cut off, and is left out.").str()});
}
