//===- MergeInputs.cpp - The sum of many files ----------------------------===//
//
// Which inputs overlap is known only once all have been read. That is rare, so
// the sum is made as they come, and made again if some must be left out.
//
//===----------------------------------------------------------------------===//

#include "Import/Import.h"
#include "Import/Input/Sources.h"
#include "Import/Overlaps.h"
#include "Profile/Merger.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;
using namespace phasetime::detail;

namespace {
/// Sums files, but leaves a single one as it is.
class FileSum {
public:
  explicit FileSum(const InputOptions &Options) : Options(&Options) {}

  void add(StringRef Path, Profile P);
  Profile finish(WarningHandler Warn) &&;

private:
  struct File {
    std::string Path;
    Profile Report;
    RunSet Runs;
  };

  void merge(File F);

  const InputOptions *Options;
  size_t NumFiles = 0;
  std::optional<File> Only;
  Merger Sum;
  /// The formats of each file.
  std::set<std::set<std::string>> Formats;
};
} // namespace

void FileSum::merge(File F) {
  Profile &P = F.Report;
  // An earlier merge stands for its own inputs.
  if (!P.NumInputs) {
    P.NumInputs = 1;
    P.SlowestInputs = {
        {F.Path, P.TotalCpuNs.value_or(P.TotalNs), P.SourceFile}};
  }
  P.Runs = std::move(F.Runs);
  P.Process.reset();
  Sum.add(P);
}

void FileSum::add(StringRef Path, Profile P) {
  Formats.insert(P.Origin.Sources.empty() ? std::set<std::string>{"phasetime"}
                                          : P.Origin.Sources);
  RunSet Runs = runsOf(P, Path);
  if (Options->Filter)
    Options->Filter(P);
  File Next = {Path.str(), std::move(P), std::move(Runs)};
  if (!NumFiles++ && !Options->AlwaysMerge) {
    Only = std::move(Next);
    return;
  }
  if (std::optional<File> First = std::exchange(Only, std::nullopt))
    merge(std::move(*First));
  merge(std::move(Next));
}

Profile FileSum::finish(WarningHandler Warn) && {
  if (Only)
    return std::move(Only->Report);

  // A sum covers only the inputs that have a figure, so in a mix of formats its
  // columns may cover different inputs.
  auto HasCountsAndBothTimes = [](StringRef Name) {
    return Name == "phasetime" || Name == source::PhaseTimeTable ||
           Name == source::ChromeTrace;
  };
  std::set<std::string> Names;
  for (const std::set<std::string> &OfFile : Formats)
    Names.insert(OfFile.begin(), OfFile.end());
  if (Formats.size() > 1 && !all_of(Names, HasCountsAndBothTimes))
    Warn("the inputs mix formats that measure different figures (" +
         join(Names, ", ") +
         "); each sum covers only the inputs that have that figure");
  return std::move(Sum).finish();
}

Expected<Profile> importer::mergeInputs(ArrayRef<std::string> Paths,
                                        WarningHandler Warn,
                                        const InputOptions &Options) {
  struct Source {
    std::string Path;
    /// The report, if it came from a pipe, which can be read only once.
    std::unique_ptr<Profile> Kept;
  };
  std::vector<Source> Sources;
  OverlapFinder Overlaps;
  FileSum Sum(Options);
  auto Visit = [&](StringRef Path, Profile P) {
    Overlaps.add(Path, P);
    Sources.push_back({Path.str(), nullptr});
    if (Paths.size() > 1 && !sys::fs::is_regular_file(Path))
      Sources.back().Kept = std::make_unique<Profile>(P);
    Sum.add(Path, std::move(P));
  };
  std::vector<std::string> CutOff;
  InputOptions Forgiving = Options;
  Forgiving.OnCutOff = [&](StringRef Path) { CutOff.push_back(Path.str()); };
  if (Error E = forEachInput(Paths, Warn, Visit, Forgiving))
    return E;
  auto Finish = [&](FileSum &Files) {
    Profile P = std::move(Files).finish(Warn);
    P.Origin.Partial |= !CutOff.empty();
    for (const std::string &Path : CutOff)
      P.Notes.push_back(
          {TruncatedLabel, Path + " was cut off, and is left out."});
    rankNotes(P.Notes);
    return P;
  };

  Expected<std::vector<bool>> LeftOut = std::move(Overlaps).resolve(Warn);
  if (!LeftOut)
    return LeftOut.takeError();
  if (!is_contained(*LeftOut, true))
    return Finish(Sum);

  FileSum Corrected(Options);
  std::vector<std::string> Files;
  for (size_t I = 0; I != Sources.size(); ++I) {
    if ((*LeftOut)[I])
      continue;
    if (Sources[I].Kept)
      Corrected.add(Sources[I].Path, std::move(*Sources[I].Kept));
    else
      Files.push_back(std::move(Sources[I].Path));
  }
  auto Revisit = [&](StringRef Path, Profile P) {
    Corrected.add(Path, std::move(P));
  };
  auto AlreadyGiven = [](const Twine &) {};
  if (Error E = forEachInput(Files, AlreadyGiven, Revisit, Options))
    return E;
  return Finish(Corrected);
}
