//===- Growth.h - How phases grow with the size of the input ----*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_GROWTH_GROWTH_H
#define PHASETIME_LIB_COMPARE_GROWTH_GROWTH_H

#include "Compare/Output/Verdict.h"
#include "Compare/Runner.h"
#include "Compare/Stats/Runs.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <cmath>

namespace phasetime::compare {

/// A figure that grows as the size to the power of Exponent.
struct GrowthFit {
  double Exponent = 0;
  /// Whether the values lie exactly on a polynomial of that degree.
  bool Exact = false;
};

/// Returns the least-squares slope of log value on log size, if at least two
/// values are above zero. \p Sizes are distinct, ascending and above zero.
std::optional<GrowthFit> fitPower(llvm::ArrayRef<uint64_t> Sizes,
                                  llvm::ArrayRef<uint64_t> Values);

/// Returns the degree of the polynomial that the values lie on, if there is a
/// size to spare to confirm it, and otherwise fitPower(). Lower terms thus
/// neither hide a square nor pass for one.
std::optional<GrowthFit> fitCounts(llvm::ArrayRef<uint64_t> Sizes,
                                   llvm::ArrayRef<uint64_t> Values);

inline constexpr llvm::StringLiteral SizePlaceholder = "{n}";

struct GrowthPlan {
  /// The command to run, with each of the sizes in place of SizePlaceholder.
  std::string Command;
  std::set<uint64_t> Sizes;
  double MaxExponent = 1.5;
  /// Other limits, for the phases and counters with these labels.
  std::map<std::string, double> Allowances;
  /// Whether to leave times out.
  bool CountsOnly = false;
  /// The runs at each size; 0 for five, or for one if times are left out.
  unsigned NumRuns = 0;
  /// What to run, untimed, before each run; may be empty.
  std::string Preparation;
};

/// A phase, a counter, or the whole command.
struct GrowthRow {
  /// What an allowance names it by.
  PhaseKey Key;
  std::string Label;
  std::optional<GrowthFit> Count;
  /// Absent if the phase is too short to judge, even at the largest size.
  std::optional<GrowthFit> Time;
  double MaxExponent = 0;

  bool isTooFast(const std::optional<GrowthFit> &Fit) const;
  bool isTooFast() const { return isTooFast(Count) || isTooFast(Time); }
};

/// Rounds to the two decimals by which an exponent is shown, and judged.
inline double shownExponent(double Exponent) {
  // Adding 0 avoids "-0.00".
  return std::round(100 * Exponent) / 100 + 0;
}

/// Makes the runs, and fits one figure for each size. It is an error if
/// an allowance names nothing, or if nothing can be fitted.
llvm::Expected<std::vector<GrowthRow>> fitGrowth(const GrowthPlan &Plan,
                                                 Runner &Host);

/// Fills in all of \p V but its command and its title.
void describeFits(llvm::ArrayRef<GrowthRow> Rows,
                  const std::set<uint64_t> &Sizes, VerdictReport &V);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_GROWTH_GROWTH_H
