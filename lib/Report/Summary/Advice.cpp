//===- Advice.cpp - The finding that is worth digging into ----------------===//

#include "Profile/Fields.h"
#include "Profile/Paths.h"
#include "Profile/Shell.h"
#include "Report/Summary/Summarizer.h"

using namespace phasetime;
using namespace phasetime::detail;

/// Returns \p Option with \p Name quoted after it, or nothing if that cannot be
/// typed in \p Room columns.
static std::string typeOption(const std::string &Option,
                              const std::string &Name, size_t Room) {
  if (Name.empty() || terminalSafe(Name) != Name)
    return "";
  std::string Typed = Option + singleQuoted(Name);
  // A wildcard stands for the folders of a path.
  size_t Slash = Name.size() - baseName(Name).size() - 1;
  if (Typed.size() > Room && Slash != Name.npos &&
      Name.find("\\*") == Name.npos)
    Typed = Option + singleQuoted('*' + Name.substr(Slash));
  return Typed.size() > Room ? "" : Typed;
}

bool Summarizer::isWorthDigging(const SubjectTotals &S) const {
  if constexpr (SummarizesBuilds) {
    if (isBeyondTheUser(demangled(S.Name)))
      return false;
    if (hasParts(S))
      return true;
  }
  return std::any_of(P.Units.begin(), P.Units.end(),
                     [&](const UnitRecord &U) { return U.Name == S.Name; });
}

std::string Summarizer::optionsToDig(size_t Room) const {
  if (ListedPhases.empty())
    return "";
  const PhaseLabels Labels(P);
  // The star of a pointer must not match the function's overloads.
  auto Literal = [&](const std::string &Name) {
    return isPinned(P.Origin) || Name.find('*') == Name.npos
               ? Name
               : backslashed(Name, "*?[\\");
  };
  auto Typed = [&](const char *Option, const std::string &Name) {
    // Pinned text has never had a quotation mark there.
    return isPinned(P.Origin) && Name.find('\'') != Name.npos
               ? ""
               : typeOption(Option, Name, Room);
  };
  auto OfPhase = [&](const PhaseTotals *Phase) {
    return Typed("--phase=",
                 isPinned(P.Origin)
                     ? Phase->Name
                     : Literal(std::string(Labels[Phase - P.Phases.data()])));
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
    for (const SubjectTotals &S : subjectsOf(P, Kind)) {
      if (rankedNs(S) <= NsToBeat || ++NumTried > MaxCandidates)
        continue;
      if (isPinned(P.Origin) || isWorthDigging(S)) {
        Best = &S;
        NsToBeat = rankedNs(S);
      }
    }
  }

  // A function goes through hundreds of passes.
  constexpr const char *OfFunction = "--fold=2 --subject=";
  if (Best)
    return Typed(Best->Kind == FunctionKind ? OfFunction : "--subject=",
                 Literal(shownName(Best->Name)));
  if (isPinned(P.Origin))
    return OfPhase(Top);

  if constexpr (SummarizesBuilds)
    if (std::string_view File = slowestOwnIncluder(NsToBeat); !File.empty())
      return Typed("--subject=", std::string(File));
  for (const PhaseTotals *Phase : ListedPhases)
    if (!Phase->SlowestUnits.empty())
      return OfPhase(Phase);
  return P.Units.empty()
             ? ""
             : Typed(OfFunction, Literal(demangled(P.Units[0].Name)));
}
