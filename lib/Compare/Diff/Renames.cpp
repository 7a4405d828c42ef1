//===- Renames.cpp - Phases that differ only in name ----------------------===//

#include "Compare/Diff/Diff.h"
#include "Compare/Stats/PhaseNames.h"

using namespace phasetime;
using namespace phasetime::compare;
using llvm::StringRef;

/// Some formats lose the groups. This gives a phase of \p Side that has none
/// the key of the phase of \p Other that it labels.
static void restoreGroups(Runs &Side, const Runs &Other) {
  std::set<PhaseKey> Theirs = Other.phases();
  for (const PhaseKey &Key : Theirs) {
    PhaseKey Ungrouped(phaseLabel(Key, Theirs), "");
    if (!Side.contains(Key) && !Other.contains(Ungrouped) &&
        Side.contains(Ungrouped))
      Side.rename(Ungrouped, Key);
  }
}

/// Returns a key without what varies between releases of LLVM, and between the
/// compilers that built it: capitals, blanks, namespaces, the ending "Pass",
/// a default template argument, and whether an analysis is listed among the
/// passes.
static PhaseKey essenceOf(const PhaseKey &Key) {
  StringRef Name = Key.first, Group = Key.second;
  if (Group == "pass" || Group == "analysis") {
    Group = "pass";
    Name.consume_back("Pass");
  }
  std::string Essence;
  while (!Name.empty())
    if (!Name.consume_front("llvm::") &&
        !Name.consume_front("(anonymous namespace)::") &&
        !Name.consume_front("{anonymous}::") && !Name.consume_front(" ")) {
      Essence += Name.front();
      Name = Name.drop_front();
    }
  auto [Before, After] = StringRef(Essence).split(",AnalysisManager<");
  return {Before.lower() + After.split('>').second.lower(), Group.str()};
}

std::map<PhaseKey, PhaseKey> compare::matchRenamedPhases(Runs &Old, Runs &New) {
  restoreGroups(Old, New);
  restoreGroups(New, Old);

  struct Candidates {
    std::vector<PhaseKey> Old, New;
  };
  std::map<PhaseKey, Candidates> ByEssence;
  for (const PhaseKey &Key : allPhases(Old, New))
    if (!New.contains(Key))
      ByEssence[essenceOf(Key)].Old.push_back(Key);
    else if (!Old.contains(Key))
      ByEssence[essenceOf(Key)].New.push_back(Key);

  std::map<PhaseKey, PhaseKey> Former;
  for (const auto &[Essence, Keys] : ByEssence)
    if (Keys.Old.size() == 1 && Keys.New.size() == 1) {
      Old.rename(Keys.Old[0], Keys.New[0]);
      Former[Keys.New[0]] = Keys.Old[0];
    }
  return Former;
}
