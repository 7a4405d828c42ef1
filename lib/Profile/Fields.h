//===- Fields.h - Names and arithmetic of a profile's fields ----*- C++ -*-===//
//
// Code that treats all figures alike loops over these tables. The keys are
// those of the stored format.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_PROFILE_FIELDS_H
#define PHASETIME_LIB_PROFILE_FIELDS_H

#include "phasetime/Profile/Profile.h"

#include <algorithm>

namespace phasetime::detail {

/// How two values of a figure combine.
enum class FigureKind {
  /// Merging adds them, and a difference subtracts them.
  Sum,
  /// Merging takes the greater, and a difference keeps the later.
  Maximum,
  /// Merging adds them, and a difference keeps the later.
  Level
};

struct FigureField {
  const char *Key;
  Figure Figures::*Member;
  FigureKind Kind;
};

inline constexpr FigureField FigureFields[] = {
    {"count", &Figures::Count, FigureKind::Sum},
    {"recursive_count", &Figures::RecursiveCount, FigureKind::Sum},
    {"max_depth", &Figures::MaxDepth, FigureKind::Maximum},
    {"self_ns", &Figures::SelfNs, FigureKind::Sum},
    {"inclusive_ns", &Figures::InclusiveNs, FigureKind::Sum},
    {"suspended_ns", &Figures::SuspendedNs, FigureKind::Sum},
    {"self_cpu_ns", &Figures::SelfCpuNs, FigureKind::Sum},
    {"self_cycles", &Figures::SelfCycles, FigureKind::Sum},
    {"self_instructions", &Figures::SelfInstructions, FigureKind::Sum},
    {"self_memory_bytes", &Figures::SelfMemoryBytes, FigureKind::Sum},
    {"open", &Figures::OpenCount, FigureKind::Level},
};

struct MisuseField {
  const char *Key;
  /// What a table's note calls one.
  const char *Noun;
  uint64_t MisuseCounts::*Member;
};

inline constexpr MisuseField MisuseFields[] = {
    {"stray_leaves", "stray leave", &MisuseCounts::StrayLeaves},
    {"skipped_scopes", "skipped scope", &MisuseCounts::SkippedScopes},
    {"untimed_scopes", "untimed scope", &MisuseCounts::UntimedScopes},
    {"clock_steps", "backward clock step", &MisuseCounts::ClockSteps},
};

/// Indexed by Metric and by Outcome.
inline constexpr const char *MetricNames[] = {"cpu", "cycles", "instructions",
                                              "memory", "latency"};
inline constexpr const char *OutcomeNames[] = {"succeeded", "failed",
                                               "abandoned"};

/// The name of the phase, kind or thread that takes what is past a cap.
inline constexpr const char *OverflowName = "(overflow)";

inline uint64_t saturatingAdd(uint64_t A, uint64_t B) {
  return A + B < A ? ~uint64_t(0) : A + B;
}

inline uint64_t saturatingSub(uint64_t A, uint64_t B) {
  return A - std::min(A, B);
}

/// Adds \p From to \p To. The sum is absent only if both are.
inline void addInto(Figure &To, const Figure &From) {
  if (From)
    To = saturatingAdd(To.value_or(0), *From);
}

/// Combines each figure of \p From into \p To, by its kind.
void addInto(Figures &To, const Figures &From);

/// Adds all the units of \p From to \p To.
void addInto(UnitTotals &To, const UnitTotals &From);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_FIELDS_H
