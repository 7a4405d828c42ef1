//===- Canonicalize.cpp - One form for equal profiles ---------------------===//

#include "Profile/Builder.h"
#include "Profile/FieldLists.h"
#include "Profile/Sort.h"
#include "Profile/SubjectSum.h"

#include <functional>
#include <tuple>
#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

static void reorderPhases(Profile &P, std::vector<uint32_t> Order) {
  std::vector<PhaseIndex> NewIndex(Order.size());
  for (PhaseIndex I = 0; I != Order.size(); ++I)
    NewIndex[Order[I]] = I;
  forEachPhaseUse(P, [&](PhaseIndex &I) { I = NewIndex[I]; });
  permute(P.Phases, std::move(Order));
}

/// Puts \p Tree in preorder, with siblings in the order of their phases.
static void sortTree(CallTree &Tree) {
  // Nodes are large, so work on their keys. Sorting by parent puts each node
  // after its own, beside its siblings; NoParent + 1 is 0, and comes first.
  std::vector<std::pair<uint64_t, uint32_t>> Order(Tree.size());
  std::vector<uint32_t> SubtreeSize(Tree.size(), 1);
  for (uint32_t I = Tree.size(); I--;) {
    const TreeNode &N = Tree[I];
    Order[I] = {uint64_t(N.Parent + 1) << 32 | N.Phase << 1 | N.Recursive, I};
    if (N.Parent != TreeNode::NoParent)
      SubtreeSize[N.Parent] += SubtreeSize[I];
  }
  std::sort(Order.begin(), Order.end());

  std::vector<uint32_t> Position(Tree.size()), Source(Tree.size());
  uint32_t Parent = TreeNode::NoParent, Next = 0;
  for (auto [Key, I] : Order) {
    if (uint32_t Its = uint32_t(Key >> 32) - 1; Its != Parent) {
      Parent = Its;
      Next = Position[Parent] + 1;
    }
    Position[I] = Next;
    Source[Next] = I;
    Next += SubtreeSize[I];
  }
  for (TreeNode &N : Tree)
    if (N.Parent != TreeNode::NoParent)
      N.Parent = Position[N.Parent];
  permute(Tree, std::move(Source));
}

static bool isLonger(const PhaseDuration &A, const PhaseDuration &B) {
  return partOrder(A.Ns, A.Phase) < partOrder(B.Ns, B.Phase);
}

/// A unit can have hundreds of phases, and few take the same time.
static void sortPhases(std::vector<PhaseDuration> &Parts) {
  std::vector<uint64_t> Keys(Parts.size());
  for (size_t I = 0; I != Keys.size(); ++I)
    Keys[I] = ~Parts[I].Ns;
  permute(Parts, sortedOrder(Keys, [&](uint32_t A, uint32_t B) {
            return isLonger(Parts[A], Parts[B]);
          }));
}

bool detail::isSlowerIn(const PhaseList *Names, const UnitRecord &A,
                        const UnitRecord &B) {
  if (A.TotalNs != B.TotalNs)
    return A.TotalNs > B.TotalNs;
  auto Key = [](const UnitRecord &U) { return unitOrder(U.Name, U.Kind, U); };
  if (Key(A) != Key(B))
    return Key(A) < Key(B);
  auto ComesFirst = [&](const PhaseDuration &X, const PhaseDuration &Y) {
    return Names ? partOrder(X.Ns, phaseOrder((*Names)[X.Phase])) <
                       partOrder(Y.Ns, phaseOrder((*Names)[Y.Phase]))
                 : isLonger(X, Y);
  };
  auto LeadsByPhases = [&](const UnitRecord &X, const UnitRecord &Y) {
    return std::lexicographical_compare(X.Phases.begin(), X.Phases.end(),
                                        Y.Phases.begin(), Y.Phases.end(),
                                        ComesFirst);
  };
  if (LeadsByPhases(A, B) || LeadsByPhases(B, A))
    return LeadsByPhases(A, B);
  // Pinned reports do not show these, so they must decide nothing before.
  auto Rest = [](const UnitRecord &U) {
    return std::tie(U.StartNs, U.QueueWaitNs, U.CpuNs, U.Reason, U.File,
                    U.Thread);
  };
  return Rest(A) < Rest(B);
}

bool detail::losesMoreIn(const PhaseList *Names, const UnitRecord &A,
                         const UnitRecord &B) {
  auto Lost = [](const UnitRecord &U) {
    return saturatingSub(U.TotalNs, U.UsualNs.value_or(0));
  };
  return Lost(A) != Lost(B) ? Lost(A) > Lost(B) : isSlowerIn(Names, A, B);
}

/// Sorts \p List, and combines the items that are equal.
template <typename T, typename Fn>
static void sortAndFold(std::vector<T> &List, Fn Less) {
  sortBy(List, Less);
  for (T &Item : std::exchange(List, {})) {
    if (List.empty() || Less(List.back(), Item)) {
      List.push_back(std::move(Item));
      continue;
    }
    if constexpr (!std::is_same_v<T, MisuseRecord>)
      field::combine(List.back(), Item);
    if constexpr (std::is_same_v<T, GaugeValue>)
      overlay(List.back().Series, 1, Item.Series, 1, greaterOf);
  }
}

void detail::rankCountersAndGauges(Profile &P) {
  auto Less = [](const auto &A, const auto &B) {
    return valueKey(A) < valueKey(B);
  };
  sortAndFold(P.Counters, Less);
  sortAndFold(P.Gauges, Less);
}

void detail::rankNotes(std::vector<ProfileNote> &Notes) {
  sortAndFold(Notes, [](const ProfileNote &A, const ProfileNote &B) {
    return std::tie(A.Label, A.Text) < std::tie(B.Label, B.Text);
  });
  size_t NumOfLabel = 0;
  for (ProfileNote &N : std::exchange(Notes, {})) {
    if (Notes.empty() || Notes.back().Label != N.Label)
      NumOfLabel = 0;
    if (++NumOfLabel <= Profile::MaxNotes)
      Notes.push_back(std::move(N));
  }
}

void detail::rankMisuses(std::vector<MisuseRecord> &List) {
  sortAndFold(List, [](const MisuseRecord &A, const MisuseRecord &B) {
    return misuseKey(A) < misuseKey(B);
  });
  // GCC would give a reference to the limit a symbol that dlclose() never
  // drops.
  if (List.size() > Profile::MaxMisusedPhases)
    List.resize(Profile::MaxMisusedPhases);
}

static void padSeries(Profile &P) {
  const size_t Length = numSlices(P);
  for (PhaseTotals &Phase : P.Phases)
    if (!Phase.SeriesNs.empty() || Phase.SelfNs == 0U)
      Phase.SeriesNs.resize(Length);
  for (GaugeValue &G : P.Gauges)
    if (!G.Series.empty())
      G.Series.resize(Length, G.Last);
}

void detail::canonicalize(Profile &P) {
  SubjectSum None(SubjectSum::Merging);
  canonicalize(P, None);
}

void detail::canonicalize(Profile &P, SubjectSum &Subjects) {
  reorderPhases(P, sortedOrder(P.Phases.size(), [&](uint32_t A, uint32_t B) {
                  return phaseOrder(P.Phases[A]) < phaseOrder(P.Phases[B]);
                }));
  forEachTree(P, sortTree);
  for (PhaseTotals &Phase : P.Phases)
    sortBy(Phase.SlowestUnits, isSlowerShare, Profile::MaxSlowestInPhase);
  padSeries(P);

  for (std::vector<UnitRecord> *Units : {&P.Units, &P.SlowForSize})
    for (UnitRecord &U : *Units)
      sortPhases(U.Phases);
  sortBy(P.SlowForSize, losesMore, Profile::MaxSlowest);
  sortBy(P.Units, isSlower, Profile::MaxSlowest);
  sortBy(P.SlowestInputs, isSlowerInput, Profile::MaxSlowest);
  sortBy(P.RepeatedUnits, [](const RepeatedUnit &A, const RepeatedUnit &B) {
    return repeatOrder(A.Name, A.Count, A.TotalNs) <
           repeatOrder(B.Name, B.Count, B.TotalNs);
  });
  Subjects.add(P);
  Subjects.writeTo(P);
  rankNotes(P.Notes);
  rankMisuses(P.MisusedPhases);

  sortBy(P.Threads, [](const ThreadRecord &A, const ThreadRecord &B) {
    return std::tie(A.Name, B.Alive, A.Id) < std::tie(B.Name, A.Alive, B.Id);
  });
  rankCountersAndGauges(P);
}

/// Removes the nodes for which \p Keep is false, with their descendants.
static void eraseNodes(CallTree &Tree, const std::vector<bool> &Keep) {
  constexpr uint32_t Erased = TreeNode::NoParent - 1;
  std::vector<uint32_t> NewIndex(Tree.size(), Erased);
  uint32_t Size = 0;
  for (size_t I = 0; I != Tree.size(); ++I) {
    uint32_t Parent = Tree[I].Parent;
    if (Parent != TreeNode::NoParent)
      Parent = NewIndex[Parent];
    if (!Keep[I] || Parent == Erased)
      continue;
    NewIndex[I] = Size;
    if (Size != I)
      Tree[Size] = Tree[I];
    Tree[Size++].Parent = Parent;
  }
  Tree.resize(Size);
}

uint64_t detail::deeperNs(const Profile &P, const CallTree &Tree) {
  uint64_t Ns = 0;
  if (P.find(DeeperName))
    for (const TreeNode &N : Tree)
      if (isDeeper(P.Phases[N.Phase]))
        Ns = saturatingAdd(Ns, N.SelfNs.value_or(0));
  return Ns;
}

void detail::eraseDeeper(const Profile &P, CallTree &Tree) {
  std::vector<bool> Keep(Tree.size());
  for (size_t I = 0; I != Tree.size(); ++I)
    Keep[I] = !isDeeper(P.Phases[Tree[I].Phase]);
  eraseNodes(Tree, Keep);
}

static bool isActive(const Figures &F) {
  return std::any_of(std::begin(FigureFields), std::end(FigureFields),
                     [&](const FigureField &Field) {
                       return F.*Field.Member >
                              uint64_t(Field.Kind == field::Greatest);
                     });
}

void detail::eraseIdle(Profile &P) {
  forEachTree(P, [](CallTree &Tree) {
    std::vector<bool> Keep(Tree.size());
    for (size_t I = Tree.size(); I--;) {
      Keep[I] = Keep[I] || isActive(Tree[I]);
      if (Keep[I] && Tree[I].Parent != TreeNode::NoParent)
        Keep[Tree[I].Parent] = true;
    }
    eraseNodes(Tree, Keep);
  });

  std::vector<bool> Used(P.Phases.size());
  forEachPhaseUse(P, [&](PhaseIndex I) { Used[I] = true; });
  for (uint32_t I = 0; I != P.Phases.size(); ++I) {
    const PhaseTotals &Phase = P.Phases[I];
    if (isActive(Phase) || (Phase.Latency && Phase.Latency->Count) ||
        !Phase.SlowestUnits.empty())
      Used[I] = true;
  }
  size_t NumUsed = std::count(Used.begin(), Used.end(), true);
  if (NumUsed == Used.size())
    return;
  reorderPhases(P, sortedOrder(Used.size(), [&](uint32_t A, uint32_t B) {
                  return Used[A] && !Used[B];
                }));
  P.Phases.erase(P.Phases.begin() + ptrdiff_t(NumUsed), P.Phases.end());
}
