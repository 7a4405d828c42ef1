//===- Filter.h - Parts of a profile ----------------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_FILTER_H
#define PHASETIME_LIB_PROFILE_FILTER_H

#include "phasetime/Profile/Profile.h"

#include <functional>

namespace phasetime::detail {

/// Keeps the phases that \p Keep accepts, with their figures unchanged. Each
/// node moves up to its nearest kept ancestor, the total becomes that of the
/// kept phases, and a unit stays if it spent time in any.
void keepPhases(Profile &P,
                const std::function<bool(const PhaseTotals &)> &Keep);

/// Keeps the work of the threads that \p Keep accepts. What is not known by
/// thread goes: latencies, units, counters and the timeline.
void keepThreads(Profile &P,
                 const std::function<bool(const ThreadRecord &)> &Keep);

/// Returns the summed self time of \p Phases or, if that is more, the inclusive
/// time of one that has no self time.
uint64_t leastTotalNs(const std::vector<PhaseTotals> &Phases);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_FILTER_H
