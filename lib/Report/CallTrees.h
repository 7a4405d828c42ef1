//===- CallTrees.h - The call tree as reports show it -----------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_CALLTREES_H
#define PHASETIME_LIB_REPORT_CALLTREES_H

#include "phasetime/Profile/Profile.h"

#include <functional>

namespace phasetime::detail {

/// Returns the profile's tree, in preorder, with a top-level node for whatever
/// it leaves out: all of a flat table, or that part of a merged profile.
CallTree completeTree(const Profile &P);

/// Returns completeTree() as a flame graph draws it. Each node's SelfNs is
/// present, and its InclusiveNs is exactly the self time of its subtree.
CallTree flameTree(const Profile &P);

/// The phases on the path to a node, outermost first.
using CallStack = std::vector<PhaseIndex>;

/// Calls \p Visit for each node, with its path. Of a very deep one, the
/// outermost frames and the innermost are kept, so that the output stays linear
/// in the tree.
void forEachStack(
    const CallTree &Tree,
    const std::function<void(const TreeNode &, const CallStack &)> &Visit);

/// Returns the estimated cost of the probes within each phase's self time.
std::vector<uint64_t> overheadByPhase(const Profile &P);

/// Takes the probes' cost out of the times of the phases, the trees and the
/// total, but no more than a node's self time. OverheadNs stays, and so does
/// the time in "(deeper)" leaves.
void subtractOverhead(Profile &P);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_CALLTREES_H
