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

} // namespace

void Sections::tree() {
  const CallTree Tree = completeTree(P);
  const uint32_t Top = Tree.size();
  // By parent: the nodes that have a row, and the number of the others, with
  // the figures of their subtrees as those of one leaf.
  std::vector<std::vector<uint32_t>> Below(Tree.size() + 1);
  std::map<uint32_t, std::pair<size_t, Figures>> Folds;
  // The row that each node is folded into, if any.
  std::vector<Figures *> FoldOf(Tree.size() + 1);
  for (uint32_t I = 0; I != Tree.size(); ++I) {
    const uint32_t Parent = std::min(Tree[I].Parent, Top);
    Figures Part = Tree[I];
    if (FoldOf[Parent]) {
      FoldOf[I] = FoldOf[Parent];
      Part.InclusiveNs.reset();
    } else if (isFolded(sortValue(Part, SortKey::Inclusive), P, Options)) {
      FoldOf[I] = &Folds[Parent].second;
      ++Folds[Parent].first;
    } else {
      Below[Parent].push_back(I);
      continue;
    }
    addInto(*FoldOf[I], Part);
  }

  // A row stands for its subtree, so ordering by time means inclusive time.
  SortKey Key =
      Options.Sort == SortKey::Self ? SortKey::Inclusive : Options.Sort;
  std::vector<PendingRow> Pending;
  auto PushChildren = [&](uint32_t Parent, size_t Depth) {
    std::vector<uint32_t> &Shown = Below[Parent];
    sortBy(Shown, [&](uint32_t A, uint32_t B) {
      return std::tuple(sortValue(Tree[B], Key), Tree[A].Phase, A) <
             std::tuple(sortValue(Tree[A], Key), Tree[B].Phase, B);
    });
    if (Folds.count(Parent))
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
      const auto &[Count, Sum] = Folds[Node];
      // The rows of another tool's flat table may overlap.
      Row &R = phaseRow(foldedName(Count), Sum,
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
