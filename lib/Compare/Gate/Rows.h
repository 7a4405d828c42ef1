//===- Rows.h - Dividing a command into a gate's rows -----------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_GATE_ROWS_H
#define PHASETIME_LIB_COMPARE_GATE_ROWS_H

#include "Compare/Gate/Gate.h"
#include "Compare/Stats/Changes.h"

namespace phasetime::compare {

/// Something's values in each pair of runs, by each measure that it has.
class Amounts {
public:
  PairedSeries &operator[](Measure M) { return Values[size_t(M)]; }
  const PairedSeries &operator[](Measure M) const { return Values[size_t(M)]; }
  bool has(Measure M) const { return !(*this)[M].Old.empty(); }

  /// Returns \p Wanted if there are such values, or else the next best.
  Measure nearest(Measure Wanted) const;
  /// Returns whether it is seldom on a CPU, on either side.
  bool waits() const;

private:
  PairedSeries Values[std::size(MeasureNames)];
};

/// A part of a command, with what it takes to judge it.
struct Part {
  GateRow Row;
  Amounts Values;
  /// The mean of its shares of the phases' time on the two sides.
  double Share = 0;
  /// The least growth that counts, in nanoseconds, whatever the threshold.
  double NoiseNs = 0;
  /// The measures by which it can have gained what was merely moved. By those
  /// it counts for no more than the whole command gained.
  std::set<Measure> MayBeMoved;
};

struct Division {
  /// Phases that matter, longest first, and then the other parts.
  std::vector<Part> Parts;
  /// The sums of all phases, and of the Added and Vanished ones.
  Amounts AllPhases, Replaced;
  /// The command as seen from outside, as far as it was measured.
  Amounts Whole;
};

Division divide(const Side &Base, const Side &New, const GateOptions &Options);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_GATE_ROWS_H
