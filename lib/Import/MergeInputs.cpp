//===- MergeInputs.cpp - The sum of many files ----------------------------===//

#include "Import/Import.h"
#include "Import/Input/Sources.h"
#include "Profile/Merger.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::importer;

/// A sum covers only the inputs that have a figure, so in a mix of formats its
/// columns may cover different inputs.
static void warnOfMixedFormats(const std::set<std::string> &Formats,
                               WarningHandler Warn) {
  // These have counts, self time and inclusive time.
  auto HasAll = [](StringRef Name) {
    return Name == "phasetime" || Name == source::PhaseTimeTable ||
           Name == source::ChromeTrace;
  };
  if (Formats.size() > 1 && !all_of(Formats, HasAll))
    Warn("the inputs mix formats that measure different figures (" +
         join(Formats, ", ") +
         "); each sum covers only the inputs that have that figure");
}

Expected<Profile> importer::mergeInputs(ArrayRef<std::string> Paths,
                                        WarningHandler Warn,
                                        const InputOptions &Options) {
  phasetime::detail::Merger Sum;
  auto Add = [&](StringRef Path, Profile P) {
    // An earlier merge stands for its own inputs.
    if (!P.NumInputs) {
      P.NumInputs = 1;
      P.SlowestInputs = {{Path.str(), P.TotalNs}};
    }
    Sum.add(P);
  };

  std::optional<std::pair<std::string, Profile>> Only;
  bool IsSum = Options.AlwaysMerge;
  std::set<std::string> Formats;
  auto Visit = [&](StringRef Path, Profile P) {
    Formats.insert(P.Origin.Sources.begin(), P.Origin.Sources.end());
    if (P.Origin.Sources.empty())
      Formats.insert("phasetime");
    if (Options.Filter)
      Options.Filter(P);
    if (!IsSum && !Only) {
      Only.emplace(Path, std::move(P));
      return;
    }
    if (!std::exchange(IsSum, true))
      Add(Only->first, std::move(Only->second));
    Add(Path, std::move(P));
  };
  if (Error E = forEachInput(Paths, Warn, Visit, Options))
    return E;
  warnOfMixedFormats(Formats, Warn);
  if (!IsSum && Only)
    return std::move(Only->second);
  return std::move(Sum).finish();
}
