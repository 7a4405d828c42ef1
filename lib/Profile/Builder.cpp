//===- Builder.cpp - Tools for making a Profile ---------------------------===//

#include "Profile/Builder.h"
#include "Profile/FieldLists.h"
#include "Profile/Hash.h"
#include "Profile/Sort.h"

#include <tuple>

using namespace phasetime;
using namespace phasetime::detail;

PhaseIndex PhaseTable::intern(std::string_view Name, std::string_view Group) {
  size_t Hash = hashText(Name, hashText(Group));
  for (auto [It, End] = ByHash.equal_range(Hash); It != End; ++It)
    if (Phases[It->second].Name == Name && Phases[It->second].Group == Group)
      return It->second;

  PhaseIndex Index = Phases.size();
  PhaseTotals &New = Phases.emplace_back();
  New.Name = Name;
  New.Group = Group;
  ByHash.emplace(Hash, Index);
  return Index;
}

/// Returns the wall time of a sum or of a part for it, if only the other has a
/// CPU time.
static Figure timeWithoutCpu(const PhaseTotals &Sum, const PhaseTotals &Part,
                             Figure PhaseTotals::*CpuNs,
                             Figure PhaseTotals::*Ns) {
  if ((Sum.*CpuNs).has_value() == (Part.*CpuNs).has_value())
    return std::nullopt;
  return Part.*CpuNs ? Sum.*Ns : Part.*Ns;
}

PhaseIndex PhaseTable::add(const PhaseTotals &From, std::string_view File,
                           uint64_t SliceNs, uint64_t FromSliceNs) {
  PhaseIndex Index = intern(From.Name, From.Group);
  PhaseTotals &To = Phases[Index];
  addInto(To.SelfWithoutCpuNs,
          timeWithoutCpu(To, From, &Figures::SelfCpuNs, &Figures::SelfNs));
  addInto(To.InclusiveCpuNs,
          timeWithoutCpu(To, From, &PhaseTotals::InclusiveCpuNs,
                         &Figures::InclusiveNs));
  field::combine(To, From);
  if (FromSliceNs)
    overlay(To.SeriesNs, SliceNs, From.SeriesNs, FromSliceNs);
  for (const UnitShare &Share : From.SlowestUnits) {
    if (!mayBeSlowest(To.SlowestUnits, Share.Ns, Share.Name))
      continue;
    UnitShare Copy = Share;
    Copy.File = fileOr(Share.File, File);
    keepIfSlowest(To.SlowestUnits, std::move(Copy));
  }
  return Index;
}

static uint64_t keyOf(uint32_t Parent, PhaseIndex Phase, bool Recursive) {
  return uint64_t(Parent) << 32 | Phase << 1 | Recursive;
}

bool TreeBuilder::contains(uint32_t Parent, PhaseIndex Phase,
                           bool Recursive) const {
  return Children.count(keyOf(Parent, Phase, Recursive));
}

uint32_t TreeBuilder::child(uint32_t Parent, PhaseIndex Phase, bool Recursive) {
  uint64_t Key = keyOf(Parent, Phase, Recursive);
  if (auto It = Children.find(Key); It != Children.end())
    return It->second;

  uint32_t Index = Nodes.size();
  TreeNode &New = Nodes.emplace_back();
  New.Parent = Parent;
  New.Phase = Phase;
  New.Recursive = Recursive;
  Children.emplace(Key, Index);
  return Index;
}

uint32_t TreeBuilder::enter(uint32_t Innermost, PhaseIndex Phase) {
  if (Innermost != TreeNode::NoParent && Nodes[Innermost].Recursive)
    Innermost = Nodes[Innermost].Parent;
  uint32_t Same = Innermost;
  while (Same != TreeNode::NoParent && Nodes[Same].Phase != Phase)
    Same = Nodes[Same].Parent;
  return child(Innermost, Phase, Same != TreeNode::NoParent);
}

void TreeBuilder::add(const CallTree &Tree,
                      const std::vector<PhaseIndex> &PhaseMap) {
  std::vector<uint32_t> NodeMap;
  NodeMap.reserve(Tree.size());
  Nodes.reserve(Tree.size());
  for (const TreeNode &N : Tree) {
    uint32_t Parent =
        N.Parent == TreeNode::NoParent ? N.Parent : NodeMap[N.Parent];
    PhaseIndex Phase = PhaseMap.empty() ? N.Phase : PhaseMap[N.Phase];
    NodeMap.push_back(Phase == NoPhase ? Parent
                                       : child(Parent, Phase, N.Recursive));
    if (Phase != NoPhase)
      addInto(Nodes[NodeMap.back()], N);
  }
}

void detail::deriveInclusive(CallTree &Tree) {
  for (TreeNode &N : Tree)
    N.InclusiveNs = N.SelfNs;
  for (auto N = Tree.rbegin(); N != Tree.rend(); ++N) {
    if (N->Parent == TreeNode::NoParent)
      continue;
    addInto(Tree[N->Parent].InclusiveNs, N->InclusiveNs);
    addInto(Tree[N->Parent].InclusiveNs, N->SuspendedNs);
  }
}

void detail::deriveRecursiveCounts(CallTree &Tree) {
  for (TreeNode &N : Tree)
    N.RecursiveCount = N.Recursive ? N.Count : 0;
}

void detail::useCpuTimes(CallTree &Tree) {
  for (TreeNode &N : Tree)
    if (N.SelfCpuNs)
      N.SelfNs = std::exchange(N.SelfCpuNs, {});
  deriveInclusive(Tree);
}

void detail::addToPhase(Figures &Phase, Figures Node, bool IsReentry) {
  if (IsReentry)
    Node.InclusiveNs.reset();
  addInto(Phase, Node);
}

static void sumThreadTrees(Profile &P) {
  if (P.Threads.size() == 1) {
    P.Tree = P.Threads.front().Tree;
    return;
  }
  TreeBuilder Sum;
  for (const ThreadRecord &Thread : P.Threads)
    Sum.add(Thread.Tree);
  P.Tree = std::move(Sum).take();
}

void detail::derivePhaseTotals(Profile &P) {
  for (PhaseTotals &Phase : P.Phases)
    static_cast<Figures &>(Phase) = Figures();
  P.TotalNs = 0;
  for (const TreeNode &N : P.Tree) {
    P.TotalNs = saturatingAdd(P.TotalNs, N.SelfNs.value_or(0));
    if (!isDeeper(P.Phases[N.Phase]))
      addToPhase(P.Phases[N.Phase], N, N.Recursive);
  }
}

void detail::deriveFromThreads(Profile &P, bool GoesByCpu) {
  sumThreadTrees(P);
  derivePhaseTotals(P);
  if (!GoesByCpu) {
    for (const ThreadRecord &Thread : P.Threads)
      for (const TreeNode &N : Thread.Tree)
        if (N.SelfNs > 0U && !N.SelfCpuNs && P.Phases[N.Phase].SelfCpuNs)
          addInto(P.Phases[N.Phase].SelfWithoutCpuNs, N.SelfNs);
    return;
  }
  Profile ByCpu;
  ByCpu.Phases.resize(P.Phases.size());
  for (const ThreadRecord &Thread : P.Threads)
    useCpuTimes(ByCpu.Threads.emplace_back(Thread).Tree);
  deriveFromThreads(ByCpu, /*GoesByCpu=*/false);
  for (size_t I = 0; I != P.Phases.size(); ++I)
    if (PhaseTotals &Phase = P.Phases[I]; Phase.SelfCpuNs) {
      Phase.SelfCpuNs = ByCpu.Phases[I].SelfNs;
      Phase.InclusiveCpuNs = ByCpu.Phases[I].InclusiveNs;
      P.TotalCpuNs = ByCpu.TotalNs;
    }
}

bool detail::isSlowerShare(const UnitShare &A, const UnitShare &B) {
  if (A.Ns != B.Ns)
    return A.Ns > B.Ns;
  return shareOrder(A.Name, A.Kind, A.File, A.Result) <
         shareOrder(B.Name, B.Kind, B.File, B.Result);
}

void detail::keepIfSlowest(std::vector<UnitShare> &Slowest, UnitShare Share) {
  keepIfFirst(Slowest, std::move(Share), isSlowerShare,
              Profile::MaxSlowestInPhase);
}

std::vector<UnitShare> detail::unlistedShares(const Profile &P,
                                              PhaseIndex Phase) {
  std::vector<UnitShare> Shares = P.Phases[Phase].SlowestUnits;
  for (const UnitRecord &U : P.Units)
    for (const PhaseDuration &Part : U.Phases) {
      if (Part.Phase != Phase)
        continue;
      auto Same = std::find_if(Shares.begin(), Shares.end(), [&](auto &S) {
        return unitKey(S, S.Ns) == unitKey(U, Part.Ns);
      });
      if (Same != Shares.end())
        Shares.erase(Same);
    }
  return Shares;
}
