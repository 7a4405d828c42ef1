//===- TableWords.h - The words of our own table ----------------*- C++ -*-===//
//
// Report writes these, and Import and `phasetime update-checks` look for them.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_PROFILE_TABLEWORDS_H
#define PHASETIME_LIB_PROFILE_TABLEWORDS_H

namespace phasetime::detail {

inline constexpr const char *PhaseTableTitle = "Phase timing report";
inline constexpr const char *PhaseTreeTitle = "Phase call tree";
inline constexpr const char *StatisticsTitle = "Statistics Collected";

/// The titles of the columns. MetricFields has those of the metrics.
inline constexpr const char *SelfTimeTitle = "Self Time";
inline constexpr const char *InclusiveTitle = "Inclusive";
inline constexpr const char *CountTitle = "Count";
inline constexpr const char *RecursiveTitle = "Recursive";
inline constexpr const char *InclusiveMemoryTitle = "Incl. Memory";

/// The labels of the notes that are read back.
inline constexpr const char *OpenLabel = "Open";
inline constexpr const char *MisuseLabel = "Misuse";
inline constexpr const char *PartialLabel = "Partial";
inline constexpr const char *CountsLabel = "Counts";
inline constexpr const char *NestingLabel = "Nesting";
inline constexpr const char *MachineLabel = "Machine";
inline constexpr const char *OverheadLabel = "Overhead";

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_TABLEWORDS_H
