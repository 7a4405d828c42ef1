//===- Findings.cpp - The slowest things in a profile ---------------------===//

#include "Report/Summary/Findings.h"
#include "Profile/Fields.h"
#include "Profile/Includes.h"
#include "Report/Rows.h"
#include "Report/Summary/Build.h"
#include "Report/Text.h"

using namespace phasetime;
using namespace phasetime::detail;

namespace {

class Finder {
public:
  Finder(const Profile &P, size_t MaxRows) : P(P), MaxRows(MaxRows) {}

  void phases();
  void files();
  /// Returns whether there are any. They are parts of \p WholeNs.
  bool subjects(std::string_view Kind, std::string Title, uint64_t WholeNs);
  void units();

  std::vector<FindingList> Lists;

private:
  void begin(std::string Title, uint64_t WholeNs);
  /// Adds a row to the list that was begun, or returns null if it is not worth
  /// one. Rows must be offered slowest first.
  Finding *offer(std::string_view Name, uint64_t Ns, Figure Count = {});

  const Profile &P;
  const size_t MaxRows;
  /// The list that was begun, until it has a row.
  std::optional<FindingList> Pending;
};

} // namespace

void Finder::begin(std::string Title, uint64_t WholeNs) {
  Pending = FindingList{std::move(Title), WholeNs};
}

Finding *Finder::offer(std::string_view Name, uint64_t Ns, Figure Count) {
  if (!Ns || !MaxRows)
    return nullptr;
  if (Pending) {
    Lists.push_back(std::move(*Pending));
    Pending.reset();
  }
  FindingList &List = Lists.back();
  if (List.Rows.size() == MaxRows ||
      (!List.Rows.empty() && percentOf(Ns, List.Rows.front().Ns) < 1))
    return nullptr;
  List.Rows.push_back({demangled(orUnnamed(Name)), Ns, Count});
  return &List.Rows.back();
}

void Finder::phases() {
  // Rows with only an inclusive time, such as GCC's stages, overlap the others.
  bool HasSelf = sumOf(P.Phases).SelfNs.has_value();
  begin(HasSelf ? "Slowest phases, by self time"
                : "Slowest phases, by inclusive time",
        P.TotalNs);
  PhaseLabels Labels(P);
  for (PhaseIndex I : PhaseRows(P, {}).Shown) {
    const PhaseTotals &Phase = P.Phases[I];
    const Figure &Ns = HasSelf ? Phase.SelfNs : Phase.InclusiveNs;
    if (Finding *Row = offer(Labels[I], Ns.value_or(0), Phase.Count)) {
      Row->Name = Labels[I];
      Row->Phase = &Phase;
    }
  }
}

void Finder::files() {
  begin("Slowest files", P.TotalNs);
  if (P.NumInputs > 1)
    for (const InputRecord &Input : P.SlowestInputs)
      offer(Input.SourceFile.empty() ? Input.Name : Input.SourceFile,
            Input.TotalNs);
}

bool Finder::subjects(std::string_view Kind, std::string Title,
                      uint64_t WholeNs) {
  begin(std::move(Title), WholeNs);
  for (const SubjectTotals &S : P.Subjects) {
    if (S.Kind != Kind || S.Name == OthersName)
      continue;
    uint64_t Ns = S.InclusiveNs.value_or(S.SelfNs.value_or(0));
    if (Finding *Row = offer(S.Name, Ns, S.Count)) {
      Lists.back().SubjectKind = Kind;
      if (Kind == FunctionKind)
        Row->File = S.File;
    }
  }
  return !Pending;
}

void Finder::units() {
  begin("Slowest units", P.TotalNs);
  for (const UnitRecord &U : P.Units)
    if (Finding *Row = offer(U.Name, U.TotalNs))
      Row->File = U.File;
}

static bool isHostsKind(std::string_view Kind) {
  for (const char *Known :
       {HeaderKind, IncludeKind, TemplateKind, InstantiationKind, FunctionKind,
        build::CompileStepKind, build::LinkStepKind, build::OtherStepKind,
        build::DelayKind})
    if (Kind == Known)
      return false;
  return true;
}

std::vector<FindingList> detail::findSlowest(const Profile &P, size_t MaxRows) {
  Finder Find(P, MaxRows);
  Find.phases();
  Find.files();
  Find.subjects(HeaderKind, "Slowest headers, with what they include",
                P.TotalNs);
  if (!Find.subjects(TemplateKind, "Slowest templates, all instances together",
                     P.TotalNs))
    Find.subjects(InstantiationKind, "Slowest instantiations", P.TotalNs);
  if (!Find.subjects(FunctionKind, "Slowest functions", P.TotalNs))
    Find.units();
  Find.subjects(build::DelayKind,
                "Steps that held the build up, by elapsed time",
                subjectTotals(P, build::DelayKind).SelfNs.value_or(0));

  // A host may have any number of kinds; the tables of a report list them all.
  constexpr size_t MaxLists = 7;
  for (size_t I = 0; I != P.Subjects.size(); ++I) {
    const std::string &Kind = P.Subjects[I].Kind;
    if (Find.Lists.size() < MaxLists && isHostsKind(Kind) &&
        (!I || Kind != P.Subjects[I - 1].Kind))
      Find.subjects(Kind, "Slowest by " + std::string(orUnnamed(Kind)),
                    P.TotalNs);
  }
  return std::move(Find.Lists);
}

Figures detail::subjectTotals(const Profile &P, std::string_view Kind) {
  Figures Sum;
  for (const SubjectTotals &S : P.Subjects) {
    if (S.Kind != Kind)
      continue;
    addInto(Sum.Count, S.Count);
    addInto(Sum.SelfNs, S.SelfNs);
  }
  return Sum;
}
