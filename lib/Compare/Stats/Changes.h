//===- Changes.h - Estimating a change from pairs of runs -------*- C++ -*-===//
//
// A change is estimated as a contrast, (new - old) / (new + old). Like the
// logarithm of their ratio it treats both sides alike, but it stays between -1
// and 1 for a phase that some runs lack.
//
// Most of a pair's scatter is the machine's speed, which all phases share. The
// median phase measures that speed, and so serves as a control.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_COMPARE_STATS_CHANGES_H
#define PHASETIME_LIB_COMPARE_STATS_CHANGES_H

#include "Compare/Stats/Statistics.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>

namespace phasetime::compare {

/// Something's values in at least two pairs of runs. Where one side has more
/// runs than the other, its last are ignored.
struct Paired {
  PerRun Old;
  PerRun New;

  /// Adds \p Weight times \p Other, pair by pair.
  void add(const Paired &Other, double Weight = 1);
};

/// Estimates the contrast of \p Values, with no control.
Estimate contrastOf(const Paired &Values);

/// Turns contrasts into growths: that of 105 with 100 into 0.05.
double growthOf(double Contrast);
Interval growthOf(const Interval &Contrasts);

struct Change {
  Estimate Contrast;
  /// Whether it is relative to the control.
  bool Controlled = false;
};

/// Unless a user says otherwise, a phase with less of the time than this is too
/// noisy to judge, or to be part of the control.
inline constexpr double UsualMinShare = 0.01;

/// A phase's part of the time of all phases, on each side.
struct Shares {
  /// Returns whether it is large enough on either side.
  bool reach(double MinShare) const { return std::max(Old, New) >= MinShare; }
  /// Returns the share for riskWeight().
  double mean() const { return std::min((Old + New) / 2, 1.0); }

  double Old, New;
};

/// Returns whether a time is too few steps of its report's rounding to judge,
/// or to be part of the control.
inline bool isCoarse(double Ns, double StepNs) { return Ns < 100 * StepNs; }

/// The machine's speed in each pair, as the median phase shows it.
class Control {
public:
  /// Takes the phases that are to measure the speed, each under a number. There
  /// is no control if their median has evidently changed, or with fewer than
  /// three: of two that disagree, neither is the odd one out.
  explicit Control(const std::map<size_t, Paired> &Phases);

  /// Estimates the change in \p Values, against the control if that is more
  /// precise. The phase with this \p Number is left out of the control, where
  /// it would hide its own noise.
  Change estimate(const Paired &Values, size_t Number) const;

private:
  /// The logarithm of each phase's new value over its old one, in each pair.
  std::map<size_t, PerRun> LogRatios;
  /// For each pair, all of those in ascending order. Empty for no control.
  std::vector<std::vector<double>> SortedByPair;
};

/// Returns the part of a risk that one of \p NumPhases may take, where the
/// parts of all of them add up to at most 1. Half is shared out equally and
/// half by each phase's \p Share of the time, so that many small phases do not
/// blunt the test of a large one.
inline double riskWeight(double Share, size_t NumPhases) {
  return (Share + 1.0 / NumPhases) / 2;
}

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_STATS_CHANGES_H
