//===- TableWords.h - The words of our own table ----------------*- C++ -*-===//
//
// Report writes these, and Import and `phasetime update-checks` look for them.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_PROFILE_TABLEWORDS_H
#define PHASETIME_LIB_PROFILE_TABLEWORDS_H

#include "phasetime/Profile/Profile.h"

#include <cstdint>
#include <string_view>

namespace phasetime::detail {

inline constexpr const char *PhaseTableTitle = "Phase timing report";
inline constexpr const char *PhaseTreeTitle = "Phase call tree";
inline constexpr const char *StatisticsTitle = "Statistics Collected";

/// What stands before the total, and what may follow a name in the tree.
inline constexpr const char *TotalCaption = "Total Execution Time:";
inline constexpr const char *RecursiveMark = " (recursive)";
inline constexpr const char *OpenMark = " (open)";

/// The name of the last row, a cell that was not measured, and what stands
/// before a figure that may be too low.
inline constexpr const char *TotalName = "Total";
inline constexpr const char *UnknownMark = "-----";
inline constexpr const char *LowerBoundMark = ">=";

/// Returns how many decimals, up to \p Max, a figure has that is known to
/// \p Step of its unit. None stands for less than a third of that.
inline unsigned decimalsFor(double Step, unsigned Max) {
  unsigned Count = 0;
  while (Count != Max && (Step *= 10) <= 3)
    ++Count;
  return Count;
}

struct TimeUnitInfo {
  unsigned decimals(uint64_t ResolutionNs) const {
    return decimalsFor(double(ResolutionNs) / double(Ns), MaxDecimals);
  }

  std::string_view Symbol, Name;
  uint64_t Ns;
  unsigned MaxDecimals;
};

/// Indexed by TimeUnit.
inline constexpr TimeUnitInfo TimeUnits[] = {{"s", "seconds", 1000000000, 4},
                                             {"ms", "milliseconds", 1000000, 4},
                                             {"us", "microseconds", 1000, 3},
                                             {"ns", "nanoseconds", 1, 0}};

/// The titles of the columns. MetricFields has those of the metrics.
inline constexpr const char *SelfTimeTitle = "Self Time";
inline constexpr const char *InclusiveTitle = "Inclusive";
inline constexpr const char *CountTitle = "Count";
inline constexpr const char *TimeTitle = "Time";
inline constexpr const char *SuspendedTitle = "Suspended";
inline constexpr const char *PhaseTitle = "Phase";
inline constexpr const char *RecursiveTitle = "Recursive";
inline constexpr const char *InclusiveMemoryTitle = "Incl. Memory";

/// The columns that a histogram has in a table, and their keys in CSV and JSON.
struct Percentile {
  const char *Title, *Key;
  double Percent;
};
inline constexpr Percentile Percentiles[] = {{"p50", "p50_ns", 50},
                                             {"p90", "p90_ns", 90},
                                             {"p99", "p99_ns", 99},
                                             {"Max", "max_ns", 100}};

/// The labels of the notes that are read back, or that a summary looks for.
inline constexpr const char *OpenLabel = "Open";
inline constexpr const char *MisuseLabel = "Misuse";
inline constexpr const char *PartialLabel = "Partial";
inline constexpr const char *CountsLabel = "Counts";
inline constexpr const char *NestingLabel = "Nesting";
inline constexpr const char *MachineLabel = "Machine";
inline constexpr const char *OverheadLabel = "Overhead";
inline constexpr const char *InflatedLabel = "Inflated";
inline constexpr const char *PreemptedLabel = "Preempted";
inline constexpr const char *MemoryLabel = "Memory";
inline constexpr const char *CoverageLabel = "Coverage";
inline constexpr const char *OverlapLabel = "Overlap";

struct PhaseColumn {
  const char *Title;
  Figure Figures::*Member;
  bool IsTime;
};

/// The columns of the table of phases, in order. Those of the metrics follow.
inline constexpr PhaseColumn PhaseColumns[] = {
    {SelfTimeTitle, &Figures::SelfNs, true},
    {InclusiveTitle, &Figures::InclusiveNs, true},
    {CountTitle, &Figures::Count, false},
    {RecursiveTitle, &Figures::RecursiveCount, false}};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_TABLEWORDS_H
