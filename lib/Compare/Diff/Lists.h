//===- Lists.h - What a diff compares besides phases ------------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_DIFF_LISTS_H
#define PHASETIME_LIB_COMPARE_DIFF_LISTS_H

#include "Compare/Stats/Runs.h"

namespace phasetime::compare {

enum class ListKind { Process, Files, Units, Subjects, Percentiles, Counters };
inline constexpr size_t NumListKinds = size_t(ListKind::Counters) + 1;

/// The names in the Process list.
inline constexpr const char *ElapsedName = "elapsed time";
inline constexpr const char *CpuName = "CPU time";
inline constexpr const char *PeakMemoryName = "peak memory";

/// Named figures, each with its values in the runs that list it. The second
/// part of a key is a counter's group, a subject's kind, or a percentile.
struct NamedValues {
  std::map<PhaseKey, Series> Values;
  /// Whether what is not listed is known to be zero.
  bool IsComplete = true;
  /// Otherwise, whether it is known to be less than what is listed.
  bool HasTheGreatest = false;
};

class Lists {
public:
  /// Adds one run to all the lists but that of files.
  void add(const Profile &P);

  NamedValues &operator[](ListKind Kind) { return All[size_t(Kind)]; }
  const NamedValues &operator[](ListKind Kind) const {
    return All[size_t(Kind)];
  }

private:
  NamedValues All[NumListKinds];
};

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_DIFF_LISTS_H
