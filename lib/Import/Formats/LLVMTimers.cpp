//===- LLVMTimers.cpp - What LLVM's timer groups mean ---------------------===//

#include "Import/Formats/LLVMTimers.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

static bool isWholeCompile(StringRef Group) {
  return isClangsGroup(Group) || Group == SwiftCompileGroup;
}

/// Returns a new pass manager's name for a pass, without template arguments.
static StringRef className(const TableRow &Row) {
  return dropInstanceNumber(Row.Name).split('<').first;
}

/// Up to LLVM 15, the new pass manager timed passes inclusively. Later versions
/// have no rows for the passes that only run others.
static bool hasInclusivePasses(const TimerTable &Table) {
  if (Table.Group != PassGroup)
    return false;
  bool IsOld =
      Table.HasDottedTitle || any_of(Table.Rows, [](const TableRow &Row) {
        return className(Row) == "ModuleInlinerWrapperPass" ||
               className(Row) == "DevirtSCCRepeatedPass";
      });
  size_t NumClasses = count_if(Table.Rows, [](const TableRow &Row) {
    StringRef Name = className(Row);
    return isClassOfPass(Name) ||
           (!Name.contains(' ') && endsWith(Name, "Analysis"));
  });
  return IsOld && NumClasses * 4 > Table.Rows.size();
}

/// Returns whether a row of an inclusive table is a pass that runs no others.
static bool isLeafPass(const TableRow &Row) {
  StringRef Name = className(Row);
  return endsWith(Name, "Pass") && !endsWith(Name, "WrapperPass") &&
         !endsWith(Name, "RepeatedPass");
}

/// Returns whether a row is one of those that run within clang's front end.
static bool loadsModules(const TableRow &Row) {
  return Row.Name.contains_insensitive("loading") ||
         Row.Name.contains_insensitive("reading");
}

/// Of two rows that overlap, only one may count as self time.
static bool countsAsSelf(StringRef Group, StringRef Name) {
  Name = dropInstanceNumber(Name);
  if (Group == PassGroup)
    return !Name.contains("DAG->DAG") && !endsWith(Name, "-isel") &&
           !endsWith(Name, " Instruction Selection") && Name != "isel";
  if (Group == MiscGroup)
    return !endsWith(Name, " Generation Time");
  return !isWholeCompile(Group) && Group != AnalysisGroup &&
         Group != RegisterGroup && Group != DwarfGroup && Group != SwiftGroup;
}

/// Returns whether a row is one of clang's that holds no passes, so that its
/// time is both its inclusive and its self time.
static bool isFrontEndPart(StringRef Group, StringRef Name) {
  if (Group == MiscGroup)
    return Name == IRGenerationPhaseName;
  return Group == ClangGroup &&
         (Name == FrontEndRow || Name == "frontend" ||
          Name == "LLVM IR generation" || Name == "irgen");
}

/// Returns each time of \p A without that of \p B.
static TableRow without(TableRow A, const TableRow &B) {
  A.Ns = saturatingSub(A.Ns, B.Ns);
  if (A.CpuNs)
    A.CpuNs = saturatingSub(*A.CpuNs, B.CpuNs.value_or(0));
  return A;
}

/// Returns the time that a table covers, with nothing counted twice.
static TableRow covered(const TimerTable &Table, bool InclusivePasses) {
  bool IsNested = Table.Group == FrontEndGroup || Table.Group == SwiftGroup;
  if (!InclusivePasses && !IsNested && !isWholeCompile(Table.Group))
    return Table.Total;
  std::vector<TableRow> Rows = Table.Rows;
  for (TableRow &Row : Rows) {
    Row.Indent = 0;
    Row.IsCountedElsewhere =
        InclusivePasses ? !isLeafPass(Row) : loadsModules(Row);
  }
  return leastTotal(Rows, /*IsIndented=*/!IsNested);
}

/// Returns the least time in which all of Groups can have run.
TableRow LLVMTimers::partsOfCompiles() const {
  TableRow Least = Groups.lookup(PassGroup);
  Least.add(Groups.lookup(IRParseGroup));
  for (const auto &Group : Groups)
    Least = longerOf(Least, Group.second);
  return Least;
}

/// Clang prints the whole compile last, and opt and llc print irparse last.
bool LLVMTimers::endsBefore(const TimerTable &Next) const {
  if (!NumCompiles)
    return Groups.count(IRParseGroup) && Groups.count(PassGroup) &&
           !isWholeCompile(Next.Group);
  // Parallel jobs may take turns with whole tables.
  return NumBackEnds <= NumCompiles && partsOfCompiles().Ns <= Compiles.Ns;
}

void LLVMTimers::add(const TimerTable &Table) {
  bool InclusivePasses = hasInclusivePasses(Table);
  if (InclusivePasses)
    Sources.insert(source::LLVMInclusive);
  else if (Table.Group == AnalysisGroup)
    Sources.insert(source::LLVM);

  TableRow Covered = covered(Table, InclusivePasses);
  for (const TableRow &Row : Table.Rows) {
    bool IsSelf = !InclusivePasses && countsAsSelf(Table.Group, Row.Name);
    if (IsSelf || isFrontEndPart(Table.Group, Row.Name))
      Rows.addSelf(Table.Group, Row);
    if (!IsSelf)
      Rows.addInclusive(Table.Group, Row);
    if (Table.Group == FrontEndGroup && !loadsModules(Row))
      FrontEndName = Row.Name;
    // This timer starts before that of the compile, and so may exceed it.
    if (Row.Name == IRGenerationPhaseName) {
      IRGeneration.add(Row);
      Covered = without(Covered, Row);
    }
    NumBackEnds += Row.Name == BackEndRow;
  }
  NumCompiles += isWholeCompile(Table.Group);
  (isWholeCompile(Table.Group) ? Compiles : Groups[Table.Group]).add(Covered);
}

uint64_t LLVMTimers::hostlessNs() const {
  return NumCompiles || Groups.count(IRParseGroup) ? 0 : partsOfCompiles().Ns;
}

Profile LLVMTimers::finish(bool IsPartial) && {
  TableRow Parts = partsOfCompiles();
  // The front end's own time is what the other tables leave of the compile.
  if (!FrontEndName.empty() && (!IsPartial || NumBackEnds == NumCompiles)) {
    TableRow Own = without(without(Compiles, Parts), IRGeneration);
    Own.Name = FrontEndName;
    Rows.addSelf(FrontEndGroup, Own);
  }
  TableRow Total = longerOf(Compiles, longerOf(Parts, IRGeneration));
  Profile P = std::move(Rows).finish(source::LLVM, Total, source::LLVMMemory);
  if (!Sources.empty())
    P.Origin.Sources = std::move(Sources);
  if (NumCompiles && Compiles.Ns == P.TotalNs)
    P.ElapsedNs = P.TotalNs;
  P.Origin.Partial = IsPartial;
  return P;
}
