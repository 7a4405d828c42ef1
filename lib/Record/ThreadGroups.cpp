//===- ThreadGroups.cpp - Threads summed by name --------------------------===//

#include "Record/ThreadGroups.h"
#include "Profile/Fields.h"
#include "Record/Limits.h"
#include "Record/Names.h"

using namespace phasetime;
using namespace phasetime::detail;

void ThreadGroups::add(const ThreadRecord &Thread) {
  bool HasRoom =
      Groups.size() < limits::ListedThreads || Groups.count(Thread.Name);
  Group &Into = Groups[HasRoom ? Thread.Name : OverflowName];
  TreeBuilder &Tree = Into.Tree;

  // Place every node before adding any figure, so that running out of memory
  // adds nothing.
  std::vector<uint32_t> NodeMap;
  NodeMap.reserve(Thread.Tree.size());
  for (const TreeNode &N : Thread.Tree) {
    uint32_t Parent =
        N.Parent == TreeNode::NoParent ? N.Parent : NodeMap[N.Parent];
    size_t Before = Tree.size();
    if (NumNodes < limits::Nodes || Tree.contains(Parent, N.Phase, N.Recursive))
      NodeMap.push_back(Tree.child(Parent, N.Phase, N.Recursive));
    else
      NodeMap.push_back(Tree.enter(Parent, Names::Overflow));
    NumNodes += Tree.size() - Before;
  }
  for (size_t I = 0; I != NodeMap.size(); ++I)
    addInto(Tree[NodeMap[I]], Thread.Tree[I]);
  Into.Count += Thread.Count;
}

void ThreadGroups::appendTo(std::vector<ThreadRecord> &Threads,
                            bool Alive) const {
  for (const auto &[Name, Summed] : Groups) {
    ThreadRecord &Record = Threads.emplace_back();
    Record.Name = Name;
    Record.Count = Summed.Count;
    Record.Alive = Alive;
    Record.Tree = Summed.Tree.nodes();
  }
}
