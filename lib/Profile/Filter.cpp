//===- Filter.cpp - Parts of a profile ------------------------------------===//

#include "Profile/Filter.h"
#include "Profile/Builder.h"
#include "Profile/Fields.h"

#include <numeric>

using namespace phasetime;
using namespace phasetime::detail;

/// Gives each phase its new index, or Dropped.
using PhaseMap = std::vector<PhaseIndex>;
static constexpr PhaseIndex Dropped = ~PhaseIndex(0);

template <typename T>
static void filterList(std::vector<T> &List, const PhaseMap &Map) {
  for (T &Item : List)
    Item.Phase = Map[Item.Phase];
  eraseIf(List, [](const T &Item) { return Item.Phase == Dropped; });
}

static void filterTree(CallTree &Tree, const PhaseMap &Map) {
  TreeBuilder Kept;
  // The new node for each old one, or else for its nearest kept ancestor.
  std::vector<uint32_t> Nearest;
  Nearest.reserve(Tree.size());
  for (const TreeNode &N : Tree) {
    uint32_t Node =
        N.Parent == TreeNode::NoParent ? N.Parent : Nearest[N.Parent];
    if (Map[N.Phase] != Dropped) {
      Node = Kept.child(Node, Map[N.Phase], N.Recursive);
      addInto(Kept[Node], N);
    }
    Nearest.push_back(Node);
  }
  Tree = std::move(Kept).take();
}

/// Drops the figures that describe only the whole.
static void forgetWhole(Profile &P) {
  P.OverheadNs.reset();
  P.NumInputs = 0;
  P.SlowestInputs.clear();
}

uint64_t detail::leastTotalNs(const std::vector<PhaseTotals> &Phases) {
  uint64_t SelfNs = 0, InclusiveNs = 0;
  for (const PhaseTotals &Phase : Phases) {
    if (Phase.SelfNs)
      SelfNs = saturatingAdd(SelfNs, *Phase.SelfNs);
    else
      InclusiveNs = std::max(InclusiveNs, Phase.InclusiveNs.value_or(0));
  }
  return std::max(SelfNs, InclusiveNs);
}

void detail::keepPhases(Profile &P,
                        const std::function<bool(const PhaseTotals &)> &Keep) {
  PhaseMap Map;
  std::vector<PhaseTotals> Kept;
  for (const PhaseTotals &Phase : P.Phases) {
    Map.push_back(Keep(Phase) ? Kept.size() : Dropped);
    if (Map.back() != Dropped)
      Kept.push_back(Phase);
  }
  if (Kept.size() == P.Phases.size())
    return;

  P.Phases = std::move(Kept);
  P.TotalNs = std::min(P.TotalNs, leastTotalNs(P.Phases));
  filterTree(P.Tree, Map);
  for (ThreadRecord &T : P.Threads) {
    filterTree(T.Tree, Map);
    filterList(T.OpenScopes, Map);
  }
  for (UnitRecord &U : P.Units)
    filterList(U.Phases, Map);
  eraseIf(P.Units, [](const UnitRecord &U) { return U.Phases.empty(); });
  if (P.Trace)
    filterList(P.Trace->Events, Map);
  forgetWhole(P);
  canonicalize(P);
}

void detail::keepThreads(
    Profile &P, const std::function<bool(const ThreadRecord &)> &Keep) {
  size_t NumThreads = P.Threads.size();
  eraseIf(P.Threads, [&](const ThreadRecord &T) { return !Keep(T); });
  if (NumThreads && P.Threads.size() == NumThreads)
    return;

  PhaseMap Same(P.Phases.size());
  std::iota(Same.begin(), Same.end(), 0);
  TreeBuilder Sum;
  for (const ThreadRecord &T : P.Threads)
    Sum.add(T.Tree, Same);
  P.Tree = std::move(Sum).take();
  derivePhaseTotals(P);

  for (PhaseTotals &Phase : P.Phases)
    Phase.Latency.reset();
  P.Units.clear();
  P.UnitKinds.clear();
  P.Counters.clear();
  P.Trace.reset();
  forgetWhole(P);
  eraseIdle(P);
  canonicalize(P);
}
