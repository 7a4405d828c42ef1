//===- Overhead.h - Where the probes' own cost went -------------*- C++ -*-===//
//
// A probe reads the clock part of the way through its work, so a scope's cost
// falls partly on itself and partly on its parent. Profile::OverheadNs is
// shared out as if that were half and half.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_OVERHEAD_H
#define PHASETIME_LIB_REPORT_OVERHEAD_H

#include "phasetime/Profile/Profile.h"

namespace phasetime::detail {

/// Returns the estimated cost of the probes within each phase's self time.
std::vector<uint64_t> overheadByPhase(const Profile &P);

/// Takes the probes' cost out of the times of the phases, the trees and the
/// total, but no more than a node's self time. OverheadNs stays, and so does
/// the time in "(deeper)" leaves.
void subtractOverhead(Profile &P);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_OVERHEAD_H
