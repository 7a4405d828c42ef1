//===- Diff.cpp - What changed between two sets of runs -------------------===//

#include "Compare/Diff/Diff.h"
#include "Compare/Stats/Changes.h"
#include "Compare/Stats/PhaseNames.h"
#include "Profile/Merger.h"
#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace phasetime;
using namespace phasetime::compare;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

/// The risk that any phase's interval misses on a given side.
static constexpr double Risk = 0.025;
/// Phases below this share of the time are too noisy to be a control.
static constexpr double MinControlShare = 0.01;
/// Runs of one command differ by no more than these factors.
static constexpr double MaxTimeSpread = 5;
static constexpr double MaxCountSpread = 2;

static std::optional<double> medianOf(const Runs &Side, const PhaseKey &Key,
                                      FigureMember Member) {
  if (Side.contains(Key) ? !Side.has(Key, Member) : !Side.has(Member))
    return std::nullopt;
  return median(Side.values(Key, Member));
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
  auto Apply = [&](DiffRow &Row, const Change &C, double RowRisk) {
    Row.Growth = growthOf(C.Contrast.interval(RowRisk, RowRisk));
    Row.Controlled = C.Controlled;
    // Runs that round to the same figure only seem to be free of noise.
    PhaseKey Key(Row.Name, Row.Group);
    double Step = std::max(Old.roundingNs(Key), New.roundingNs(Key));
    Row.Significant = (Row.Growth->Lower > 0 || Row.Growth->Upper < 0) &&
                      (Step == 0 || sizeOfChange(Row) > Step);
  };
  Paired Totals = {Old.totals(&RunTotals::AccountedNs),
                   New.totals(&RunTotals::AccountedNs)};
  Apply(D.Total, {contrastOf(Totals)}, Risk);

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
  auto TimesOf = [&](const DiffRow *Row) {
    PhaseKey Key(Row->Name, Row->Group);
    return Paired{Old.values(Key, timeOf(Row->OldInclusive)),
                  New.values(Key, timeOf(Row->NewInclusive))};
  };
  std::map<size_t, Paired> Large;
  for (size_t I = 0; I != Rows.size(); ++I)
    if (ShareOf(Rows[I]) >= MinControlShare)
      Large[I] = TimesOf(Rows[I]);
  Control Speed(Large);
  for (size_t I = 0; I != Rows.size(); ++I)
    Apply(*Rows[I], Speed.estimate(TimesOf(Rows[I]), I),
          Risk * riskWeight(ShareOf(Rows[I]), Rows.size()));
}

static void diffPhases(Diff &D, Runs &Old, Runs &New) {
  std::map<PhaseKey, PhaseKey> Former = matchRenamedPhases(Old, New);
  D.Total.Label = "Total";
  D.Total.Old = median(Old.totals(&RunTotals::AccountedNs));
  D.Total.New = median(New.totals(&RunTotals::AccountedNs));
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
    return std::pair(sizeOfChange(B), StringRef(A.Label)) <
           std::pair(sizeOfChange(A), StringRef(B.Label));
  });
  if (std::min(Old.size(), New.size()) > 1)
    addEstimates(D, Old, New);
}

/// Returns the first \p MaxItems of \p Items by \p Weigh, of those that weigh
/// anything.
template <typename Fn>
static std::vector<DiffItem> heaviest(const std::vector<DiffItem> &Items,
                                      size_t MaxItems, Fn Weigh) {
  std::multimap<double, const DiffItem *, std::greater<>> Ranked;
  for (const DiffItem &Item : Items)
    if (double Weight = Weigh(Item); Weight > 0)
      Ranked.emplace(Weight, &Item);
  std::vector<DiffItem> First;
  for (auto I = Ranked.begin(); I != Ranked.end() && First.size() < MaxItems;
       ++I)
    First.push_back(*I->second);
  return First;
}

/// Returns the subjects whose counts changed, other than those \p Shown. One
/// run's noise in time would hide them, so they go by what that change is
/// worth.
static std::vector<DiffItem> diffCounts(const std::vector<DiffItem> &Subjects,
                                        const std::vector<DiffItem> &Shown,
                                        size_t MaxItems) {
  std::set<std::array<StringRef, 3>> Names;
  for (const DiffItem &S : Shown)
    Names.insert({S.Name, S.Group, S.File});
  return heaviest(Subjects, MaxItems, [&](const DiffItem &S) -> double {
    if (!S.OldCount || !S.NewCount || S.OldCount == S.NewCount ||
        S.isInclude() || Names.count({S.Name, S.Group, S.File}))
      return 0;
    double Ns = S.Old.value_or(0) + S.New.value_or(0);
    return std::abs(*S.NewCount - *S.OldCount) *
           std::max(Ns / (*S.OldCount + *S.NewCount), 1.0);
  });
}

/// Moves the files that only one of two builds has to a list of their own.
static void setFilesApart(Diff &D, std::vector<DiffItem> &Files) {
  auto IsUnmatched = [](const DiffItem &F) { return F.In != DiffItem::Both; };
  if (llvm::all_of(Files, IsUnmatched) || llvm::none_of(Files, IsUnmatched))
    return;
  D.UnmatchedFiles = heaviest(Files, SIZE_MAX, [&](const DiffItem &F) {
    return IsUnmatched(F) ? F.LeastChange + 1 : 0;
  });
  llvm::erase_if(Files, IsUnmatched);
}

namespace {
/// The runs of one command, or one build.
struct DiffSide {
  Runs Phases;
  Lists Others;
  /// If it is a sum that names only its slowest files, how many it has.
  uint64_t NumFilesIfCut = 0;

  void add(const Profile &P, const std::vector<InputRecord> *Files = nullptr) {
    Phases.add(P);
    Others.add(P, Files);
    if (!Files && P.NumInputs > P.SlowestInputs.size())
      NumFilesIfCut = P.NumInputs;
  }
};
} // namespace

static Diff diffSides(DiffSide &Old, DiffSide &New, size_t MaxItems) {
  Diff D;
  D.OldRuns = Old.Phases.size();
  D.NewRuns = New.Phases.size();
  D.Warnings = findMismatches(Old.Phases, New.Phases);
  for (auto [Side, Name] : {std::pair(&Old, "old"), std::pair(&New, "new")})
    if (Side->Phases.origin().Partial)
      D.Warnings.push_back(std::string("the ") + Name +
                           " report is partial, so a row that it lacks may "
                           "only have been left out");
  diffPhases(D, Old.Phases, New.Phases);

  if (Old.NumFilesIfCut != New.NumFilesIfCut)
    D.Warnings.emplace_back("the builds differ in their number of files; to "
                            "compare only those that both have, give "
                            "directories with a report for each file");
  bool KnowsAllFiles = D.OldRuns == 1 && D.NewRuns == 1 && !Old.NumFilesIfCut &&
                       !New.NumFilesIfCut;
  ListMatcher Matcher(Old.Others, New.Others);
  for (size_t I = 0; I != NumListKinds; ++I) {
    auto Kind = ListKind(I);
    std::vector<DiffItem> Items = Matcher.compare(Kind);
    if (Kind == ListKind::Files && KnowsAllFiles)
      setFilesApart(D, Items);
    // These have no unit in common, so only their factors can be compared.
    bool ByFactor = Kind == ListKind::Counters || Kind == ListKind::Process;
    D.Lists[I] = heaviest(Items, MaxItems, [&](const DiffItem &Item) {
      return ByFactor && Item.LeastChange > 0
                 ? Item.LeastChange / (*Item.Old + *Item.New)
                 : Item.LeastChange;
    });
    if (Kind == ListKind::Subjects)
      D.Counts = diffCounts(Items, D.Lists[I], MaxItems);
  }
  return D;
}

static bool spreadsOver(const PerRun &Values, double Factor) {
  auto [Least, Most] = std::minmax_element(Values.begin(), Values.end());
  return *Most > Factor * *Least;
}

static void warnIfNotRuns(Diff &D, const Runs &Side, const std::string &Name) {
  const char *Which =
      spreadsOver(Side.sum(Side.phases(), &Figures::Count), MaxCountSpread)
          ? "counts"
      : spreadsOver(Side.totals(&RunTotals::AccountedNs), MaxTimeSpread)
          ? "times"
          : nullptr;
  if (Which)
    D.Warnings.push_back(
        "the " + Name +
        " reports seem not to be runs of one command, since "
        "their " +
        Which + " are far apart; to compare two builds, give --by-file");
}

/// A sum cannot be taken apart again, but it does give each file's total.
static void leaveOutOfTotal(Diff &D) {
  if (D.UnmatchedFiles.empty())
    return;
  DiffRow Shared;
  Shared.Label = "Total of the files that both have";
  Shared.Old = D.Total.Old;
  Shared.New = D.Total.New;
  for (const DiffItem &File : D.UnmatchedFiles) {
    *Shared.Old -= *File.Old;
    *Shared.New -= *File.New;
  }
  D.Total = Shared;
  D.Warnings.emplace_back(
      "the builds differ in their files, and only the total leaves those out; "
      "to compare phases too, give directories with a report for each file");
}

Expected<Diff> compare::diffRuns(const ReportSource &Old,
                                 const ReportSource &New, size_t MaxItems) {
  DiffSide Sides[2];
  for (bool IsNew : {false, true})
    if (Error E = (IsNew ? New : Old).forEach([&](StringRef, const Profile &P) {
          Sides[IsNew].add(P);
        }))
      return E;
  Diff D = diffSides(Sides[0], Sides[1], MaxItems);
  warnIfNotRuns(D, Sides[0].Phases, "old");
  warnIfNotRuns(D, Sides[1].Phases, "new");
  leaveOutOfTotal(D);
  return D;
}

Expected<Diff> compare::diffBuilds(const ReportSource &Old,
                                   const ReportSource &New, size_t MaxItems) {
  std::vector<InputRecord> Files[2];
  Lists FileLists[2];
  // Whether a report is a sum, and one that names only its slowest files.
  bool HasSums = false, IsCut = false;
  for (bool IsNew : {false, true}) {
    (IsNew ? New : Old).forEachOutline([&](StringRef Path, const Profile &P) {
      HasSums |= P.SlowestInputs.size() > 1;
      if (P.SlowestInputs.empty())
        Files[IsNew].push_back({Path.str(), P.TotalNs, P.SourceFile});
      llvm::append_range(Files[IsNew], P.SlowestInputs);
      IsCut |= P.NumInputs > P.SlowestInputs.size();
    });
    FileLists[IsNew].add({}, &Files[IsNew]);
  }
  ListMatcher Matcher(FileLists[0], FileLists[1]);
  std::set<std::string> Shared;
  for (const DiffItem &File : Matcher.compare(ListKind::Files))
    if (File.In == DiffItem::Both)
      Shared.insert(File.Name);

  DiffSide Sides[2];
  for (bool IsNew : {false, true}) {
    phasetime::detail::Merger Sum;
    if (Error E =
            (IsNew ? New : Old).forEach([&](StringRef Path, const Profile &P) {
              InputRecord File = P.SlowestInputs.empty()
                                     ? InputRecord{Path.str(), 0, P.SourceFile}
                                     : P.SlowestInputs[0];
              if (HasSums || Shared.empty() ||
                  Shared.count(Matcher.nameOf(File, IsNew)))
                Sum.add(P);
            }))
      return E;
    Sides[IsNew].add(std::move(Sum).finish(), IsCut ? nullptr : &Files[IsNew]);
  }
  Diff D = diffSides(Sides[0], Sides[1], MaxItems);
  if (HasSums)
    leaveOutOfTotal(D);
  else if (Shared.empty())
    D.Warnings.emplace_back("the builds have no file in common, so all their "
                            "files are compared as one");
  return D;
}
