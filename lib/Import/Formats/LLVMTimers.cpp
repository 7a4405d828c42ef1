//===- LLVMTimers.cpp - What LLVM's timer groups mean ---------------------===//

#include "Import/Formats/LLVMTimers.h"
#include "Import/Input/Sources.h"
#include "Import/Input/Text.h"
#include "Profile/Fields.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;
using namespace phasetime::importer;

static bool isWholeCompile(StringRef Group) {
  return Group == "frontend" || Group == "clang";
}

/// Returns a new pass manager's name for a pass, without template arguments.
static StringRef className(const FlatRow &Row) {
  return dropInstanceNumber(Row.Name).split('<').first;
}

/// The new pass manager uses class names; the old one, descriptions.
static bool hasInclusivePasses(const TimerTable &Table) {
  size_t NumClasses = count_if(Table.Rows, [](const FlatRow &Row) {
    StringRef Name = className(Row);
    return !Name.contains(' ') &&
           (endsWith(Name, "Pass") || endsWith(Name, "Analysis"));
  });
  return Table.MayBeOld && Table.Group == "pass" &&
         NumClasses * 4 > Table.Rows.size();
}

/// Returns whether a row of an inclusive table is a pass that runs no others.
static bool isLeafPass(const FlatRow &Row) {
  StringRef Name = className(Row);
  return endsWith(Name, "Pass") && !endsWith(Name, "WrapperPass") &&
         !endsWith(Name, "RepeatedPass");
}

/// Returns whether a row is one of those that run within clang's front end.
static bool loadsModules(const FlatRow &Row) {
  return Row.Name.contains_insensitive("loading") ||
         Row.Name.contains_insensitive("reading");
}

/// Of two rows that overlap, only one may count as self time.
static bool countsAsSelf(StringRef Group, StringRef Name) {
  Name = dropInstanceNumber(Name);
  if (Group == "pass")
    return !Name.contains("DAG->DAG") && !endsWith(Name, "-isel") &&
           !endsWith(Name, " Instruction Selection") && Name != "isel";
  if (Group == "misc")
    return !endsWith(Name, " Generation Time");
  return !isWholeCompile(Group) && Group != "analysis" && Group != "regalloc" &&
         Group != "dwarf";
}

/// Returns the time that a table covers, with nothing counted twice.
static uint64_t coveredNs(const TimerTable &Table, bool InclusivePasses) {
  if (!InclusivePasses && !isWholeCompile(Table.Group))
    return Table.TotalNs;
  uint64_t Longest = 0, Disjoint = 0;
  for (const FlatRow &Row : Table.Rows) {
    Longest = std::max(Longest, Row.Ns);
    if (InclusivePasses ? isLeafPass(Row) : !loadsModules(Row))
      Disjoint = saturatingAdd(Disjoint, Row.Ns);
  }
  return Table.Group == "frontend" ? Longest : std::max(Longest, Disjoint);
}

/// Returns the least time in which all of \p Groups can have run.
static uint64_t leastNs(const StringMap<uint64_t> &Groups) {
  uint64_t Ns = saturatingAdd(Groups.lookup("pass"), Groups.lookup("irparse"));
  for (const auto &Group : Groups)
    Ns = std::max(Ns, Group.second);
  return Ns;
}

/// Clang prints the whole compile last, and opt and llc print irparse last.
void LLVMTimers::addToTotal(StringRef Group, uint64_t Ns) {
  auto Add = [](uint64_t &To, uint64_t From) { To = saturatingAdd(To, From); };
  if (isWholeCompile(Group)) {
    Add(CompilesNs, Ns);
    for (const auto &Earlier : std::exchange(Open, GroupTimes()))
      Add(InCompiles[Earlier.first()], Earlier.second);
    return;
  }
  if (Open.count("irparse") && Open.count("pass"))
    Add(ToolsNs, leastNs(std::exchange(Open, GroupTimes())));
  Add(Open[Group], Ns);
}

void LLVMTimers::add(const TimerTable &Table) {
  bool InclusivePasses = hasInclusivePasses(Table);
  if (InclusivePasses)
    Sources.insert(source::LLVMInclusive);
  else if (Table.Group == "analysis")
    Sources.insert(source::LLVM);

  for (const FlatRow &Row : Table.Rows) {
    if (!InclusivePasses && countsAsSelf(Table.Group, Row.Name))
      Rows.addSelf(Table.Group, Row);
    else
      Rows.addInclusive(Table.Group, Row);
  }
  addToTotal(Table.Group, coveredNs(Table, InclusivePasses));
}

void LLVMTimers::addRun(std::vector<TimerTable> Tables) {
  auto Rank = [](const TimerTable &Table) {
    return std::pair(isWholeCompile(Table.Group), Table.Group == "irparse");
  };
  llvm::sort(Tables, [&](const TimerTable &A, const TimerTable &B) {
    return Rank(A) < Rank(B);
  });
  for (const TimerTable &Table : Tables)
    add(Table);
}

uint64_t LLVMTimers::hostlessNs() const {
  return Open.count("irparse") || (!InOrder && CompilesNs) ? 0 : leastNs(Open);
}

Profile LLVMTimers::finish() && {
  if (!InOrder)
    addToTotal("clang", 0);
  uint64_t TotalNs = saturatingAdd(saturatingAdd(ToolsNs, leastNs(Open)),
                                   std::max(CompilesNs, leastNs(InCompiles)));
  Profile P = std::move(Rows).finish(source::LLVM, TotalNs, source::LLVMMemory);
  if (!Sources.empty())
    P.Origin.Sources = std::move(Sources);
  if (CompilesNs && CompilesNs == TotalNs)
    P.ElapsedNs = TotalNs;
  return P;
}
