//===- ThreadGroups.cpp - Threads summed by name --------------------------===//

#include "Record/Session/ThreadGroups.h"

using namespace phasetime;
using namespace phasetime::detail;

void ThreadGroups::add(ThreadRecord Thread, SideTotals &Side) {
  bool HasRoom =
      Groups.size() < limits::ListedThreads || Groups.count(Thread.Name);
  Group &Into = Groups[HasRoom ? Thread.Name : OverflowName];
  TreeBuilder &Tree = Into.Tree;

  // Place every node before adding any figure, so that running out of memory
  // adds nothing.
  std::vector<uint32_t> Places;
  Places.reserve(Thread.Tree.size());
  for (const TreeNode &N : Thread.Tree) {
    uint32_t Place =
        N.Parent == TreeNode::NoParent ? N.Parent : Places[N.Parent];
    size_t Before = Tree.size();
    if (Place == TreeNode::NoParent || Tree[Place].Phase != Names::Deeper)
      Place = NumNodes < MaxNodes || Tree.contains(Place, N.Phase, N.Recursive)
                  ? Tree.child(Place, N.Phase, N.Recursive)
                  : Tree.child(Place, Names::Deeper);
    NumNodes += Tree.size() - Before;
    Places.push_back(Place);
    if (Tree[Place].Phase != N.Phase)
      Side.Phases.try_emplace(N.Phase);
  }

  deriveInclusive(Thread.Tree);
  for (size_t I = 0; I != Places.size(); ++I) {
    TreeNode &N = Thread.Tree[I], &To = Tree[Places[I]];
    if (To.Phase != N.Phase) {
      if (N.Recursive)
        N.InclusiveNs = 0;
      addInto(Side.Phases[N.Phase], N);
      N.RecursiveCount = 0;
      N.MaxDepth = 1;
      N.OpenCount.reset();
    }
    addInto(To, N);
  }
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
