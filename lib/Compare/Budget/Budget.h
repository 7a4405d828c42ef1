//===- Budget.h - Limits on a profile's figures -----------------*- C++ -*-===//
//
// docs/regression-testing.md describes the file. Every version of it that was
// released must stay readable.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_COMPARE_BUDGET_BUDGET_H
#define PHASETIME_LIB_COMPARE_BUDGET_BUDGET_H

#include "phasetime/Profile/Profile.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace phasetime::compare {

/// One line of a budget file.
struct Budget {
  enum Scope { Phase, Units, Counter, Total, Elapsed, Misuse };
  enum Unit { Count, Duration, Percent };

  /// "FILE:LINE", and the line without its comment.
  std::string Place;
  std::string Text;

  Scope Subject = Total;
  /// The phase, the counter or the kind of unit; absent for all units.
  std::optional<std::string> Name;
  /// A phase's figure. Its share is that of its self time.
  Figure Figures::*Member = nullptr;
  /// A percentile of the units' or the phase's durations; absent for a count.
  std::optional<double> Percentile;

  Unit Kind = Count;
  /// Durations are in nanoseconds, and percentages in millionths of the whole.
  uint64_t Limit = 0;
  bool AllowsLess = false;
  bool AllowsEqual = false;
  bool AllowsGreater = false;
};

/// Returns the budgets in \p Text, at least one, or an error for each bad line.
llvm::Expected<std::vector<Budget>> parseBudgets(llvm::StringRef Text,
                                                 llvm::StringRef FileName);

struct BudgetResult {
  bool Holds;
  /// The figure, with its unit.
  std::string Actual;
};

/// Holds \p P to \p B. It is an error if \p P lacks what \p B names.
llvm::Expected<BudgetResult> checkBudget(const Budget &B, const Profile &P);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_BUDGET_BUDGET_H
