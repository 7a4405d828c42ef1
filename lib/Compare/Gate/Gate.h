//===- Gate.h - Deciding whether any phase got slower -----------*- C++ -*-===//
//
// A group sequential test on pairs of runs. docs/regression-testing.md states
// the method and its limits.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_COMPARE_GATE_GATE_H
#define PHASETIME_LIB_COMPARE_GATE_GATE_H

#include "Compare/Stats/Runs.h"
#include "Compare/Stats/Statistics.h"
#include "llvm/Support/raw_ostream.h"

namespace phasetime::compare {

/// What is compared, of each phase's self time.
enum class Measure { Time, Cpu, Instructions };
inline constexpr const char *MeasureNames[] = {"time", "cpu", "instructions"};

/// Returns the figure that holds a measure.
FigureMember figureOf(Measure M);

/// All of these are fractions, not percentages.
struct GateOptions {
  /// The growth at which a phase is slower.
  double Threshold = 0.05;
  /// The part of the time, on either side, from which a phase matters.
  double MinShare = 0.01;
  /// The slowdown of all phases alike that a pass must rule out, if that is to
  /// be more than twice the threshold.
  double SharedTolerance = 0;
  /// If absent: instructions, CPU time or time, whichever the runs have first,
  /// with time as a backstop for phases that wait.
  std::optional<Measure> By;
};

enum class Verdict { Pass, Slower, Undecided };

/// One line of a gate's result.
struct GateRow {
  enum RowKind {
    /// A phase that matters, judged by its own growth.
    Phase,
    /// A phase in no base run. All of them are judged together, by what they
    /// add to the whole run, so that renaming or splitting a phase is free.
    Added,
    /// A phase in no new run.
    Vanished,
    /// All that do not matter, judged by what they add to the whole run.
    Smaller,
    /// The control, which shows a slowdown that all phases share.
    Shared
  };

  RowKind Kind = Phase;
  std::string Name;
  /// The median times, or CPU times if By says so; of the whole run, in a
  /// Shared row.
  double BaseNs = 0;
  double NewNs = 0;
  Measure By = Measure::Time;
  /// The growth, as a fraction. Absent from a Vanished row.
  std::optional<Interval> Growth;
  /// Whether the other phases served as a control.
  bool Controlled = false;
  /// From finish(): the growth that these runs would catch nine times in ten.
  double Detectable = 0;
  Verdict Status = Verdict::Pass;
};

struct GateResult {
  Verdict Status = Verdict::Undecided;
  size_t NumPairs = 0;
  /// Whether all the runs of each side took the same times.
  bool Exact = false;
  /// Phases, longest first, and then the rest. Empty if pairs were too few.
  std::vector<GateRow> Rows;
};

class Gate {
public:
  explicit Gate(const GateOptions &Options) : Options(Options) {}

  /// Adds one run of each command, made next to each other in random order.
  /// Returns the result if it is now certain enough to stop.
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
  /// How often add() has judged the runs, and at how many pairs it next will.
  unsigned NumLooks = 0;
  size_t NextLook = 5;
};

/// Writes a table and then one last line, which names the slower phases and no
/// others.
void writeGateResult(const GateResult &Result, const GateOptions &Options,
                     llvm::raw_ostream &OS);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_GATE_GATE_H
