//===- Tree.h - Recordings for the adapters' tests --------------*- C++ -*-===//

#ifndef PHASETIME_UNITTESTS_ADAPTERS_TREE_H
#define PHASETIME_UNITTESTS_ADAPTERS_TREE_H

#include "phasetime/Driver/Recording.h"

namespace phasetime {

/// Returns the profile of \p Work under the step clock, without the phases of
/// \p HiddenGroup.
inline Profile recordSteps(const std::function<void()> &Work,
                           const char *HiddenGroup = nullptr) {
  Profile Result;
  Settings Chosen;
  Chosen.Enabled = true;
  Chosen.Record.Clock = ClockKind::Step;
  if (HiddenGroup)
    Chosen.Record.Groups[HiddenGroup] = false;
  Chosen.OnProfile = [&](const Profile &P) { Result = P; };
  Recording Report(std::move(Chosen));
  Work();
  Report.finish();
  return Result;
}

/// Returns a line for each node of the tree: its indented name, and its count.
inline std::string outline(const Profile &P) {
  std::string Text;
  std::vector<size_t> Depths;
  for (const TreeNode &Node : P.Tree) {
    Depths.push_back(
        Node.Parent == TreeNode::NoParent ? 0 : Depths[Node.Parent] + 1);
    Text += std::string(2 * Depths.back(), ' ') + P.Phases[Node.Phase].Name +
            " " + std::to_string(Node.Count.value_or(0)) + "\n";
  }
  return Text;
}

} // namespace phasetime

#endif // PHASETIME_UNITTESTS_ADAPTERS_TREE_H
