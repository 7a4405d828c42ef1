//===- Stacks.h - A call tree for any profile -------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_STACKS_H
#define PHASETIME_LIB_REPORT_STACKS_H

#include "phasetime/Profile/Profile.h"

#include <functional>

namespace phasetime::detail {

/// Returns the profile's tree, in preorder, with a top-level node for whatever
/// it leaves out: all of a flat table, or that part of a merged profile.
CallTree completeTree(const Profile &P);

/// Returns completeTree() as a flame graph draws it. Each node's SelfNs is
/// present, and its InclusiveNs is exactly the self time of its subtree.
CallTree flameTree(const Profile &P);

/// The most frames in a stack. Of a deeper one, the outermost frames and the
/// innermost are kept, so that the output stays linear in the tree.
inline constexpr size_t MaxStackDepth = 128;

/// The phases on the path to a node, outermost first.
using CallStack = std::vector<PhaseIndex>;

/// Calls \p Visit for each node, with its path.
void forEachStack(
    const CallTree &Tree,
    const std::function<void(const TreeNode &, const CallStack &)> &Visit);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_STACKS_H
