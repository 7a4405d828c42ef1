//===- Advice.cpp - The finding that is worth digging into ----------------===//

#include "Profile/Fields.h"
#include "Profile/Includes.h"
#include "Profile/TemplateName.h"
#include "Report/Summary/Summarizer.h"

using namespace phasetime;
using namespace phasetime::detail;

/// Returns whether \p Name is that of a header, a template or a function that
/// comes with the compiler or the system, or that the build system generates.
static bool isBeyondTheUser(std::string_view Name) {
  for (const char *Place :
       {"/usr/include/", "/usr/local/include/", "/include/c++/", "/lib/clang/",
        "/lib/gcc/", ".sdk/", "Program Files", "cmake_pch."})
    if (Name.find(Place) != Name.npos)
      return true;
  // A function template's name follows its return type.
  Name = Name.substr(0, Name.find_first_of("<("));
  Name.remove_prefix(Name.rfind(' ') + 1);
  return Name.rfind("std::", 0) == 0 || Name.rfind("__gnu_cxx::", 0) == 0;
}

/// Returns whether `show --subject` would add anything to the row of \p S.
static bool hasMoreToTell(const Profile &P, const SubjectTotals &S) {
  auto IsAPart = [&](const SubjectTotals &Other) {
    if (std::optional<Include> Step = asInclude(Other))
      return Step->From == S.Name || Step->To == S.Name;
    return Other.Kind == InstantiationKind && S.Kind == TemplateKind &&
           dropTemplateArguments(Other.Name) == S.Name;
  };
  auto IsItsUnit = [&](const UnitRecord &U) { return U.Name == S.Name; };
  return std::any_of(P.Units.begin(), P.Units.end(), IsItsUnit) ||
         std::any_of(P.Subjects.begin(), P.Subjects.end(), IsAPart);
}

/// Returns \p Option with \p Name quoted after it, or nothing if that cannot be
/// typed in \p Room columns.
static std::string typeOption(std::string Option, const std::string &Name,
                              size_t Room) {
  if (Name.empty() || Name.find('\'') != Name.npos ||
      terminalSafe(Name) != Name)
    return "";
  Option += '\'';
  if (Option.size() + Name.size() < Room)
    return Option + Name + '\'';
  // A wildcard stands for the folders of a path.
  size_t Slash = Name.rfind('/');
  if (Slash != Name.npos && Option.size() + 1 + Name.size() - Slash < Room)
    return Option + '*' + Name.substr(Slash) + '\'';
  return "";
}

std::string Summarizer::optionsToDig(size_t Room) const {
  if (ListedPhases.empty())
    return "";
  auto OfPhase = [&](const PhaseTotals *Phase) {
    return typeOption("--phase=", Phase->Name, Room);
  };
  const PhaseTotals *Top = ListedPhases.front();
  if (!Top->SlowestUnits.empty())
    return OfPhase(Top);

  // A phase such as parsing has no units, but a header or a template may
  // explain a good part of it. Pinned text names the slowest, whatever it is.
  constexpr size_t MaxCandidates = 100;
  const SubjectTotals *Best = nullptr;
  uint64_t NsToBeat = sortValue(*Top, SortKey::Self).value_or(0) / 10;
  for (std::string_view Kind : ListedKinds) {
    size_t NumTried = 0;
    for (const SubjectTotals &S : P.Subjects) {
      if (S.Kind != Kind || S.Name == OthersName || rankedNs(S) <= NsToBeat ||
          ++NumTried > MaxCandidates)
        continue;
      if (isPinned(P) ||
          (!isBeyondTheUser(demangled(S.Name)) && hasMoreToTell(P, S))) {
        Best = &S;
        NsToBeat = rankedNs(S);
      }
    }
  }
  // A function goes through hundreds of passes.
  constexpr const char *OfFunction = "--fold=2 --subject=";
  if (Best)
    return typeOption(Best->Kind == FunctionKind ? OfFunction : "--subject=",
                      demangled(orUnnamed(Best->Name)), Room);
  if (isPinned(P))
    return OfPhase(Top);

  // Where only the system's headers are slow, their includer can do without.
  for (const SubjectTotals &S : P.Subjects)
    if (std::optional<Include> Step = asInclude(S);
        Step && rankedNs(S) > NsToBeat && !isBeyondTheUser(Step->From))
      return typeOption("--subject=", std::string(Step->From), Room);
  for (const PhaseTotals *Phase : ListedPhases)
    if (!Phase->SlowestUnits.empty())
      return OfPhase(Phase);
  return P.Units.empty()
             ? ""
             : typeOption(OfFunction, demangled(P.Units[0].Name), Room);
}
