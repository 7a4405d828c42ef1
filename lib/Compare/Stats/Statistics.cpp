//===- Statistics.cpp - Robust estimates and their intervals --------------===//

#include "Compare/Stats/Statistics.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>

using namespace phasetime;
using namespace phasetime::compare;

static constexpr double HalfPi = llvm::numbers::pi / 2;

/// Returns the probability that Student's t exceeds sqrt(Freedom) * tan(Angle).
/// For whole degrees of freedom it is a finite series in the angle's cosine.
static double studentTail(double Angle, unsigned Freedom) {
  bool IsOdd = Freedom % 2;
  double Cosine = std::cos(Angle), Term = IsOdd ? Cosine : 1, Sum = 0;
  for (unsigned Power = IsOdd; Power + 2 <= Freedom; Power += 2) {
    Sum += Term;
    Term *= Cosine * Cosine * (Power + 1) / (Power + 2);
  }
  Sum *= std::sin(Angle);
  return (1 - (IsOdd ? (Angle + Sum) / HalfPi : Sum)) / 2;
}

double compare::studentQuantile(double Tail, unsigned DegreesOfFreedom) {
  assert(Tail > 0 && Tail <= 0.5 && DegreesOfFreedom > 0);
  // The series has a term for every two degrees, and beyond this many the
  // quantile hardly shrinks.
  unsigned Freedom = std::min(DegreesOfFreedom, 200u);
  double Low = 0, High = HalfPi;
  for (unsigned Step = 0; Step != 32; ++Step) {
    double Middle = (Low + High) / 2;
    (studentTail(Middle, Freedom) > Tail ? Low : High) = Middle;
  }
  return std::sqrt(Freedom) * std::tan(Low);
}

double Estimate::margin(double Risk) const {
  return StandardError * studentQuantile(Risk, DegreesOfFreedom);
}

double compare::median(std::vector<double> Values) {
  assert(!Values.empty());
  auto Middle = Values.begin() + Values.size() / 2;
  std::nth_element(Values.begin(), Middle, Values.end());
  if (Values.size() % 2)
    return *Middle;
  return (*std::max_element(Values.begin(), Middle) + *Middle) / 2;
}

Estimate compare::trimmedMean(std::vector<double> Values) {
  assert(Values.size() >= 2);
  std::sort(Values.begin(), Values.end());
  size_t Cut = Values.size() / 5, Kept = Values.size() - 2 * Cut;
  auto First = Values.begin() + Cut, End = First + Kept;
  unsigned Freedom = Kept - 1;
  // Rounding must not make equal values look noisy.
  if (*First == End[-1])
    return {*First, 0, Freedom};
  double Mean = std::accumulate(First, End, 0.0) / Kept;

  // The error comes from the winsorized sample.
  std::fill(Values.begin(), First, *First);
  std::fill(End, Values.end(), End[-1]);
  double Centre =
      std::accumulate(Values.begin(), Values.end(), 0.0) / Values.size();
  double Squares = 0;
  for (double Value : Values)
    Squares += (Value - Centre) * (Value - Centre);
  return {Mean, std::sqrt(Squares / Kept / Freedom), Freedom};
}

Estimate compare::meanOf(const std::vector<Estimate> &Parts) {
  assert(!Parts.empty());
  double Sum = 0, Variance = 0, Doubt = 0;
  for (const Estimate &Part : Parts) {
    double Square = Part.StandardError * Part.StandardError;
    Sum += Part.Value;
    Variance += Square;
    Doubt += Square * Square / Part.DegreesOfFreedom;
  }
  double Freedom = Doubt > 0 ? Variance * Variance / Doubt : 1;
  return {Sum / Parts.size(), std::sqrt(Variance) / Parts.size(),
          unsigned(std::lround(std::min(Freedom, 1e6)))};
}
