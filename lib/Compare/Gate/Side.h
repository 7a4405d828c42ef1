//===- Side.h - What a gate knows of one command ----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_GATE_SIDE_H
#define PHASETIME_LIB_COMPARE_GATE_SIDE_H

#include "Compare/Stats/Runs.h"

namespace phasetime::compare {

/// What a row compares. Phases have the first three.
enum class Measure { Time, Cpu, Instructions, Memory };
inline constexpr const char *MeasureNames[] = {"time", "cpu", "instructions",
                                               "memory"};

/// Returns the figure of a phase that holds a measure.
FigureMember figureOf(Measure M);

/// The runs of the base command, or of the new one.
struct Side {
  /// Adds a profile as Runner::run() returns it.
  void add(const Profile &P);

  /// Returns whether the whole command's times are known, and can be set
  /// against those of its phases.
  bool isTimedFromOutside() const;

  Runs Phases;
  /// Of the whole command. These lack the runs that lack the figure.
  Series ElapsedNs, CpuNs, PeakBytes;
  /// The parts of ElapsedNs and CpuNs that no scope accounts for.
  Series OutsideNs, OutsideCpuNs;
  /// Whether phases may have run at the same time as each other.
  bool IsParallel = false;
};

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_GATE_SIDE_H
