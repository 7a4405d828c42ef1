//===- Build.h - What a profile says of a whole build -----------*- C++ -*-===//
//
// `phasetime run` stores what it learns of a build as ordinary subjects and
// counters, so that JSON keeps it and a merge sums it. These are their names.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_SUMMARY_BUILD_H
#define PHASETIME_LIB_REPORT_SUMMARY_BUILD_H

#include "phasetime/Profile/Profile.h"

namespace phasetime::detail::build {

/// Each step is a subject of one of these kinds, named after its output, with
/// the time from its start to its end.
inline constexpr const char *CompileStepKind = "compile step";
inline constexpr const char *LinkStepKind = "link step";
inline constexpr const char *OtherStepKind = "other step";
/// Each step is also a subject of this kind, with its share of the build's
/// elapsed time: every moment is divided among the steps that ran in it.
inline constexpr const char *DelayKind = "build delay";

/// Each kind of step, and what to call one.
inline constexpr std::pair<const char *, const char *> StepKinds[] = {
    {CompileStepKind, "compile"},
    {LinkStepKind, "link"},
    {OtherStepKind, "other"}};

inline bool isKindOfBuild(std::string_view Kind) {
  for (const auto &Step : StepKinds)
    if (Kind == Step.first)
      return true;
  return Kind == DelayKind;
}

/// The group of the counters below.
inline constexpr const char *Group = "build";

struct CounterName {
  const char *Name;
  const char *Description;
};

inline constexpr CounterName Compiles = {"compiles", "compiles, timed or not"};

/// Every other counter is a reason why some compiles were not timed. Its
/// description follows a number in the summary.
inline constexpr CounterName CacheHits = {"ccache-hits", "found in ccache"};
inline constexpr CounterName StoredReports = {
    "stored-reports", "that printed a stored report again"};
inline constexpr CounterName Explained = {"not-timed",
                                          "not timed (see the notes)"};
inline constexpr CounterName NoReport = {
    "no-report", "with no report (GCC needs -ftime-report)"};

/// Returns the number of compiles, which is 0 unless \p P is of a build.
uint64_t numCompiles(const Profile &P);
/// Returns the counters of those that were not timed.
std::vector<const CounterValue *> unseenCompiles(const Profile &P);

} // namespace phasetime::detail::build

#endif // PHASETIME_LIB_REPORT_SUMMARY_BUILD_H
