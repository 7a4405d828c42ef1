//===- Diff.h - What changed between two sets of runs -----------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_DIFF_DIFF_H
#define PHASETIME_LIB_COMPARE_DIFF_DIFF_H

#include "Compare/Stats/Runs.h"
#include "Compare/Stats/Statistics.h"
#include "llvm/Support/raw_ostream.h"

namespace phasetime::compare {

/// A phase, a unit or the total. Figures are medians over the runs.
struct DiffRow {
  enum Presence { Both, Added, Vanished };

  std::string Name;
  std::string Group;
  /// The name to show.
  std::string Label;
  Presence In = Both;
  /// Whether each time is inclusive, because a side gives no self time. They
  /// differ only if the sides have no kind of time in common.
  bool OldInclusive = false;
  bool NewInclusive = false;
  /// On a side that lacks the row these are 0; if not measured, absent.
  std::optional<double> OldNs, NewNs;
  std::optional<double> OldCount, NewCount;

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
  /// Likewise, and only those that changed. A time is absent on a side where
  /// the unit was not among the slowest.
  std::vector<DiffRow> Units;
  /// Ways in which the sides were measured differently.
  std::vector<std::string> Warnings;
};

/// Compares at least one run a side, and keeps at most \p MaxUnits units.
Diff diffRuns(const Runs &Old, const Runs &New, size_t MaxUnits);

enum class DiffFormat { Table, JSON, Markdown };

void writeDiff(const Diff &D, DiffFormat Format, llvm::raw_ostream &OS);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_DIFF_DIFF_H
