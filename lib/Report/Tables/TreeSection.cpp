//===- TreeSection.cpp - The call tree as a table -------------------------===//

#include "Profile/Fields.h"
#include "Profile/Sort.h"
#include "Profile/TableWords.h"
#include "Report/CallTrees.h"
#include "Report/Tables/Sections.h"

#include <tuple>

using namespace phasetime;
using namespace phasetime::detail;

namespace {

/// A row that is yet to be written.
struct PendingRow {
  size_t Depth;
  /// The node or, for a row of folded siblings, their parent.
  uint32_t Node;
  bool IsFold;
};

/// The nodes below one node, or at the top level.
struct Children {
  std::vector<uint32_t> Shown;
  std::vector<uint32_t> Folded;
};

} // namespace

/// Returns the figures of the subtrees at \p Roots as those of one leaf.
static Figures foldSubtrees(const CallTree &Tree,
                            const std::vector<Children> &Below,
                            std::vector<uint32_t> Roots) {
  Figures Sum;
  Figure InclusiveNs;
  for (uint32_t I : Roots)
    addInto(InclusiveNs, Tree[I].InclusiveNs);
  while (!Roots.empty()) {
    uint32_t I = Roots.back();
    Roots.pop_back();
    addInto(Sum, Tree[I]);
    Roots.insert(Roots.end(), Below[I].Shown.begin(), Below[I].Shown.end());
    Roots.insert(Roots.end(), Below[I].Folded.begin(), Below[I].Folded.end());
  }
  Sum.InclusiveNs = InclusiveNs;
  return Sum;
}

void Sections::tree() {
  const CallTree Tree = completeTree(P);
  const uint32_t Top = Tree.size();
  std::vector<Children> Below(Tree.size() + 1);
  for (uint32_t I = 0; I != Tree.size(); ++I) {
    Children &Siblings = Below[std::min(Tree[I].Parent, Top)];
    bool IsSmall = isFolded(sortValue(Tree[I], SortKey::Inclusive), P, Options);
    (IsSmall ? Siblings.Folded : Siblings.Shown).push_back(I);
  }

  // A row stands for its subtree, so ordering by time means inclusive time.
  SortKey Key =
      Options.Sort == SortKey::Self ? SortKey::Inclusive : Options.Sort;
  std::vector<PendingRow> Pending;
  auto PushChildren = [&](uint32_t Parent, size_t Depth) {
    std::vector<uint32_t> &Shown = Below[Parent].Shown;
    sortBy(Shown, [&](uint32_t A, uint32_t B) {
      return std::tuple(sortValue(Tree[B], Key), Tree[A].Phase, A) <
             std::tuple(sortValue(Tree[A], Key), Tree[B].Phase, B);
    });
    if (!Below[Parent].Folded.empty())
      Pending.push_back({Depth, Parent, /*IsFold=*/true});
    for (auto It = Shown.rbegin(); It != Shown.rend(); ++It)
      Pending.push_back({Depth, *It, /*IsFold=*/false});
  };

  addTable(RowKind::Phase, PhaseTreeTitle);
  std::string Name;
  for (PushChildren(Top, 0); !Pending.empty();) {
    auto [Depth, Node, IsFold] = Pending.back();
    Pending.pop_back();
    if (IsFold) {
      const std::vector<uint32_t> &Folded = Below[Node].Folded;
      // The rows of another tool's flat table may overlap.
      Row &R =
          phaseRow(foldedName(Folded.size()), foldSubtrees(Tree, Below, Folded),
                   /*HasInclusive=*/!P.Tree.empty());
      R.Depth = Depth;
      continue;
    }
    const TreeNode &N = Tree[Node];
    Name = Labels[N.Phase];
    if (N.Recursive)
      Name += RecursiveMark;
    if (N.OpenCount.value_or(0))
      Name += OpenMark;
    phaseRow(Name, N, /*HasInclusive=*/true).Depth = Depth;
    PushChildren(Node, Depth + 1);
  }
  totalRow();
}
