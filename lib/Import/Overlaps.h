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

/// The few words that tell which runs an input holds.
struct RunHolder {
  enum Kind { Recorded, Trace, UnitLog, Merged, Other };
  static Kind kindOf(const Profile &P);

  RunHolder(llvm::StringRef Path, const Profile &P);

  std::string Path;
  Kind Is;
  /// Each has an extent. Of two inputs that hold a run, that with the greater
  /// extent contains the other.
  RunSet Runs;
  /// For Recorded and Trace.
  uint64_t ProcessId = 0, StartUnixNs = 0, EndUnixNs = 0;
  /// The start and the time of the slowest unit, if there is one.
  std::optional<std::pair<uint64_t, uint64_t>> SlowestUnit;
  bool IsPartial;
  /// For Other, a hash of the compiles or the inputs that it lists, if any.
  size_t Parts = 0;
  /// If it is left out, an input that takes its place.
  const RunHolder *Replacement = nullptr;
};

/// Gives a replacement to each input that a sum must leave out, and warns of
/// those. Fails if two merged profiles share only some of their runs.
llvm::Error findOverlaps(std::vector<RunHolder> &Inputs, WarningHandler Warn);

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_OVERLAPS_H
