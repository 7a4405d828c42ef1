//===- Judge.h - Testing a gate's runs once ---------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_GATE_JUDGE_H
#define PHASETIME_LIB_COMPARE_GATE_JUDGE_H

#include "Compare/Gate/Gate.h"

namespace phasetime::compare {

/// A smaller growth is printed as "+0.0%", so no row fails on such a bound.
inline constexpr double LeastShownGrowth = 0.0005;

/// Judges the runs so far, taking \p RiskPart of the risks of error. A row is
/// decided only if its whole interval lies on one side of the threshold.
GateResult judgeEarly(const Side &Base, const Side &New,
                      const GateOptions &Options, double RiskPart);

/// Judges all the runs that there will be. A row is decided by its estimate,
/// provided that the interval excludes no change, for a slower one, or twice
/// the threshold, for one that passes.
GateResult judgeLast(const Side &Base, const Side &New,
                     const GateOptions &Options);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_GATE_JUDGE_H
