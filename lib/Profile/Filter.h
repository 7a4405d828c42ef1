//===- Filter.h - Parts of a profile ----------------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_FILTER_H
#define PHASETIME_LIB_PROFILE_FILTER_H

#include "phasetime/Profile/Profile.h"

#include <functional>

namespace phasetime::detail {

/// Translates every PhaseIndex in \p P, and drops what gets NoPhase. Nodes that
/// come to stand in one place become one.
void mapPhases(Profile &P, const std::vector<PhaseIndex> &PhaseMap);

using PhaseFilter = std::function<bool(const PhaseTotals &)>;

/// Returns the phases that \p Keep accepts, unless that is all of them.
std::optional<std::vector<PhaseIndex>> keptPhases(const Profile &P,
                                                  const PhaseFilter &Keep);

/// Keeps the phases that \p Keep accepts, with their figures unchanged. Each
/// node moves up to its nearest kept ancestor. The total and each unit's time
/// become those of the kept phases. A unit stays if it spent time in any. What
/// describes only the whole goes, such as the subjects.
void keepPhases(Profile &P, const PhaseFilter &Keep);

/// Keeps the work of the threads that \p Keep accepts. What is not known by
/// thread goes: latencies, series, units, subjects, counters, gauges and the
/// timeline. If a kept tree was full, the phases lack what it left out, and the
/// profile is marked as partial.
void keepThreads(Profile &P,
                 const std::function<bool(const ThreadRecord &)> &Keep);

/// Makes \p P the sum of those of its listed units that \p Keep accepts. It is
/// marked as partial if it had finished more units than it lists.
void keepUnits(Profile &P, const std::function<bool(const UnitRecord &)> &Keep);

/// Says whether to keep a subject. See fileOfSubject() for its file.
using SubjectFilter =
    std::function<bool(std::string_view Name, std::string_view File)>;

/// Returns whether \p S is a part of a subject that \p Accept accepts: an
/// instantiation of a template, a deoptimisation of a method, or an include in
/// or of a file.
bool isPartOf(const SubjectTotals &S, const SubjectFilter &Accept);

/// Keeps the subjects that \p Keep accepts, and their parts. It adds the chains
/// of includes that lead to such files. The phases become those of the slowest
/// units with such names, and the profile is marked as partial if other units
/// may have had those names too.
void keepSubjects(Profile &P, const SubjectFilter &Keep);

/// Puts the CPU times of another tool's report in place of its wall-clock
/// times, so that a wait for a processor counts for no phase. The tree goes if
/// it does not have all of them. Does nothing to a profile that has no
/// Profile::TotalCpuNs.
void useCpuTimes(Profile &P);

/// Returns the summed self time of \p Phases or, if that is more, the inclusive
/// time of one that has no self time. \p ByCpu takes CPU times where there are
/// any.
uint64_t leastTotalNs(const std::vector<PhaseTotals> &Phases,
                      bool ByCpu = false);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_FILTER_H
