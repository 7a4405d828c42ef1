//===- DiffSide.h - The reports on one side of a diff -----------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_DIFF_DIFFSIDE_H
#define PHASETIME_LIB_COMPARE_DIFF_DIFFSIDE_H

#include "Compare/Diff/Lists.h"
#include "Profile/Merger.h"
#include "llvm/ADT/StringRef.h"

namespace phasetime::compare {

/// Repeated runs of one command, or the compiles of one build.
class DiffSide {
public:
  explicit DiffSide(bool IsBuild) : IsBuild(IsBuild) {}

  /// Adds a report, with its path below the directory that holds it.
  void add(llvm::StringRef Path, const Profile &P);

  /// Ends the adding on both sides. A build becomes one run, with a list of its
  /// files under names that the other's share.
  friend void finishSides(DiffSide &Old, DiffSide &New);

  /// Returns why the reports cannot be runs of one command, or else nothing.
  std::string whyNotRuns() const;

  Runs Phases;
  Lists Others;

private:
  struct Report {
    std::string Path;
    std::string Source;
    uint64_t TotalNs;
  };

  /// Returns each report's time, by its path or else by its source file.
  std::map<PhaseKey, Series> timesByFile(bool BySource) const;

  bool IsBuild;
  std::vector<Report> Reports;
  detail::Merger Sum;
};

void finishSides(DiffSide &Old, DiffSide &New);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_DIFF_DIFFSIDE_H
