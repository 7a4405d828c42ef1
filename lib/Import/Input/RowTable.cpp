//===- RowTable.cpp - A profile from the rows of a table ------------------===//

#include "Import/Input/RowTable.h"
#include "Import/Input/Text.h"
#include "Profile/Fields.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

static constexpr uint32_t NoParent = TreeNode::NoParent;

PhaseIndex RowTable::intern(StringRef Name, StringRef Group) {
  return Phases.intern(dropInstanceNumber(Name), Group);
}

void RowTable::addSelf(StringRef Name, StringRef Group, uint64_t Ns,
                       Figure CpuNs) {
  PhaseTotals &Phase = Phases[intern(Name, Group)];
  phasetime::detail::addInto(Phase.SelfNs, Ns);
  phasetime::detail::addInto(Phase.SelfCpuNs, CpuNs);
}

void RowTable::addInclusive(StringRef Name, StringRef Group, uint64_t Ns) {
  phasetime::detail::addInto(Phases[intern(Name, Group)].InclusiveNs, Ns);
}

void RowTable::addTree(const std::vector<IndentedRow> &Rows, uint64_t SlackNs) {
  struct Family {
    uint32_t Parent = NoParent, Node = 0;
    uint64_t ChildrenNs = 0, SlackNs = 0;
    bool HasSelf = true;
  };
  std::vector<Family> Families(Rows.size());
  for (uint32_t I = 0; I != Rows.size(); ++I) {
    uint32_t Parent = I - 1;
    while (Parent != NoParent && Rows[Parent].Indent >= Rows[I].Indent)
      Parent = Families[Parent].Parent;
    Families[I].Parent = Parent;
    if (Parent == NoParent || Rows[I].Overlaps)
      continue;
    Family &F = Families[Parent];
    F.ChildrenNs = saturatingAdd(F.ChildrenNs, Rows[I].InclusiveNs);
    if (Rows[I].InclusiveNs)
      F.SlackNs = saturatingAdd(F.SlackNs, SlackNs);
  }

  for (uint32_t I = 0; I != Rows.size(); ++I) {
    const IndentedRow &Row = Rows[I];
    Family &F = Families[I];
    const Family *Above = F.Parent == NoParent ? nullptr : &Families[F.Parent];
    F.HasSelf = !Row.Overlaps && (!Above || Above->HasSelf) &&
                saturatingSub(F.ChildrenNs, Row.InclusiveNs) <=
                    saturatingAdd(F.SlackNs, SlackNs);
    PhaseIndex Phase = intern(Row.Name, Row.Group);
    F.Node = Tree.enter(Above ? Above->Node : NoParent, Phase);

    Figures Part;
    if (F.HasSelf)
      Part.SelfNs = saturatingSub(Row.InclusiveNs, F.ChildrenNs);
    // What a re-entry calls stands beside it, and the first entry covers it.
    bool Recursive = Tree[F.Node].Recursive;
    Part.InclusiveNs = Recursive ? Part.SelfNs : Row.InclusiveNs;
    phasetime::detail::addInto(Tree[F.Node], Part);
    if (Recursive)
      Part.InclusiveNs.reset();
    phasetime::detail::addInto(Phases[Phase], Part);
  }
}

Profile RowTable::finish(const char *Source, uint64_t TotalNs) && {
  Profile P;
  P.Phases = std::move(Phases).take();
  P.Tree = std::move(Tree).take();
  P.TotalNs = TotalNs;
  P.Origin.Sources.insert(Source);
  return P;
}
