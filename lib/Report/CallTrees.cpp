//===- CallTrees.cpp - The call tree as reports show it -------------------===//

#include "Report/CallTrees.h"
#include "Profile/Builder.h"
#include "Profile/Fields.h"
#include "Report/Rows.h"
#include <numeric>

using namespace phasetime;
using namespace phasetime::detail;

CallTree detail::completeTree(const Profile &P) {
  std::vector<Figures> Rest(P.Phases.begin(), P.Phases.end());
  std::vector<Figures> InTree(P.Phases.size());
  std::vector<bool> IsInTree(P.Phases.size());
  for (const TreeNode &N : P.Tree) {
    IsInTree[N.Phase] = true;
    addToPhase(InTree[N.Phase], N, N.Recursive);
  }
  for (PhaseIndex I = 0; I != Rest.size(); ++I)
    for (const FigureField &F : FigureFields)
      if (Figure &Value = Rest[I].*F.Member)
        Value = saturatingSub(*Value, (InTree[I].*F.Member).value_or(0));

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
  const bool SelfSuffices =
      selfTimesSuffice(sumOf(Tree).SelfNs.value_or(0), P.TotalNs);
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
  constexpr size_t MaxStackDepth = 128;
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

/// Returns how many half scopes fall within each node's self time. A probe
/// reads the clock part of the way through its work, so a scope's cost falls
/// partly on itself and partly on its parent. That is taken for half and half.
static std::vector<double> countHalves(const CallTree &Tree) {
  std::vector<double> Halves(Tree.size());
  for (size_t I = 0; I != Tree.size(); ++I) {
    double Count = double(Tree[I].Count.value_or(0));
    Halves[I] += Count;
    if (Tree[I].Parent != TreeNode::NoParent)
      Halves[Tree[I].Parent] += Count;
  }
  return Halves;
}

static double nsPerHalf(const Profile &P, const std::vector<double> &Halves) {
  double Sum = std::accumulate(Halves.begin(), Halves.end(), 0.0);
  return Sum > 0 ? double(P.OverheadNs.value_or(0)) / Sum : 0;
}

std::vector<uint64_t> detail::overheadByPhase(const Profile &P) {
  std::vector<double> Halves = countHalves(P.Tree);
  double Cost = nsPerHalf(P, Halves);
  std::vector<uint64_t> Result(P.Phases.size());
  for (size_t I = 0; I != P.Tree.size(); ++I)
    Result[P.Tree[I].Phase] += roundToInteger(Halves[I] * Cost);
  return Result;
}

static void reduce(Figure &Time, uint64_t Ns) {
  if (Time)
    Time = saturatingSub(*Time, Ns);
}

/// Calls \p Reduced with each node and the self and inclusive time it lost.
template <typename Fn>
static void subtractFrom(const Profile &P, CallTree &Tree, double Cost,
                         Fn Reduced) {
  std::vector<double> Halves = countHalves(Tree);
  std::vector<uint64_t> Lost(Tree.size());
  for (size_t I = Tree.size(); I--;) {
    TreeNode &N = Tree[I];
    uint64_t Own =
        std::min(roundToInteger(Halves[I] * Cost), N.SelfNs.value_or(0));
    // The phases that such a leaf holds could not lose the same time.
    if (isDeeper(P.Phases[N.Phase]))
      Own = 0;
    Lost[I] += Own;
    if (N.Parent != TreeNode::NoParent)
      Lost[N.Parent] += Lost[I];
    reduce(N.SelfNs, Own);
    reduce(N.InclusiveNs, Lost[I]);
    Reduced(N, Own, Lost[I]);
  }
}

void detail::subtractOverhead(Profile &P) {
  double Cost = nsPerHalf(P, countHalves(P.Tree));
  subtractFrom(P, P.Tree, Cost,
               [&](const TreeNode &N, uint64_t Self, uint64_t Inclusive) {
                 P.TotalNs = saturatingSub(P.TotalNs, Self);
                 reduce(P.Phases[N.Phase].SelfNs, Self);
                 if (!N.Recursive)
                   reduce(P.Phases[N.Phase].InclusiveNs, Inclusive);
               });
  for (ThreadRecord &T : P.Threads)
    subtractFrom(P, T.Tree, Cost, [](const TreeNode &, uint64_t, uint64_t) {});
}
