//===- ReportSum.h - The sum of the reports in one file ---------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_REPORTSUM_H
#define PHASETIME_LIB_IMPORT_INPUT_REPORTSUM_H

#include "Profile/Merger.h"

namespace phasetime::importer {

/// Merges profiles, but leaves a single one whole, with what a merge drops. Of
/// the snapshots of one recording, which are cumulative, it takes the latest.
class ReportSum {
public:
  void add(Profile P);

  bool empty() const { return !NumAdded && Snapshots.empty(); }
  /// Returns the number of snapshots that were left out.
  size_t numSuperseded() const { return NumSuperseded; }

  Profile finish() &&;

private:
  void addToSum(Profile P);

  /// By run.
  std::map<uint64_t, Profile> Snapshots;
  size_t NumAdded = 0, NumSuperseded = 0;
  Profile First;
  detail::Merger Sum;
};

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_INPUT_REPORTSUM_H
