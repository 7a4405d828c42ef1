//===- Runs.cpp - The figures of repeated runs, phase by phase ------------===//

#include "Compare/Stats/Runs.h"
#include "Report/MakeError.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include "Profile/FieldLists.h"
#include "Profile/Sources.h"
#include "Report/NamePattern.h"
#include "Report/Rows.h"
#include <numeric>

using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::detail;

std::string compare::phaseLabel(const PhaseKey &Key,
                                const std::set<PhaseKey> &All) {
  bool HasNamesake = false;
  for (auto I = All.lower_bound({Key.first, ""});
       !HasNamesake && I != All.end() && I->first == Key.first; ++I)
    HasNamesake = *I != Key;
  return labelOf(Key.first, Key.second, HasNamesake);
}

llvm::Error compare::unknownName(llvm::StringRef Noun, llvm::StringRef Name,
                                 const KnownNames &All) {
  return makeError(
      "no " + Noun + " is named '" + Name + "'" +
      didYouMean(nearestName(Name, All.Forms, /*MustBeClose=*/false)));
}

llvm::Error compare::unknownName(llvm::StringRef Noun, llvm::StringRef Label,
                                 const std::set<PhaseKey> &All) {
  KnownNames Labels;
  for (const auto &[Name, Group] : All)
    Labels.addLabel(Name, Group);
  return unknownName(Noun, Label, Labels);
}

static FigureMember memberIn(size_t Column) {
  if (Column == std::size(FigureFields))
    return &PhaseTotals::InclusiveCpuNs;
  return FigureFields[Column].Member;
}

static size_t columnOf(FigureMember Member) {
  size_t Column = 0;
  while (memberIn(Column) != Member)
    ++Column;
  return Column;
}

void Runs::add(const Profile &P) {
  bool IsRounded = !P.Origin.Sources.empty();
  std::array<bool, NumColumns> Seen = {};
  for (const PhaseTotals &Phase : P.Phases) {
    if (isDeeper(Phase))
      continue;
    auto &Columns = Phases[{Phase.Name, Phase.Group}];
    for (size_t I = 0; I != NumColumns; ++I)
      if (FigureMember Member = memberIn(I);
          Figure Value = Member == &Figures::SelfCpuNs ? cpuOrWallNs(Phase)
                                                       : Phase.*Member) {
        Columns[I].resize(size() + 1);
        Columns[I].back() = *Value;
        Seen[I] = true;
      }
    if (IsRounded) {
      uint64_t &Step = RoundingNsByGroup[Phase.Group];
      // A few times can have a greater divisor by chance.
      for (Figure Ns : {Phase.SelfNs, Phase.InclusiveNs})
        Step = std::gcd(Step, std::gcd(Ns.value_or(0), source::CoarsestStepNs));
    }
  }
  for (size_t I = 0; I != NumColumns; ++I)
    RunsWith[I] += Seen[I];
  RunTotals &Run = Totals.emplace_back();
  Run.ElapsedNs = P.ElapsedNs.value_or(0);
  Run.CpuNs = P.ProcessCpuNs.value_or(0);
  Run.PeakBytes = P.PeakMemoryBytes.value_or(0);
  Run.PreemptedNs = P.PreemptedNs.value_or(0);
  Run.AccountedNs = P.TotalNs;
  Run.AccountedCpuNs = cpuOrWallNs(P);

  field::combine(Origin, P.Origin);
  Origin.Sources.merge(sourcesOf(P.Origin));
}

void Runs::rename(const PhaseKey &From, const PhaseKey &To) {
  auto Phase = Phases.extract(From);
  Phase.key() = To;
  Phases.insert(std::move(Phase));
  if (uint64_t Step = roundingNs(From))
    RoundingNsByGroup.emplace(To.second, Step);
}

std::set<PhaseKey> Runs::phases() const {
  std::set<PhaseKey> Keys;
  for (const auto &Phase : Phases)
    Keys.insert(Phase.first);
  return Keys;
}

bool Runs::has(FigureMember Member) const {
  return RunsWith[columnOf(Member)] != 0;
}

bool Runs::alwaysHas(FigureMember Member) const {
  return RunsWith[columnOf(Member)] == size();
}

bool Runs::has(const PhaseKey &Key, FigureMember Member) const {
  return contains(Key) && !Phases.at(Key)[columnOf(Member)].empty();
}

PerRun Runs::sum(const std::set<PhaseKey> &Keys, FigureMember Member) const {
  PerRun Sum(size());
  for (const PhaseKey &Key : Keys)
    if (auto Phase = Phases.find(Key); Phase != Phases.end()) {
      const PerRun &Values = Phase->second[columnOf(Member)];
      for (size_t Run = 0; Run != Values.size(); ++Run)
        Sum[Run] += Values[Run];
    }
  return Sum;
}

PerRun Runs::time(const PhaseKey &Key, bool IsInclusive) const {
  return sum({Key}, timeFigure(IsInclusive));
}

PerRun Runs::cpuTime(const PhaseKey &Key, bool IsInclusive) const {
  return sum({Key}, cpuFigure(Key, IsInclusive));
}

bool Runs::knowsCpuTime(const PhaseKey &Key, bool IsInclusive) const {
  return knows(Key, cpuFigure(Key, IsInclusive));
}

PerRun Runs::totals(double RunTotals::*Member) const {
  PerRun Values;
  for (const RunTotals &Run : Totals)
    Values.push_back(Run.*Member);
  return Values;
}

bool Runs::isTimedFromOutside() const {
  return !isReproducible(Origin) &&
         llvm::all_of(Totals, [](const RunTotals &Run) {
           return Run.ElapsedNs > 0 && Run.CpuNs > 0;
         });
}

uint64_t Runs::roundingNs(const PhaseKey &Key) const {
  auto Step = RoundingNsByGroup.find(Key.second);
  return Step == RoundingNsByGroup.end()
             ? 0
             : std::max(Step->second, Origin.ResolutionNs.value_or(0));
}

std::set<PhaseKey> compare::allPhases(const Runs &A, const Runs &B) {
  std::set<PhaseKey> Keys = A.phases();
  Keys.merge(B.phases());
  return Keys;
}

std::vector<std::string> compare::findMismatches(const Runs &Old,
                                                 const Runs &New) {
  std::vector<std::string> Mismatches;
  for (auto [Plural, Member] :
       {std::pair("sources", &Provenance::Sources),
        std::pair("clocks", &Provenance::Clocks),
        std::pair("modes", &Provenance::Modes),
        std::pair("machines", &Provenance::CpuModels)}) {
    const auto &A = Old.origin().*Member, &B = New.origin().*Member;
    if (!A.empty() && !B.empty() && A != B)
      Mismatches.push_back(std::string("the ") + Plural + " differ: '" +
                           llvm::join(A, ", ") + "' before, '" +
                           llvm::join(B, ", ") + "' after");
  }
  return Mismatches;
}

llvm::Error compare::requireWhole(const Profile &P, const llvm::Twine &What) {
  if (P.Origin.Partial)
    return makeError(What + " is partial: some of its rows are "
                            "missing, so it cannot be judged");
  return llvm::Error::success();
}

uint64_t compare::roundingNs(const PhaseKey &Key, const Runs &A,
                             const Runs &B) {
  return std::max(A.roundingNs(Key), B.roundingNs(Key));
}

bool compare::onlyHolds(const PhaseKey &Key, const Runs &A, const Runs &B) {
  return A.has(&Figures::SelfNs) && B.has(&Figures::SelfNs) &&
         !A.has(Key, &Figures::SelfNs) && !B.has(Key, &Figures::SelfNs);
}

bool compare::goesByInclusive(const PhaseKey &Key, const Runs &Side,
                              const Runs &Other) {
  if (!Side.knows(Key, &Figures::InclusiveNs))
    return false;
  return !Side.knows(Key, &Figures::SelfNs) ||
         (!Other.knows(Key, &Figures::SelfNs) &&
          Other.knows(Key, &Figures::InclusiveNs));
}
