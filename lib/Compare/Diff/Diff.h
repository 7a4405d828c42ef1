//===- Diff.h - What changed between two sets of runs -----------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_DIFF_DIFF_H
#define PHASETIME_LIB_COMPARE_DIFF_DIFF_H

#include "Compare/Diff/DiffSide.h"
#include "Compare/Stats/Statistics.h"
#include "llvm/Support/raw_ostream.h"

namespace phasetime::compare {

/// Something that both sides may have. Figures are medians over the runs.
struct DiffItem {
  enum Presence { Both, Added, Vanished };

  std::string Name;
  std::string Group;
  /// The name to show.
  std::string Label;
  Presence In = Both;
  /// Its time, or whatever else its list holds. On a side that lacks the item
  /// this is 0; if it was not measured, absent.
  std::optional<double> Old, New;
};

/// A phase, or the total.
struct DiffRow : DiffItem {
  /// Its name and group on the old side, if those were different.
  std::optional<PhaseKey> Former;
  /// Whether each time is inclusive, because a side gives no self time. They
  /// differ only if the sides have no kind of time in common.
  bool OldInclusive = false;
  bool NewInclusive = false;
  std::optional<double> OldCount, NewCount;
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
  /// Likewise for each ListKind, but only those that changed. A value is absent
  /// on a side that lists only its greatest, if this was not among them.
  std::vector<DiffItem> Lists[NumListKinds];
  /// Reasons to doubt the comparison.
  std::vector<std::string> Warnings;
};

/// Compares at least one report a side, and keeps at most \p MaxItems in each
/// list.
Diff diffSides(DiffSide Old, DiffSide New, size_t MaxItems);

enum class DiffFormat { Table, JSON, Markdown };

/// A table sums the phases after the first \p MaxPhases in one row.
void writeDiff(const Diff &D, DiffFormat Format, size_t MaxPhases,
               llvm::raw_ostream &OS);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_DIFF_DIFF_H
