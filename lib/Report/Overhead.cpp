//===- Overhead.cpp - Where the probes' own cost went ---------------------===//

#include "Report/Overhead.h"
#include "Profile/Fields.h"

#include <numeric>

using namespace phasetime;
using namespace phasetime::detail;

/// Returns how many half scopes fall within each node's self time.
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

static uint64_t roundNs(double Ns) {
  return uint64_t(std::min(Ns + 0.5, 0x1p63));
}

std::vector<uint64_t> detail::overheadByPhase(const Profile &P) {
  std::vector<double> Halves = countHalves(P.Tree);
  double Cost = nsPerHalf(P, Halves);
  std::vector<uint64_t> Result(P.Phases.size());
  for (size_t I = 0; I != P.Tree.size(); ++I)
    Result[P.Tree[I].Phase] += roundNs(Halves[I] * Cost);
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
    uint64_t Own = std::min(roundNs(Halves[I] * Cost), N.SelfNs.value_or(0));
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
