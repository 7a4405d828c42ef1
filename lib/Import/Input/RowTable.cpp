//===- RowTable.cpp - A profile from the rows of a table ------------------===//

#include "Import/Input/RowTable.h"
#include "Import/Input/Tokens.h"
#include "Profile/Fields.h"
#include "Profile/Sort.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

void TableRow::add(const TableRow &Other) {
  Ns = saturatingAdd(Ns, Other.Ns);
  addInto(CpuNs, Other.CpuNs);
  addInto(MemoryBytes, Other.MemoryBytes);
  addInto(Instructions, Other.Instructions);
}

TableRow importer::longerOf(const TableRow &A, const TableRow &B) {
  TableRow Longer = {"", std::max(A.Ns, B.Ns)};
  Longer.CpuNs = std::max(A.CpuNs, B.CpuNs);
  return Longer;
}

TableRow importer::leastTotal(ArrayRef<TableRow> Rows, bool IsIndented) {
  TableRow Longest;
  std::map<size_t, TableRow> ByIndent;
  for (const TableRow &Row : Rows) {
    Longest = longerOf(Longest, Row);
    if (IsIndented && !Row.IsCountedElsewhere)
      ByIndent[Row.Indent].add(Row);
  }
  return ByIndent.empty() ? Longest
                          : longerOf(Longest, ByIndent.begin()->second);
}

PhaseIndex RowTable::intern(StringRef Name, StringRef Group) {
  return Phases.intern(dropInstanceNumber(Name), Group);
}

void RowTable::addSelf(StringRef Group, const TableRow &Row) {
  Figures Part;
  Part.SelfNs = Row.Ns;
  Part.SelfCpuNs = Row.CpuNs;
  Part.SelfMemoryBytes = Row.MemoryBytes;
  Part.SelfInstructions = Row.Instructions;
  addInto(Phases[intern(Row.Name, Group)], Part);
  HasMemory |= Row.MemoryBytes.has_value();
}

void RowTable::addInclusive(StringRef Group, const TableRow &Row) {
  PhaseTotals &Phase = Phases[intern(Row.Name, Group)];
  addInto(Phase.InclusiveNs, Row.Ns);
  addInto(Phase.InclusiveCpuNs, Row.CpuNs);
  addInto(Phase.InclusiveMemoryBytes, Row.MemoryBytes);
  HasMemory |= Row.MemoryBytes.has_value();
}

void RowTable::addTree(StringRef Group, std::vector<TableRow> Rows,
                       uint64_t SlackNs) {
  struct Family {
    uint32_t Parent = TreeNode::NoParent, Node = 0;
    uint64_t ChildrenNs = 0, SlackNs = 0;
    bool IsDisjoint = true, IsWhole = true;
  };
  std::vector<Family> Families(Rows.size());
  for (uint32_t I = 0; I != Rows.size(); ++I) {
    uint32_t Parent = I - 1;
    while (Parent != TreeNode::NoParent &&
           Rows[Parent].Indent >= Rows[I].Indent)
      Parent = Families[Parent].Parent;
    Families[I].Parent = Parent;
    TreeIsUnsure |= I && Rows[I - 1].PrecedesGap;
    if (Rows[I].PrecedesGap)
      for (uint32_t J = I; J != TreeNode::NoParent && Families[J].IsWhole;
           J = Families[J].Parent)
        Families[J].IsWhole = false;
    if (Parent == TreeNode::NoParent || Rows[I].IsCountedElsewhere)
      continue;
    Family &F = Families[Parent];
    F.ChildrenNs = saturatingAdd(F.ChildrenNs, Rows[I].Ns);
    if (Rows[I].Ns)
      F.SlackNs = saturatingAdd(F.SlackNs, SlackNs);
  }

  for (uint32_t I : sortedOrder(Rows.size(), [&](uint32_t A, uint32_t B) {
         return Rows[A].Ns > Rows[B].Ns;
       })) {
    uint32_t Parent = Families[I].Parent;
    if (Parent == TreeNode::NoParent || Rows[I].IsCountedElsewhere)
      continue;
    Family &F = Families[Parent];
    Rows[I].IsCountedElsewhere = saturatingSub(F.ChildrenNs, Rows[Parent].Ns) >
                                 saturatingAdd(F.SlackNs, SlackNs);
    if (Rows[I].IsCountedElsewhere)
      F.ChildrenNs -= Rows[I].Ns;
  }

  for (uint32_t I = 0; I != Rows.size(); ++I) {
    const TableRow &Row = Rows[I];
    Family &F = Families[I];
    const Family *Above =
        F.Parent == TreeNode::NoParent ? nullptr : &Families[F.Parent];
    F.IsDisjoint = !Row.IsCountedElsewhere && (!Above || Above->IsDisjoint);
    PhaseIndex Phase = intern(Row.Name, Group);
    F.Node = Tree.enter(Above ? Above->Node : TreeNode::NoParent, Phase);

    Figures Part;
    if (F.IsDisjoint && F.IsWhole)
      Part.SelfNs = saturatingSub(Row.Ns, F.ChildrenNs);
    // What a re-entry calls stands beside it, and the first entry covers it.
    bool Recursive = Tree[F.Node].Recursive;
    Part.InclusiveNs = Recursive ? Part.SelfNs : Row.Ns;
    addInto(Tree[F.Node], Part);
    addToPhase(Phases[Phase], Part, Recursive);
  }
}

Profile RowTable::finish(const char *Source, const TableRow &Total,
                         const char *MemorySource) && {
  Profile P;
  P.Phases = std::move(Phases).take();
  if (!TreeIsUnsure)
    P.Tree = std::move(Tree).take();
  P.TotalNs = Total.Ns;
  P.TotalCpuNs = Total.CpuNs;
  P.TotalMemoryBytes = Total.MemoryBytes;
  P.Origin.Sources.insert(Source);
  if (HasMemory || Total.MemoryBytes) {
    P.Origin.Metrics.insert(Metric::Memory);
    P.Origin.MemorySources.insert(MemorySource);
  }
  canonicalize(P);
  return P;
}
