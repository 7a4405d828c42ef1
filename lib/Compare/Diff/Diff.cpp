//===- Diff.cpp - What changed between two sets of runs -------------------===//

#include "Compare/Diff/Diff.h"
#include "Compare/Diff/Renames.h"
#include "Compare/Grid.h"
#include "Compare/Stats/Changes.h"
#include "Compare/Stats/PhaseNames.h"
#include "llvm/ADT/STLExtras.h"

#include <cmath>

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

static std::optional<double> totalOf(const Runs &Side, FigureMember Member) {
  if (!Side.has(Member))
    return std::nullopt;
  return median(Side.sum(Side.phases(), Member));
}

static FigureMember timeOf(bool Inclusive) {
  return Inclusive ? &Figures::InclusiveNs : &Figures::SelfNs;
}

/// Takes self times, or else inclusive ones, or else what each side has.
static void setTimes(DiffRow &Row, const Runs &Old, const Runs &New) {
  PhaseKey Key(Row.Name, Row.Group);
  auto OldSelf = medianOf(Old, Key, &Figures::SelfNs);
  auto NewSelf = medianOf(New, Key, &Figures::SelfNs);
  Row.Old = OldSelf;
  Row.New = NewSelf;
  if (OldSelf && NewSelf)
    return;

  auto OldInclusive = medianOf(Old, Key, &Figures::InclusiveNs);
  auto NewInclusive = medianOf(New, Key, &Figures::InclusiveNs);
  Row.OldInclusive = OldInclusive && (NewInclusive || !OldSelf);
  Row.NewInclusive = NewInclusive && (OldInclusive || !NewSelf);
  if (Row.OldInclusive)
    Row.Old = OldInclusive;
  if (Row.NewInclusive)
    Row.New = NewInclusive;
}

static double sizeOfChange(const DiffItem &Row) {
  return std::abs(Row.New.value_or(0) - Row.Old.value_or(0));
}

static void addEstimates(Diff &D, const Runs &Old, const Runs &New) {
  // Runs that round to the same figure only seem to be free of noise.
  double Rounding = std::max(Old.roundingNs(), New.roundingNs());
  auto Apply = [&](DiffRow &Row, const Change &C, double RowRisk) {
    Interval Log = C.best().interval(RowRisk, RowRisk);
    Row.Growth = growthOf(Log);
    Row.Controlled = C.Controlled.has_value();
    Row.Significant = (Log.Lower > 0 || Log.Upper < 0) &&
                      (Rounding == 0 || sizeOfChange(Row) > Rounding);
  };
  Apply(D.Total,
        estimateChanges(PairedSeries{Old.totals(), New.totals()}).Phases[0],
        Risk);

  std::vector<DiffRow *> Rows;
  double Whole = 0;
  for (DiffRow &Row : D.Phases)
    if (Row.Old > 0.0 && Row.New > 0.0 &&
        Row.OldInclusive == Row.NewInclusive) {
      Rows.push_back(&Row);
      Whole += *Row.Old + *Row.New;
    }
  auto ShareOf = [&](const DiffRow *Row) {
    return (*Row->Old + *Row->New) / Whole;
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

/// Returns a value of a list, which is unknown if it may have gone unlisted.
static std::optional<double> valueOf(const NamedValues &List,
                                     const PhaseKey &Key) {
  if (auto Entry = List.Values.find(Key); Entry != List.Values.end())
    return median(Entry->second);
  return List.IsComplete ? std::optional(0.0) : std::nullopt;
}

/// Returns, for each kind, the most that an item can be without being listed.
static std::map<std::string, double> unlistedLimits(const NamedValues &List) {
  std::map<std::string, double> Limits;
  if (List.HasTheGreatest)
    for (const auto &[Key, Values] : List.Values) {
      double &Limit = Limits.try_emplace(Key.second, INFINITY).first->second;
      Limit = std::min(Limit, median(Values));
    }
  return Limits;
}

static std::string labelOf(ListKind Kind, const PhaseKey &Key,
                           const std::set<PhaseKey> &All) {
  if (Kind == ListKind::Counters)
    return phaseLabel(Key, All);
  std::string Name = phasetime::detail::demangled(Key.first);
  return Key.second.empty() ? Name : Name + " (" + Key.second + ')';
}

static std::vector<DiffItem> diffList(ListKind Kind, const NamedValues &Old,
                                      const NamedValues &New, size_t MaxItems) {
  std::set<PhaseKey> Keys;
  for (const NamedValues *Side : {&Old, &New})
    for (const auto &Entry : Side->Values)
      Keys.insert(Entry.first);

  // By the least that each can have changed.
  std::multimap<double, DiffItem, std::greater<>> Ranked;
  auto OldLimits = unlistedLimits(Old), NewLimits = unlistedLimits(New);
  for (const PhaseKey &Key : Keys) {
    DiffItem Item;
    std::tie(Item.Name, Item.Group) = Key;
    Item.Old = valueOf(Old, Key);
    Item.New = valueOf(New, Key);
    if (Item.Old && !Old.Values.count(Key))
      Item.In = DiffItem::Added;
    if (Item.New && !New.Values.count(Key))
      Item.In = DiffItem::Vanished;
    auto Excess = [&](double Value, const auto &Limits) {
      auto Limit = Limits.find(Key.second);
      return Limit == Limits.end() ? 0 : Value - Limit->second;
    };
    double Least = !Item.Old   ? Excess(*Item.New, OldLimits)
                   : !Item.New ? Excess(*Item.Old, NewLimits)
                               : sizeOfChange(Item);
    // These have no unit in common, so only their factors can be compared.
    if (Least > 0 && (Kind == ListKind::Counters || Kind == ListKind::Process))
      Least /= *Item.Old + *Item.New;
    if (Least > 0)
      Ranked.emplace(Least, std::move(Item));
  }

  std::vector<DiffItem> Items;
  for (auto I = Ranked.begin(); I != Ranked.end() && Items.size() < MaxItems;
       ++I) {
    DiffItem &Item = Items.emplace_back(std::move(I->second));
    Item.Label = labelOf(Kind, {Item.Name, Item.Group}, Keys);
  }
  return Items;
}

static void diffPhases(Diff &D, Runs &Old, Runs &New) {
  std::map<PhaseKey, PhaseKey> Former = matchRenamedPhases(Old, New);
  D.Total.Label = "Total";
  D.Total.Old = median(Old.totals());
  D.Total.New = median(New.totals());
  D.Total.OldCount = totalOf(Old, &Figures::Count);
  D.Total.NewCount = totalOf(New, &Figures::Count);
  D.Total.OldCpuNs = totalOf(Old, &Figures::SelfCpuNs);
  D.Total.NewCpuNs = totalOf(New, &Figures::SelfCpuNs);

  std::set<PhaseKey> All = allPhases(Old, New);
  for (const PhaseKey &Key : All) {
    DiffRow &Row = D.Phases.emplace_back();
    std::tie(Row.Name, Row.Group) = Key;
    Row.Label = phaseLabel(Key, All);
    if (auto Entry = Former.find(Key); Entry != Former.end())
      Row.Former = Entry->second;
    Row.In = !Old.contains(Key)   ? DiffRow::Added
             : !New.contains(Key) ? DiffRow::Vanished
                                  : DiffRow::Both;
    setTimes(Row, Old, New);
    Row.OldCount = medianOf(Old, Key, &Figures::Count);
    Row.NewCount = medianOf(New, Key, &Figures::Count);
    Row.OldCpuNs = medianOf(Old, Key, &Figures::SelfCpuNs);
    Row.NewCpuNs = medianOf(New, Key, &Figures::SelfCpuNs);
  }
  // A side that has self CPU time for only some phases has no total of it.
  if (llvm::any_of(D.Phases, [](const DiffRow &Row) {
        return Row.OldInclusive != Row.NewInclusive;
      }))
    D.Total.OldCpuNs = D.Total.NewCpuNs = std::nullopt;
  llvm::sort(D.Phases, [](const DiffRow &A, const DiffRow &B) {
    return std::pair(sizeOfChange(B), llvm::StringRef(A.Label)) <
           std::pair(sizeOfChange(A), llvm::StringRef(B.Label));
  });
  if (std::min(Old.size(), New.size()) > 1)
    addEstimates(D, Old, New);
}

static void warnOf(Diff &D, const DiffSide &Side, const std::string &Name) {
  if (std::string Why = Side.whyNotRuns(); !Why.empty())
    D.Warnings.push_back(
        "the " + Name + " reports seem not to be runs of one " +
        "command, since " + Why + "; to compare two builds, give --by-file");
  if (Side.Phases.origin().Partial)
    D.Warnings.push_back("the " + Name + " report is partial, so a row that " +
                         "it lacks may only have been left out");
}

Diff compare::diffSides(DiffSide Old, DiffSide New, size_t MaxItems) {
  finishSides(Old, New);
  Diff D;
  D.OldRuns = Old.Phases.size();
  D.NewRuns = New.Phases.size();
  D.Warnings = findMismatches(Old.Phases, New.Phases);
  warnOf(D, Old, "old");
  warnOf(D, New, "new");
  diffPhases(D, Old.Phases, New.Phases);
  for (size_t I = 0; I != NumListKinds; ++I) {
    auto Kind = ListKind(I);
    D.Lists[I] = diffList(Kind, Old.Others[Kind], New.Others[Kind], MaxItems);
  }
  return D;
}
