//===- Gate.h - Deciding whether a command got slower -----------*- C++ -*-===//
//
// A group sequential test on pairs of runs. docs/gate.md states the method and
// its limits.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_COMPARE_GATE_GATE_H
#define PHASETIME_LIB_COMPARE_GATE_GATE_H

#include "Compare/Gate/Side.h"
#include "Compare/Stats/Statistics.h"
#include "Compare/Verdict.h"

namespace phasetime::compare {

/// All of these are fractions, not percentages.
struct GateOptions {
  /// The growth at which a row is slower.
  double Threshold = 0.05;
  /// The same for peak memory. If absent, that is shown but not judged.
  std::optional<double> MemoryThreshold;
  /// The part of the time, on either side, from which a phase matters.
  double MinShare = 0.01;
  /// The slowdown of all phases alike that a pass must rule out, if that is to
  /// be more than twice the threshold.
  double SharedTolerance = 0;
  /// The part of the risk of a false alarm that this comparison may take.
  double RiskShare = 1;
  /// If absent: instructions, CPU time or time, whichever the runs have first,
  /// with time as a backstop for phases that wait.
  std::optional<Measure> By;
};

/// One line of a gate's result.
struct GateRow {
  enum RowKind {
    /// A phase that matters, judged by its own growth.
    Phase,
    /// A phase in no base run. All of them are judged together, by what they
    /// add to all the phases, so that renaming or splitting a phase is free.
    Added,
    /// A phase in no new run.
    Vanished,
    /// All that do not matter, judged by what they add to all the phases.
    Smaller,
    /// The time for which one phase was suspended.
    Suspended,
    /// The part of the command that lies outside every scope.
    Outside,
    /// The control, which shows a slowdown that all phases share.
    Shared,
    /// The whole command, or the geometric mean of a suite's commands.
    Whole,
    Mean,
    Memory
  };

  RowKind Kind = Phase;
  std::string Name;
  Measure By = Measure::Time;
  /// The medians, by that measure. Shared and Mean rows have none.
  std::optional<double> Base, New;
  /// The growth, as a fraction. Absent from a Vanished row.
  std::optional<Interval> Growth;
  /// An estimate of the time that this growth adds to a run.
  double AddedNs = 0;
  /// Whether the other phases served as a control.
  bool Controlled = false;
  /// Whether the report rounds it too much to show a small change.
  bool Coarse = false;
  /// How many runs of the new command took over twice as long as any of the
  /// base, if that alone keeps the row from passing.
  size_t NumStalls = 0;
  /// Whether a pass needs this row to pass. Any row can fail the gate.
  bool Required = true;
  /// From finish(): the growth that these runs would catch nine times in ten.
  double Detectable = 0;
  Verdict Status = Verdict::Pass;

  /// Returns whether this row is a part of the time, not a view of all of it.
  bool isPart() const { return Kind < Shared; }
};

struct GateResult {
  Verdict Status = Verdict::Undecided;
  size_t NumPairs = 0;
  /// Whether all the runs of each side took the same times.
  bool Exact = false;
  /// Whether Valgrind counted the instructions of one run a side.
  bool Counted = false;
  /// Phases, longest first, and then the rest. Empty if pairs were too few.
  std::vector<GateRow> Rows;
  /// The part of the new command that lay inside scopes, if that is known.
  std::optional<double> Coverage;
  /// The logarithm of the factor by which the whole grew, and its measure.
  /// Present if there are rows.
  std::optional<Estimate> Overall;
  Measure OverallBy = Measure::Time;
};

class Gate {
public:
  explicit Gate(const GateOptions &Options) : Options(Options) {}

  /// Adds one run of each command, made next to each other in random order.
  /// Returns the result if it is now certain enough to stop.
  std::optional<GateResult> add(const Profile &BaseRun, const Profile &NewRun);

  /// Returns the result when there is no time for more runs.
  GateResult finish() const;

  /// Returns a sentence for each way in which the sides' reports differ.
  std::vector<std::string> mismatches() const {
    return findMismatches(Base.Phases, New.Phases);
  }

private:
  bool isExact() const;

  GateOptions Options;
  Side Base;
  Side New;
  /// How often add() has judged the runs, and at how many pairs it next will.
  unsigned NumTests = 0;
  size_t NextTest = 5;
};

/// The most by which Valgrind's count of a command is taken to vary.
inline constexpr double CountMargin = 0.0025;

/// Judges a command by the instructions of one run on each side.
GateResult judgeCounts(uint64_t Base, uint64_t New, const GateOptions &Options);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_GATE_GATE_H
