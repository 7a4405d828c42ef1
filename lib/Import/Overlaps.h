//===- Overlaps.h - Inputs that hold the same run ---------------*- C++ -*-===//
//
// A run is one recording of one process. A sum would count it twice if given
// two of its snapshots, a merged profile beside one of its inputs, or a
// profile beside its unit log or clang's trace of the same compile.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_IMPORT_OVERLAPS_H
#define PHASETIME_LIB_IMPORT_OVERLAPS_H

#include "Import/Import.h"

namespace phasetime::importer {

/// Gives a report its entry in Profile::Runs. Unless PhaseTime recorded it
/// under a real clock, that is made from its file's name and its figures.
void identifyRun(Profile &P, llvm::StringRef Path);

/// Finds the inputs that a sum must leave out. It keeps a few words for each.
class OverlapFinder {
public:
  /// Adds the next input, on which identifyRun() has been called.
  void add(llvm::StringRef Path, const Profile &P);

  /// Returns for each input whether to leave it out, and warns of those. Fails
  /// if two merged profiles share only some of their runs.
  llvm::Expected<std::vector<bool>> resolve(WarningHandler Warn) &&;

private:
  enum class Kind { Recorded, Trace, UnitLog, Merged, Other };
  enum Reason { Superseded, Remerged, InMerge, Traced, Logged, NumReasons };

  struct Entry {
    std::string Path;
    Kind Is;
    /// As in Profile::Runs.
    std::vector<std::pair<uint64_t, uint64_t>> Runs;
    /// For Kind::Recorded and Kind::Trace.
    uint64_t ProcessId = 0, StartUnixNs = 0, EndUnixNs = 0;
    /// The start and the time of the slowest unit, if there is one.
    std::optional<std::pair<uint64_t, uint64_t>> SlowestUnit = {};
    bool IsPartial = false;
  };

  /// The inputs that are left out for one reason, and the first of them.
  struct Omission {
    size_t Count = 0, First = 0, InFavorOf = 0;
  };

  void leaveOut(size_t Index, Reason Why, size_t InFavorOf);
  void leaveOutSnapshots();
  llvm::Error resolveMerges();
  void leaveOutTraces();
  void resolveUnitLogs();

  std::vector<Entry> Inputs;
  std::vector<bool> LeftOut;
  Omission Omissions[NumReasons];
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_OVERLAPS_H
