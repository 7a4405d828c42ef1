//===- Diff.h - What changed between two sets of runs -----------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_DIFF_DIFF_H
#define PHASETIME_LIB_COMPARE_DIFF_DIFF_H

#include "Compare/Diff/Lists.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace phasetime::compare {

struct Diff {
  size_t OldRuns = 0;
  size_t NewRuns = 0;

  /// The step of the coarser clock, if a reader knows it.
  uint64_t ResolutionNs = 0;
  DiffItem Total;
  /// Greatest change in time first, and ties by name.
  std::vector<DiffItem> Phases;
  /// Likewise for each ListKind, but only those that changed.
  std::vector<DiffItem> Lists[NumListKinds];
  /// More subjects, whose counts changed.
  std::vector<DiffItem> Counts;
  /// Of two builds, all the files that only one has, slowest first. Total
  /// leaves them out.
  std::vector<DiffItem> UnmatchedFiles;
  /// Reasons to doubt the comparison.
  std::vector<std::string> Warnings;
};

/// What a diff must know of a report before it adds any up.
struct ReportOutline {
  /// Its path below the directory that holds it, its wall time and its source.
  InputRecord Itself;
  /// If it has this, the files that it names go by CPU time.
  Figure CpuNs;
  /// If it is a sum, the files that it names, and whether it has more.
  std::vector<InputRecord> Inputs;
  bool IsCut = false;
};

/// The reports on one side of a diff. There must be at least one.
struct ReportStream {
  using Visitor = llvm::function_ref<void(const ReportOutline &, Profile &)>;

  std::vector<ReportOutline> Outlines;
  /// Whether there were more, which cannot be read.
  bool LacksReports = false;
  /// Reads the reports that have those outlines.
  std::function<llvm::Error(Visitor)> ForEach;
};

/// Takes each report for one run of a command, and keeps at most \p MaxItems in
/// each list. \p Inputs are the old side and the new.
llvm::Expected<Diff> diffRuns(llvm::ArrayRef<ReportStream> Inputs,
                              size_t MaxItems);

/// Likewise, but takes each report for the compile of one file in a build, and
/// compares the sums of the files that both builds have.
llvm::Expected<Diff> diffBuilds(llvm::ArrayRef<ReportStream> Inputs,
                                size_t MaxItems);

enum class DiffFormat { Table, JSON, Markdown };

/// A table sums the phases after the first \p MaxPhases in one row, and the
/// unmatched files after the first \p MaxItems.
void writeDiff(const Diff &D, DiffFormat Format, size_t MaxPhases,
               size_t MaxItems, llvm::raw_ostream &OS);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_DIFF_DIFF_H
