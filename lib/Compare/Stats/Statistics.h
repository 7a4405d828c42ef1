//===- Statistics.h - Robust estimates and their intervals ------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_STATS_STATISTICS_H
#define PHASETIME_LIB_COMPARE_STATS_STATISTICS_H

#include <vector>

namespace phasetime::compare {

/// One value for each run, or for each pair of runs.
using PerRun = std::vector<double>;

/// An estimate and the bounds of its confidence interval.
struct Interval {
  double Lower = 0;
  double Value = 0;
  double Upper = 0;
};

/// An estimate whose error follows Student's t distribution.
struct Estimate {
  double Value = 0;
  double StandardError = 0;
  unsigned DegreesOfFreedom = 1;

  /// Returns the distance that the error exceeds, in one given direction, with
  /// probability \p Risk.
  double margin(double Risk) const;
  double lower(double Risk) const { return Value - margin(Risk); }
  double upper(double Risk) const { return Value + margin(Risk); }
  Interval interval(double LowerRisk, double UpperRisk) const {
    return {lower(LowerRisk), Value, upper(UpperRisk)};
  }
};

/// Returns the value that Student's t exceeds with probability \p Tail, which
/// must be above 0 and at most one half.
double studentQuantile(double Tail, unsigned DegreesOfFreedom);

/// Returns the median of at least one value.
double median(std::vector<double> Values);

/// Returns the mean of \p Values without the lowest and the highest fifth, with
/// Tukey and McLaughlin's standard error. Needs at least two values.
Estimate trimmedMean(std::vector<double> Values);

/// Returns the mean of independent estimates, with Welch and Satterthwaite's
/// degrees of freedom. Needs at least one.
Estimate meanOf(const std::vector<Estimate> &Parts);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_STATS_STATISTICS_H
