//===- Gate.h - Deciding whether a command got slower -----------*- C++ -*-===//
//
// A group sequential test on pairs of runs. Division.cpp divides the command
// into rows, Judge.cpp applies the rule to them, and Gate decides when to do
// that. docs/gate.md states the method.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_COMPARE_GATE_GATE_H
#define PHASETIME_LIB_COMPARE_GATE_GATE_H

#include "Compare/Output/Verdict.h"
#include "Compare/Stats/Changes.h"
#include "Compare/Stats/Runs.h"

namespace phasetime::compare {

/// What a row compares. Phases have the first three.
enum class Measure { Time, Cpu, Instructions, Memory };
inline constexpr const char *MeasureNames[] = {"time", "cpu", "instructions",
                                               "memory"};

/// Returns the figure of a phase that holds a measure.
FigureMember figureOf(Measure M);

/// Amounts are fractions, not percentages.
struct GateOptions {
  /// The growth at which a row is slower.
  double Threshold = 0.05;
  /// The same for peak memory. If absent, that is shown but not judged.
  std::optional<double> MemoryThreshold;
  /// The part of the time, on either side, from which a row matters.
  double MinShare = UsualMinShare;
  /// The slowdown of the whole command that a pass must rule out, if that is to
  /// be more than twice the threshold.
  double SharedTolerance = 0;
  /// The part of the risk of a false alarm that this comparison may take.
  double RiskShare = 1;
  /// If absent: time, or the CPU time in another tool's report that has one.
  std::optional<Measure> By;
  /// Names or wildcard patterns of the rows that get no credit for savings.
  std::vector<std::string> Guards;
};

/// One line of a gate's result.
struct GateRow {
  enum Role {
    /// A phase that both sides have.
    Phase,
    /// All the phases that only one side has.
    OneSided,
    /// All that are too small to matter alone.
    Smaller,
    /// The time for which one phase was suspended.
    Suspended,
    /// The part of the command that lies outside every scope.
    Outside,
    /// The whole command, or the geometric mean of a suite's commands.
    Whole,
    Mean,
    Memory
  };

  Role Kind = Phase;
  std::string Name;
  /// The phases of a OneSided row, longest first.
  std::vector<std::string> NewPhases, VanishedPhases;
  Measure By = Measure::Time;
  /// One side's median, and what the estimated growth makes of it on the other.
  /// A Mean row has neither.
  std::optional<double> Base, New;
  /// The median of the new runs.
  double NewMedian = 0;
  /// The growth, as a fraction. Absent if Base is zero.
  std::optional<Interval> Growth;
  /// What it adds to the command, as a fraction of that.
  double AddedShare = 0;
  /// How much of the growth other rows gave back, by the row's measure.
  double Credit = 0;
  /// Whether it is clearly faster, so that other rows may have its saving.
  bool GaveBack = false;
  bool Guarded = false;
  /// Whether the other phases served as a control.
  bool Controlled = false;
  /// Whether the report rounds it too much to show a small change.
  bool Coarse = false;
  /// How many runs of the new command took over twice as long as is usual, if
  /// that keeps the row from passing.
  size_t NumStalls = 0;
  /// Whether a pass needs this row to pass. Any row can fail the gate.
  bool Required = true;
  /// The growth that these runs would catch nine times in ten.
  double Detectable = 0;
  Verdict Status = Verdict::Pass;

  /// Returns whether this row is a part of the time, not a view of all of it.
  bool isPart() const { return Kind < Whole; }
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

/// Returns the rows that failed, in the order in which the verdict names them:
/// the one that explains most of the growth first.
std::vector<const GateRow *> findCulprits(const GateResult &Result);

/// The pairs that a pass takes, if there is time. They miss a slowdown of one
/// run in eight once in 200 times.
inline constexpr size_t PairsForAPass = 40;

class Gate {
public:
  explicit Gate(const GateOptions &Options) : Options(Options) {}

  /// Adds one run of each command, made next to each other in random order, as
  /// Runner::run() returns them. Returns the result if it is certain enough to
  /// stop.
  std::optional<GateResult> add(const Profile &BaseRun, const Profile &NewRun);

  /// Returns the result when there is no time for more runs.
  GateResult finish() const;

  const Runs &baseRuns() const { return Base; }
  const Runs &newRuns() const { return New; }

private:
  bool isExact() const;

  GateOptions Options;
  Runs Base;
  Runs New;
  /// How often add() has tested the runs, and how often with enough for a pass.
  unsigned NumTests = 0;
  unsigned NumTestsForAPass = 0;
  /// The number of pairs at which it next will.
  size_t NextTest = 5;
};

/// Judges a growth that more runs would not make more certain.
Verdict judgeGrowth(const Interval &Growth, double Threshold);

/// The most by which Valgrind's count of a command is taken to vary.
inline constexpr double CountMargin = 0.0025;

/// Judges a command by the instructions of one run on each side.
GateResult judgeCounts(uint64_t Base, uint64_t New, const GateOptions &Options);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_GATE_GATE_H
