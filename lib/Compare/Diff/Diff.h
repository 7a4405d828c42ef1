//===- Diff.h - What changed between two sets of runs -----------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_DIFF_DIFF_H
#define PHASETIME_LIB_COMPARE_DIFF_DIFF_H

#include "Compare/Diff/Lists.h"
#include "llvm/Support/raw_ostream.h"

namespace phasetime::compare {

/// A phase, or the total.
struct DiffRow : DiffItem {
  /// The name to show.
  std::string Label;
  /// Its name and group on the old side, if those were different.
  std::optional<PhaseKey> Former;
  /// Whether each time is inclusive, because a side gives no self time. They
  /// differ only if the sides have no kind of time in common.
  bool OldInclusive = false;
  bool NewInclusive = false;
  std::optional<double> OldCpuNs, NewCpuNs;

  /// The estimated growth in time, as a fraction. It takes repeated runs.
  std::optional<Interval> Growth;
  /// Whether the other phases served as a control.
  bool Controlled = false;
  /// Whether the growth is evidently not zero.
  bool Significant = false;
};

struct Diff {
  size_t OldRuns = 0;
  size_t NewRuns = 0;

  DiffRow Total;
  /// Greatest change in time first, and ties by name.
  std::vector<DiffRow> Phases;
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

/// The reports on one side of a diff, which may be read more than once.
class ReportSource {
public:
  /// Takes a report, and its path below the directory that holds it.
  using Visitor = llvm::function_ref<void(llvm::StringRef, const Profile &)>;

  virtual ~ReportSource() = default;
  virtual llvm::Error forEach(Visitor Visit) const = 0;
  /// Does the same quickly, as only their totals, files and inputs are needed.
  virtual void forEachOutline(Visitor Visit) const = 0;
};

/// Takes each report for one run of a command, and keeps at most \p MaxItems in
/// each list. There must be at least one report a side.
llvm::Expected<Diff> diffRuns(const ReportSource &Old, const ReportSource &New,
                              size_t MaxItems);

/// Likewise, but takes each report for the compile of one file in a build, and
/// compares the sums of the files that both builds have.
llvm::Expected<Diff> diffBuilds(const ReportSource &Old,
                                const ReportSource &New, size_t MaxItems);

/// Gives one key to each pair of phases, one only in \p Old and one only in
/// \p New, that can only be the same phase. Returns the former keys of those
/// whose name or group really changed, by their new keys.
std::map<PhaseKey, PhaseKey> matchRenamedPhases(Runs &Old, Runs &New);

enum class DiffFormat { Table, JSON, Markdown };

/// A table sums the phases after the first \p MaxPhases in one row, and the
/// unmatched files after the first \p MaxItems.
void writeDiff(const Diff &D, DiffFormat Format, size_t MaxPhases,
               size_t MaxItems, llvm::raw_ostream &OS);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_DIFF_DIFF_H
