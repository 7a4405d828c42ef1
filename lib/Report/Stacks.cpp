//===- Stacks.cpp - A call tree for any profile ---------------------------===//

#include "Report/Stacks.h"
#include "Profile/Builder.h"
#include "Profile/Fields.h"
#include "Report/Rows.h"

using namespace phasetime;
using namespace phasetime::detail;

CallTree detail::completeTree(const Profile &P) {
  std::vector<Figures> Rest(P.Phases.begin(), P.Phases.end());
  std::vector<bool> IsInTree(P.Phases.size());
  for (const TreeNode &N : P.Tree) {
    IsInTree[N.Phase] = true;
    for (const FigureField &F : FigureFields)
      if (Figure &Value = Rest[N.Phase].*F.Member)
        Value = saturatingSub(*Value, (N.*F.Member).value_or(0));
  }

  CallTree Tree = P.Tree;
  if (uint64_t Ns = deeperNs(P, Tree)) {
    uint64_t RestNs = 0;
    for (const Figures &F : Rest)
      RestNs = saturatingAdd(RestNs, F.SelfNs.value_or(0));
    if (RestNs <= Ns)
      return Tree;
    // Nothing tells which part of the rest those leaves hold, so they go.
    eraseDeeper(P, Tree);
  }
  for (PhaseIndex I = 0; I != Rest.size(); ++I) {
    if ((IsInTree[I] || isDeeper(P.Phases[I])) && !Rest[I].SelfNs.value_or(0))
      continue;
    TreeNode &N = Tree.emplace_back();
    static_cast<Figures &>(N) = Rest[I];
    N.Phase = I;
    if (IsInTree[I])
      N.InclusiveNs = std::max(N.InclusiveNs, N.SelfNs);
  }
  return Tree;
}

CallTree detail::flameTree(const Profile &P) {
  CallTree Tree = completeTree(P);
  // A row with only an inclusive time may overlap any other, so it is drawn
  // only where the self times would leave most of the total out.
  Figure SelfNs = sumOf(Tree).SelfNs;
  bool SelfSuffices = SelfNs && *SelfNs >= P.TotalNs / 2;
  std::vector<uint64_t> Below(Tree.size());
  for (size_t I = Tree.size(); I--;) {
    TreeNode &N = Tree[I];
    if (!N.SelfNs)
      N.SelfNs =
          SelfSuffices ? 0 : saturatingSub(N.InclusiveNs.value_or(0), Below[I]);
    N.InclusiveNs = saturatingAdd(*N.SelfNs, Below[I]);
    if (N.Parent != TreeNode::NoParent)
      Below[N.Parent] = saturatingAdd(Below[N.Parent], *N.InclusiveNs);
  }
  return Tree;
}

void detail::forEachStack(
    const CallTree &Tree,
    const std::function<void(const TreeNode &, const CallStack &)> &Visit) {
  std::vector<size_t> Depth;
  Depth.reserve(Tree.size());
  CallStack Stack;
  for (const TreeNode &N : Tree) {
    Depth.push_back(N.Parent == TreeNode::NoParent
                        ? 1
                        : std::min(Depth[N.Parent] + 1, MaxStackDepth));
    Stack.resize(Depth.back());
    Stack.back() = N.Phase;
    Visit(N, Stack);
  }
}
