//===- Budget.h - Limits on a profile's figures -----------------*- C++ -*-===//
//
// docs/regression-testing.md describes the file. Every version of it that was
// released must stay readable.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_COMPARE_BUDGET_BUDGET_H
#define PHASETIME_LIB_COMPARE_BUDGET_BUDGET_H

#include "Compare/Output/Verdict.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace phasetime::compare {

/// One line of a budget file.
struct Budget {
  enum Target {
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
  enum Quantity { Count, Duration, Percent, Size };

  /// "FILE:LINE", and the line without its comment.
  std::string Place;
  std::string Text;
  /// The part of that before the comparison.
  std::string Measured;

  Target About = Total;
  /// The phase, counter, subject or kind of unit; absent for all units.
  std::optional<std::string> Name;
  std::string SubjectKind;
  /// A phase's or a subject's figure. A share is that of the self time.
  Figure Figures::*Member = nullptr;
  /// A percentile of the units' or the phase's durations; absent for a count.
  std::optional<double> Percentile;

  Quantity Kind = Count;
  /// Durations are in nanoseconds, and percentages in millionths of the whole.
  uint64_t Limit = 0;
  bool AllowsLess = false;
  bool AllowsEqual = false;
  bool AllowsGreater = false;
};

/// Returns the budgets in \p Text, at least one, or an error for each bad line.
llvm::Expected<std::vector<Budget>> parseBudgets(llvm::StringRef Text,
                                                 llvm::StringRef FileName);

/// Holds \p P to all of \p Budgets, and fills in all of \p V but its command
/// and its title. There is an error for each budget that could not be checked,
/// and then \p V does not pass.
llvm::Error checkBudgets(llvm::ArrayRef<Budget> Budgets, const Profile &P,
                         VerdictReport &V);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_BUDGET_BUDGET_H
