//===- Runs.cpp - The figures of repeated runs, phase by phase ------------===//

#include "Compare/Stats/Runs.h"
#include "Compare/Stats/PhaseNames.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace phasetime;
using namespace phasetime::compare;

using NameSet = std::set<std::string>;

namespace {
struct OriginField {
  const char *Plural;
  NameSet Provenance::*Member;
};
} // namespace

static constexpr OriginField OriginFields[] = {
    {"sources", &Provenance::Sources},
    {"clocks", &Provenance::Clocks},
    {"modes", &Provenance::Modes},
    {"machines", &Provenance::CpuModels}};

static size_t columnOf(FigureMember Member) {
  size_t Column = 0;
  while (detail::FigureFields[Column].Member != Member)
    ++Column;
  return Column;
}

void Runs::add(const Profile &P) {
  for (const PhaseTotals &Phase : P.Phases) {
    auto &Columns = Phases[{Phase.Name, Phase.Group}];
    for (size_t I = 0; I != Columns.size(); ++I)
      if (Figure Value = Phase.*detail::FigureFields[I].Member) {
        Columns[I].resize(size() + 1);
        Columns[I].back() = *Value;
      }
  }
  Totals.push_back(P.TotalNs);

  std::map<std::string, double> UnitTimes;
  for (const UnitRecord &Unit : P.Units)
    UnitTimes[Unit.Name] += Unit.TotalNs;
  for (const auto &[Name, Ns] : UnitTimes)
    Units[Name].push_back(Ns);
  uint64_t NumUnits = 0;
  for (const auto &Kind : P.UnitKinds)
    NumUnits += Kind.second.Latency.Count;
  ListsAllUnits &= P.UnitKinds.empty() ? P.Units.size() < Profile::MaxSlowest
                                       : NumUnits <= P.Units.size();

  for (const OriginField &Field : OriginFields)
    (Origin.*Field.Member).merge(NameSet(P.Origin.*Field.Member));
  if (P.Origin.Sources.empty())
    Origin.Sources.insert("phasetime");
}

void Runs::takeGroupsFrom(const Runs &Other) {
  std::set<PhaseKey> Theirs = Other.phases();
  for (const PhaseKey &Key : Theirs) {
    PhaseKey Ungrouped(phaseLabel(Key, Theirs), "");
    if (contains(Key) || Other.contains(Ungrouped))
      continue;
    if (auto Phase = Phases.extract(Ungrouped)) {
      Phase.key() = Key;
      Phases.insert(std::move(Phase));
    }
  }
}

std::set<PhaseKey> Runs::phases() const {
  std::set<PhaseKey> Keys;
  for (const auto &Phase : Phases)
    Keys.insert(Phase.first);
  return Keys;
}

bool Runs::has(FigureMember Member) const {
  size_t Column = columnOf(Member);
  return llvm::any_of(
      Phases, [&](const auto &Phase) { return !Phase.second[Column].empty(); });
}

bool Runs::has(const PhaseKey &Key, FigureMember Member) const {
  return contains(Key) && !Phases.at(Key)[columnOf(Member)].empty();
}

Series Runs::series(const PhaseKey &Key, FigureMember Member) const {
  return sum({Key}, Member);
}

Series Runs::sum(const std::set<PhaseKey> &Keys, FigureMember Member) const {
  Series Sum(size());
  for (const PhaseKey &Key : Keys)
    if (auto Phase = Phases.find(Key); Phase != Phases.end()) {
      const Series &Values = Phase->second[columnOf(Member)];
      for (size_t Run = 0; Run != Values.size(); ++Run)
        Sum[Run] += Values[Run];
    }
  return Sum;
}

bool Runs::hasArtificialClock() const {
  return Origin.Clocks.count("step") || Origin.Clocks.count("manual");
}

std::set<PhaseKey> compare::allPhases(const Runs &A, const Runs &B) {
  std::set<PhaseKey> Keys = A.phases();
  Keys.merge(B.phases());
  return Keys;
}

std::vector<std::string> compare::findMismatches(const Runs &Old,
                                                 const Runs &New) {
  std::vector<std::string> Mismatches;
  for (const OriginField &Field : OriginFields) {
    const NameSet &A = Old.origin().*Field.Member;
    const NameSet &B = New.origin().*Field.Member;
    if (!A.empty() && !B.empty() && A != B)
      Mismatches.push_back(std::string("the ") + Field.Plural + " differ: '" +
                           llvm::join(A, ", ") + "' before, '" +
                           llvm::join(B, ", ") + "' after");
  }
  return Mismatches;
}
