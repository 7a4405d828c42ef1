//===- MergeInputs.cpp - The sum of many files ----------------------------===//
//
// Which inputs overlap is known only once all have been read. That is rare, so
// the sum is made as they come, and made again if some must be left out.
//
//===----------------------------------------------------------------------===//

#include "Import/Overlaps.h"
#include "Profile/Merger.h"
#include "Profile/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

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
  auto Add = [&](StringRef Path, Profile P) {
    Formats.insert(P.Origin.Sources.empty()
                       ? std::set<std::string>{source::Recorded}
                       : P.Origin.Sources);
    auto MakeInput = [Name = Path.str(),
                      Runs = runsOf(P, Path)](Profile &Part) {
      // An earlier merge stands for its own inputs.
      if (!Part.NumInputs) {
        Part.NumInputs = 1;
        Part.SlowestInputs = {{Name, inputNs(Part), Part.SourceFile}};
      }
      Part.Runs = Runs;
      Part.Process.reset();
    };
    if (Options.Filter)
      Options.Filter(P);
    Sum.add(std::move(P), std::move(MakeInput));
  };

  std::vector<RunHolder> Inputs;
  // By position, the reports from pipes, which can be read only once.
  std::map<size_t, Profile> Piped;
  auto Visit = [&](StringRef Path, Profile P) {
    if (Paths.size() > 1 && !sys::fs::is_regular_file(Path))
      Piped.emplace(Inputs.size(), P);
    Inputs.emplace_back(Path, P);
    Add(Path, std::move(P));
  };
  std::vector<ProfileNote> Cuts;
  InputOptions Forgiving = Options;
  Forgiving.OnCutOff = [&](StringRef Path) {
    Cuts.push_back(
        {TruncatedLabel, Path.str() + " was cut off, and is left out."});
  };
  if (Error E = forEachInput(Paths, Warn, Visit, Forgiving))
    return E;
  if (Error E = findOverlaps(Inputs, Warn))
    return E;

  if (any_of(Inputs, [](const RunHolder &H) { return H.Replacement; })) {
    Sum = {};
    Formats.clear();
    std::vector<std::string> Files;
    for (size_t I = 0; I != Inputs.size(); ++I) {
      if (!Inputs[I].Replacement && Piped.count(I))
        Add(Inputs[I].Path, std::move(Piped[I]));
      else if (!Inputs[I].Replacement)
        Files.push_back(Inputs[I].Path);
    }
    if (Error E = forEachInput(Files, [](const Twine &) {}, Add, Options))
      return E;
  }

  warnOfMix(Formats, Warn);
  if (Options.AlwaysMerge)
    Sum.merge();
  Profile P = std::move(Sum).finish();
  P.Origin.Partial |= !Cuts.empty();
  append_range(P.Notes, Cuts);
  rankNotes(P.Notes);
  return P;
}
