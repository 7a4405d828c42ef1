//===- Budget.h - Limits on a profile's figures -----------------*- C++ -*-===//
//
// docs/regression-testing.md describes the file. Every version of it that was
// released must stay readable.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_COMPARE_BUDGET_BUDGET_H
#define PHASETIME_LIB_COMPARE_BUDGET_BUDGET_H

#include "Compare/Output/Findings.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace phasetime::compare {

/// One line of a budget file.
struct Budget {
  enum Scope {
    Phase,
    Units,
    Counter,
    Total,
    Elapsed,
    Misuse,
    Subject,
    Cpu,
    PeakMemory
  };
  enum Unit { Count, Duration, Percent, Size };

  /// "FILE:LINE", and the line without its comment.
  std::string Place;
  std::string Text;
  /// The part of that before the comparison.
  std::string Measured;

  Scope About = Total;
  /// The phase, counter, subject or kind of unit; absent for all units.
  std::optional<std::string> Name;
  std::string SubjectKind;
  /// A phase's or a subject's figure. A share is that of the self time.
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
  /// As Budget::Limit is held.
  uint64_t Value;
  /// The same, with its unit.
  std::string Actual;
};

/// Holds \p P to \p B. It is an error if \p P lacks what \p B names.
llvm::Expected<BudgetResult> checkBudget(const Budget &B, const Profile &P);

/// Holds \p P to all of \p Budgets. \p Result is complete even if there is an
/// error, in which case some were not checked and it does not pass.
llvm::Error checkBudgets(llvm::ArrayRef<Budget> Budgets, const Profile &P,
                         Findings &Result);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_BUDGET_BUDGET_H
