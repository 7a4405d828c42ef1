//===- Diff.cpp - What changed between two sets of runs -------------------===//

#include "Compare/Diff/Diff.h"
#include "Compare/Grid.h"
#include "Compare/Stats/Changes.h"
#include "Compare/Stats/PhaseNames.h"
#include "llvm/ADT/STLExtras.h"

#include <cmath>
#include <numeric>

using namespace phasetime;
using namespace phasetime::compare;

/// The risk that any phase's interval misses on a given side.
static constexpr double Risk = 0.025;
/// Phases below this share of the time are too noisy to be a control.
static constexpr double MinControlShare = 0.01;

static std::optional<double> medianOf(const Runs &Side, const PhaseKey &Key,
                                      FigureMember Member) {
  if (Side.contains(Key) ? !Side.has(Key, Member) : !Side.has(Member))
    return std::nullopt;
  return median(Side.series(Key, Member));
}

static std::optional<double> totalCount(const Runs &Side) {
  if (!Side.has(&Figures::Count))
    return std::nullopt;
  return median(Side.sum(Side.phases(), &Figures::Count));
}

/// Returns the step to which another tool has rounded its times, or else 0.
static double roundingOf(const Runs &Side) {
  if (Side.origin().Sources.count("phasetime"))
    return 0;
  uint64_t Step = 0;
  for (const PhaseKey &Key : Side.phases())
    for (FigureMember Time : {&Figures::SelfNs, &Figures::InclusiveNs})
      for (double Ns : Side.series(Key, Time))
        Step = std::gcd(Step, roundToInteger(Ns));
  return Step;
}

static FigureMember timeOf(bool Inclusive) {
  return Inclusive ? &Figures::InclusiveNs : &Figures::SelfNs;
}

/// Takes self times, or else inclusive ones, or else what each side has.
static void setTimes(DiffRow &Row, const Runs &Old, const Runs &New) {
  PhaseKey Key(Row.Name, Row.Group);
  auto OldSelf = medianOf(Old, Key, &Figures::SelfNs);
  auto NewSelf = medianOf(New, Key, &Figures::SelfNs);
  Row.OldNs = OldSelf;
  Row.NewNs = NewSelf;
  if (OldSelf && NewSelf)
    return;

  auto OldInclusive = medianOf(Old, Key, &Figures::InclusiveNs);
  auto NewInclusive = medianOf(New, Key, &Figures::InclusiveNs);
  Row.OldInclusive = OldInclusive && (NewInclusive || !OldSelf);
  Row.NewInclusive = NewInclusive && (OldInclusive || !NewSelf);
  if (Row.OldInclusive)
    Row.OldNs = OldInclusive;
  if (Row.NewInclusive)
    Row.NewNs = NewInclusive;
}

static double timeChange(const DiffRow &Row) {
  return std::abs(Row.NewNs.value_or(0) - Row.OldNs.value_or(0));
}

static void addEstimates(Diff &D, const Runs &Old, const Runs &New) {
  // Runs that round to the same figure only seem to be free of noise.
  double Rounding = std::max(roundingOf(Old), roundingOf(New));
  auto Apply = [&](DiffRow &Row, const Change &C, double RowRisk) {
    Interval Log = C.best().interval(RowRisk, RowRisk);
    Row.Growth = growthOf(Log);
    Row.Controlled = C.Controlled.has_value();
    Row.Significant = (Log.Lower > 0 || Log.Upper < 0) &&
                      (Rounding == 0 || timeChange(Row) > Rounding);
  };
  Apply(D.Total,
        estimateChanges(PairedSeries{Old.totals(), New.totals()}).Phases[0],
        Risk);

  std::vector<DiffRow *> Rows;
  double Whole = 0;
  for (DiffRow &Row : D.Phases)
    if (Row.OldNs > 0.0 && Row.NewNs > 0.0 &&
        Row.OldInclusive == Row.NewInclusive) {
      Rows.push_back(&Row);
      Whole += *Row.OldNs + *Row.NewNs;
    }
  auto ShareOf = [&](const DiffRow *Row) {
    return (*Row->OldNs + *Row->NewNs) / Whole;
  };
  std::vector<PairedSeries> Phases;
  for (const DiffRow *Row : Rows)
    Phases.push_back(
        {Old.series({Row->Name, Row->Group}, timeOf(Row->OldInclusive)),
         New.series({Row->Name, Row->Group}, timeOf(Row->NewInclusive)),
         ShareOf(Row) >= MinControlShare});
  Changes Found = estimateChanges(Phases);
  for (size_t I = 0; I != Rows.size(); ++I)
    Apply(*Rows[I], Found.Phases[I],
          Risk * riskWeight(ShareOf(Rows[I]), Rows.size()));
}

/// Returns the time of a unit, which is unknown if it may have gone unlisted.
static std::optional<double> unitTime(const Runs &Side,
                                      const std::string &Name) {
  if (auto Unit = Side.units().find(Name); Unit != Side.units().end())
    return median(Unit->second);
  return Side.listsAllUnits() ? std::optional(0.0) : std::nullopt;
}

/// Returns the most that a unit can have taken without being listed.
static double unlistedLimit(const Runs &Side) {
  double Least = INFINITY;
  for (const auto &Unit : Side.units())
    Least = std::min(Least, median(Unit.second));
  return Least;
}

static std::vector<DiffRow> diffUnits(const Runs &Old, const Runs &New,
                                      size_t MaxUnits) {
  std::set<std::string> Names;
  for (const Runs *Side : {&Old, &New})
    for (const auto &Unit : Side->units())
      Names.insert(Unit.first);

  // By the least that each can have changed.
  std::multimap<double, DiffRow, std::greater<>> Ranked;
  double OldLimit = unlistedLimit(Old), NewLimit = unlistedLimit(New);
  for (const std::string &Name : Names) {
    DiffRow Row;
    Row.Name = Name;
    Row.OldNs = unitTime(Old, Name);
    Row.NewNs = unitTime(New, Name);
    if (Row.OldNs && !Old.units().count(Name))
      Row.In = DiffRow::Added;
    if (Row.NewNs && !New.units().count(Name))
      Row.In = DiffRow::Vanished;
    double Least = !Row.OldNs   ? *Row.NewNs - OldLimit
                   : !Row.NewNs ? *Row.OldNs - NewLimit
                                : timeChange(Row);
    if (Least > 0)
      Ranked.emplace(Least, std::move(Row));
  }

  std::vector<DiffRow> Rows;
  for (auto I = Ranked.begin(); I != Ranked.end() && Rows.size() < MaxUnits;
       ++I) {
    Rows.push_back(I->second);
    Rows.back().Label = detail::demangled(I->second.Name);
  }
  return Rows;
}

Diff compare::diffRuns(const Runs &Old, const Runs &New, size_t MaxUnits) {
  Diff D;
  D.OldRuns = Old.size();
  D.NewRuns = New.size();
  D.Warnings = findMismatches(Old, New);

  D.Total.Label = "Total";
  D.Total.OldNs = median(Old.totals());
  D.Total.NewNs = median(New.totals());
  D.Total.OldCount = totalCount(Old);
  D.Total.NewCount = totalCount(New);

  std::set<PhaseKey> All = allPhases(Old, New);
  for (const PhaseKey &Key : All) {
    DiffRow &Row = D.Phases.emplace_back();
    std::tie(Row.Name, Row.Group) = Key;
    Row.Label = phaseLabel(Key, All);
    Row.In = !Old.contains(Key)   ? DiffRow::Added
             : !New.contains(Key) ? DiffRow::Vanished
                                  : DiffRow::Both;
    setTimes(Row, Old, New);
    Row.OldCount = medianOf(Old, Key, &Figures::Count);
    Row.NewCount = medianOf(New, Key, &Figures::Count);
  }
  llvm::sort(D.Phases, [](const DiffRow &A, const DiffRow &B) {
    return std::pair(timeChange(B), A.Label) <
           std::pair(timeChange(A), B.Label);
  });

  if (std::min(D.OldRuns, D.NewRuns) > 1)
    addEstimates(D, Old, New);
  D.Units = diffUnits(Old, New, MaxUnits);
  return D;
}
