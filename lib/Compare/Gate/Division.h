//===- Division.h - A command as the rows that a gate judges ----*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_GATE_DIVISION_H
#define PHASETIME_LIB_COMPARE_GATE_DIVISION_H

#include "Compare/Gate/Gate.h"
#include "Compare/Stats/Changes.h"
#include "llvm/ADT/StringRef.h"

namespace phasetime::compare {

/// A row, with what it takes to judge it.
struct RowValues : GateRow {
  Paired Values;
  /// The mean of its shares of the phases' time on the two sides.
  double Share = 0;
  /// The least growth that its values can be trusted to show.
  double Resolution = 0;
  /// A row that does not matter cannot fail, though it may give time back.
  bool Matters = true;
  /// Whether a guard other than "*" names it, so that it matters at any size.
  bool IsNamed = false;
  /// False if a fall in its values is no saving, or one that other rows have
  /// too.
  bool IsSound = true;
};

struct Division {
  /// Phases, longest first, and then the other rows that add up to the command.
  std::vector<RowValues> Parts;
  /// Views of the whole command, of which exactly one is required.
  std::vector<RowValues> Wholes;
  std::optional<RowValues> Memory;
  /// What the base's phases take together, and the whole base command: by its
  /// CPU time, unless it mostly waits.
  double AllPhases = 1, Command = 1;
  std::optional<double> Coverage;
};

/// Divides at least two pairs of runs.
Division divide(const Runs &Base, const Runs &New, const GateOptions &Options);

/// Fails if one of \p Guards matches no row that these phases could make.
llvm::Error checkGuards(const std::vector<std::string> &Guards,
                        const std::set<PhaseKey> &Phases);

/// The parts of the risks of a false alarm and of a miss that a test may take
/// while more runs can follow.
struct InterimTest {
  double FalseAlarmPart;
  double MissPart;
};

/// Applies the gate's rule. An interim test decides a row only if its whole
/// interval lies on one side of the threshold. The final test goes by the
/// estimate, provided that the interval excludes no change, for a slower row,
/// or twice the threshold, for one that passes.
GateResult judge(const Division &Rows, const GateOptions &Options,
                 std::optional<InterimTest> Interim);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_GATE_DIVISION_H
