//===- Changes.h - Estimating how each phase changed ------------*- C++ -*-===//
//
// In pair j of runs, the log ratio of phase i's new value to its old one is
//
//     change(i) + speed(j) + noise(i, j)
//
// Most of the scatter is speed(j), the machine's, which all phases share.
// Taking it out leaves each phase's change relative to the median phase: the
// control. The control's own change is as noisy as ever, and is estimated
// apart.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_COMPARE_STATS_CHANGES_H
#define PHASETIME_LIB_COMPARE_STATS_CHANGES_H

#include "Compare/Stats/Runs.h"
#include "Compare/Stats/Statistics.h"
#include "llvm/ADT/ArrayRef.h"

namespace phasetime::compare {

/// One phase's values in at least two pairs of runs. Where one side has more
/// runs than the other, its last are ignored.
struct PairedSeries {
  Series Old;
  Series New;
  /// Whether the phase may be a part of the control.
  bool InControl = true;
};

/// The logarithm of the factor by which one phase grew.
struct Change {
  /// From the phase's own values alone.
  Estimate Own;
  /// Relative to the control. Present only if that is more precise, and the
  /// control itself has not evidently changed.
  std::optional<Estimate> Controlled;

  const Estimate &best() const { return Controlled ? *Controlled : Own; }
};

struct Changes {
  std::vector<Change> Phases;
  /// The change of the control, which takes at least three phases: of two that
  /// disagree, neither is the odd one out.
  std::optional<Estimate> Shared;
};

/// The control has evidently changed if a bound with this risk excludes zero.
inline constexpr double ControlRisk = 0.01;

Changes estimateChanges(llvm::ArrayRef<PairedSeries> Phases);

/// Turns the logarithms of factors into growths: log(1.05) into 0.05.
Interval growthOf(const Interval &Logarithms);

/// Returns the part of a risk that one of \p NumPhases may take, where the
/// parts of all of them add up to at most 1. Half is shared out equally and
/// half by each phase's \p Share of the time, so that many small phases do not
/// blunt the test of a large one.
inline double riskWeight(double Share, size_t NumPhases) {
  return (Share + 1.0 / NumPhases) / 2;
}

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_STATS_CHANGES_H
