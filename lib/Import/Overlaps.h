//===- Overlaps.h - Inputs that hold the same run ---------------*- C++ -*-===//
//
// A run is one recording of one process. A sum would count it twice if given
// two of its snapshots, a merged profile beside one of its inputs, or a
// profile beside its unit log or clang's trace of the same compile.
//
// Each input holds some runs, each to some extent, and one rule covers all
// those cases: an input goes if other inputs hold all that it does. A merged
// profile that stays cannot be taken apart, so the single runs in it go.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_IMPORT_OVERLAPS_H
#define PHASETIME_LIB_IMPORT_OVERLAPS_H

#include "Import/Import.h"

namespace phasetime::importer {

using RunSet = decltype(Profile::Runs);

/// Returns the runs that a report holds. Unless PhaseTime recorded or merged
/// it, that is one, which is known by the file's name and the figures.
RunSet runsOf(const Profile &P, llvm::StringRef Path);

/// Finds the inputs that a sum must leave out. It keeps a few words for each.
class OverlapFinder {
public:
  void add(llvm::StringRef Path, const Profile &P);

  /// Returns for each input whether to leave it out, and warns of those. Fails
  /// if two merged profiles share only some of their runs.
  llvm::Expected<std::vector<bool>> resolve(WarningHandler Warn) &&;

private:
  enum class Kind { Recorded, Trace, UnitLog, Merged, Other };

  /// A run, as in Profile::Runs. Of two inputs that hold one, that with the
  /// greater extent contains the other.
  struct Holding {
    uint64_t Run, Extent;
  };

  struct Entry {
    std::string Path;
    Kind Is;
    std::vector<Holding> Holdings;
    /// For Kind::Recorded and Kind::Trace.
    uint64_t ProcessId = 0, StartUnixNs = 0, EndUnixNs = 0;
    /// The start and the time of the slowest unit, if there is one.
    std::optional<std::pair<uint64_t, uint64_t>> SlowestUnit = {};
    bool IsPartial = false;
    /// If it is left out, an input that takes its place.
    const Entry *Replacement = nullptr;
  };

  struct Holder {
    Entry *Input;
    uint64_t Extent;
  };

  void adoptRecordedRuns();
  void listHolders();
  const Entry *findReplacement(const Entry &Input) const;
  llvm::Error leaveOutPartsOf(const Entry &Merged);
  void warnOfOmissions(WarningHandler Warn) const;

  std::vector<Entry> Inputs;
  /// For each run, the greatest extent first.
  std::map<uint64_t, std::vector<Holder>> Holders;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_OVERLAPS_H
