//===- Diff.cpp - What changed between two sets of runs -------------------===//

#include "Compare/Diff/Diff.h"
#include "Compare/Stats/Changes.h"
#include "Profile/Merger.h"
#include "Report/Rows.h"
#include "llvm/ADT/STLExtras.h"

using namespace phasetime;
using namespace phasetime::compare;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

/// The risk that any phase's interval misses on a given side.
static constexpr double Risk = 0.025;
/// Runs of one command differ by no more than these factors.
static constexpr double MaxTimeSpread = 5;
static constexpr double MaxCountSpread = 2;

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
  if (Group == phasetime::detail::PassGroup ||
      Group == phasetime::detail::AnalysisGroup) {
    Group = phasetime::detail::PassGroup;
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

/// Gives one key to each pair of phases, one only in \p Old and one only in
/// \p New, that can only be the same phase. Returns the former keys of those
/// whose name or group really changed, by their new keys.
static std::map<PhaseKey, PhaseKey> matchRenamedPhases(Runs &Old, Runs &New) {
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

static std::optional<double> medianOf(const Runs &Side, const PhaseKey &Key,
                                      FigureMember Member) {
  if (!Side.knows(Key, Member))
    return std::nullopt;
  return median(Side.sum({Key}, Member));
}

/// Takes self times, or else inclusive ones, or else what each side has.
static Amounts phaseAmounts(const PhaseKey &Key, const Runs &Side,
                            const Runs &Other) {
  Amounts A;
  A.IsInclusive = goesByInclusive(Key, Side, Other);
  A.Value = medianOf(Side, Key, timeFigure(A.IsInclusive));
  A.Count = medianOf(Side, Key, &Figures::Count);
  A.CountIsLowerBound = A.Count && Side.origin().CountsAreLowerBounds;
  if (Side.knowsCpuTime(Key, A.IsInclusive))
    A.CpuNs = median(Side.cpuTime(Key, A.IsInclusive));
  return A;
}

static Amounts totalAmounts(const Runs &Side) {
  Amounts A;
  A.Value = median(Side.totals(&RunTotals::AccountedNs));
  if (Side.has(&Figures::Count))
    A.Count = median(Side.sum(Side.phases(), &Figures::Count));
  A.CountIsLowerBound = A.Count && Side.origin().CountsAreLowerBounds;
  if (Side.has(&Figures::SelfCpuNs))
    A.CpuNs = median(Side.totals(&RunTotals::AccountedCpuNs));
  return A;
}

static void addEstimates(Diff &D, const Runs &Old, const Runs &New) {
  auto StepOf = [&](const DiffItem &Row) {
    return roundingNs({Row.Name, Row.Group}, Old, New);
  };
  auto Apply = [&](DiffItem &Row, uint64_t Step, const Change &C,
                   double RowRisk) {
    Row.Growth = growthOf(C.Contrast.interval(RowRisk, RowRisk));
    Row.Controlled = C.Controlled;
    // Runs that round to the same figure only seem to be free of noise.
    Row.Significant = (Row.Growth->Lower > 0 || Row.Growth->Upper < 0) &&
                      (Step == 0 || Row.sizeOfChange() > Step);
  };
  Paired Totals = {Old.totals(&RunTotals::AccountedNs),
                   New.totals(&RunTotals::AccountedNs)};
  uint64_t TotalStep = 0;
  for (const DiffItem &Row : D.Phases)
    TotalStep = std::max(TotalStep, StepOf(Row));
  Apply(D.Total, TotalStep, {contrastOf(Totals)}, Risk);

  auto OnlyHolds = [&](const DiffItem &Row) {
    return onlyHolds({Row.Name, Row.Group}, Old, New);
  };
  // The control goes by shares of the phases' time. The risk is shared among
  // the rows that are estimated, even if they overlap.
  struct Sum {
    void add(const DiffItem &Row) {
      Old += Row.Old.Value.value_or(0);
      New += Row.New.Value.value_or(0);
    }
    Shares sharesOf(const DiffItem &Row) const {
      return {*Row.Old.Value / Old, *Row.New.Value / New};
    }
    double Old = 0, New = 0;
  } OfPhases, OfRows;
  std::vector<DiffItem *> Rows;
  for (DiffItem &Row : D.Phases) {
    if (!OnlyHolds(Row))
      OfPhases.add(Row);
    if (Row.Old.Value > 0.0 && Row.New.Value > 0.0 &&
        Row.Old.IsInclusive == Row.New.IsInclusive) {
      Rows.push_back(&Row);
      OfRows.add(Row);
    }
  }
  auto TimesOf = [&](size_t I) {
    FigureMember Time = timeFigure(Rows[I]->Old.IsInclusive);
    const PhaseKey Key(Rows[I]->Name, Rows[I]->Group);
    return Paired{Old.sum({Key}, Time), New.sum({Key}, Time)};
  };
  std::map<size_t, Paired> Large;
  for (size_t I = 0; I != Rows.size(); ++I)
    if (!OnlyHolds(*Rows[I]) &&
        OfPhases.sharesOf(*Rows[I]).reach(UsualMinShare) &&
        !isCoarse(*Rows[I]->Old.Value, StepOf(*Rows[I])))
      Large[I] = TimesOf(I);
  Control Speed(Large);
  for (size_t I = 0; I != Rows.size(); ++I)
    Apply(*Rows[I], StepOf(*Rows[I]), Speed.estimate(TimesOf(I), I),
          Risk * riskWeight(OfRows.sharesOf(*Rows[I]).mean(), Rows.size()));
}

static void diffPhases(Diff &D, Runs &Old, Runs &New) {
  std::map<PhaseKey, PhaseKey> Former = matchRenamedPhases(Old, New);
  D.ResolutionNs =
      std::max(Old.origin().ResolutionNs, New.origin().ResolutionNs)
          .value_or(0);
  D.Total.Label = "Total";
  D.Total.Old = totalAmounts(Old);
  D.Total.New = totalAmounts(New);
  std::set<PhaseKey> All = allPhases(Old, New);
  for (const PhaseKey &Key : All) {
    DiffItem &Row = D.Phases.emplace_back();
    std::tie(Row.Name, Row.Group) = Key;
    Row.Label = phaseLabel(Key, All);
    if (auto Entry = Former.find(Key); Entry != Former.end())
      Row.Former = Entry->second;
    Row.In = !Old.contains(Key)   ? DiffItem::Added
             : !New.contains(Key) ? DiffItem::Vanished
                                  : DiffItem::Both;
    Row.Old = phaseAmounts(Key, Old, New);
    Row.New = phaseAmounts(Key, New, Old);
    // The rows' CPU times cannot then be compared, so no column shows them.
    if (Row.Old.IsInclusive != Row.New.IsInclusive)
      D.Total.Old.CpuNs = D.Total.New.CpuNs = std::nullopt;
  }
  llvm::sort(D.Phases, [](const DiffItem &A, const DiffItem &B) {
    return std::pair(B.sizeOfChange(), StringRef(A.Label)) <
           std::pair(A.sizeOfChange(), StringRef(B.Label));
  });
  if (std::min(Old.size(), New.size()) > 1)
    addEstimates(D, Old, New);
}

/// Returns the first \p MaxItems of \p Items by \p Weigh, of those that weigh
/// anything.
template <typename Fn>
static std::vector<DiffItem> heaviest(const std::vector<DiffItem> &Items,
                                      size_t MaxItems, Fn Weigh) {
  std::vector<std::pair<double, const DiffItem *>> Ranked;
  for (const DiffItem &Item : Items)
    if (double Weight = Weigh(Item); Weight > 0)
      Ranked.emplace_back(-Weight, &Item);
  llvm::sort(Ranked);
  std::vector<DiffItem> First;
  for (auto [Weight, Item] : phasetime::detail::firstFew(Ranked, MaxItems))
    First.push_back(*Item);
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
    if (!S.Old.Count || !S.New.Count || S.Old.Count == S.New.Count ||
        S.isInclude() || Names.count({S.Name, S.Group, S.File}))
      return 0;
    double Ns = S.Old.Value.value_or(0) + S.New.Value.value_or(0);
    return std::abs(*S.New.Count - *S.Old.Count) *
           std::max(Ns / (*S.Old.Count + *S.New.Count), 1.0);
  });
}

static void labelCounters(std::vector<DiffItem> &Counters) {
  std::set<PhaseKey> Keys;
  for (const DiffItem &C : Counters)
    Keys.insert({C.Name, C.Group});
  for (DiffItem &C : Counters)
    C.Label = phaseLabel({C.Name, C.Group}, Keys);
}

/// Moves the files that only one of two builds has to a list of their own.
static void setFilesApart(Diff &D, std::vector<DiffItem> &Files) {
  auto IsUnmatched = [](const DiffItem &F) {
    return F.In != DiffItem::Both || !F.Old.Value || !F.New.Value;
  };
  if (llvm::all_of(Files, IsUnmatched) || llvm::none_of(Files, IsUnmatched))
    return;
  D.UnmatchedFiles = heaviest(Files, SIZE_MAX, [&](const DiffItem &F) {
    return IsUnmatched(F) ? F.sizeOfChange() + 1 : 0;
  });
  llvm::erase_if(Files, IsUnmatched);
}

namespace {
/// What the times of files go by.
enum class FileClock { Wall, Cpu, Mixed };

/// The runs of one command, or one build.
struct DiffSide {
  Runs Phases;
  Lists Others;
  /// If it is a sum that names only its slowest files, how many it has.
  uint64_t NumFilesIfCut = 0;

  void add(const Profile &P, const std::vector<InputRecord> *Files = nullptr) {
    Phases.add(P);
    Others.add(P, Files);
    if (!Files && phasetime::detail::cutsInputs(P))
      NumFilesIfCut = P.NumInputs;
  }
};
} // namespace

/// Files go by CPU time if all reports have it, and otherwise by wall time. A
/// sum that has CPU time has lost its files' wall times, so the clocks may mix.
static FileClock chooseClock(llvm::ArrayRef<ReportStream> Inputs) {
  bool LacksCpu = false, LacksWall = false;
  for (const ReportStream &Side : Inputs)
    for (const ReportOutline &Report : Side.Outlines) {
      LacksCpu |= !Report.CpuNs;
      LacksWall |= Report.CpuNs && !Report.Inputs.empty();
    }
  if (!LacksCpu)
    return FileClock::Cpu;
  return LacksWall ? FileClock::Mixed : FileClock::Wall;
}

static Diff diffSides(DiffSide &Old, DiffSide &New, FileClock Clock,
                      size_t MaxItems) {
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
  Matcher.followPhases(D.Phases);
  for (size_t I = 0; I != NumListKinds; ++I) {
    auto Kind = ListKind(I);
    std::vector<DiffItem> Items = Matcher.compare(Kind);
    if (Kind == ListKind::Files && Clock == FileClock::Mixed &&
        llvm::any_of(Items, [](const DiffItem &File) {
          return File.In == DiffItem::Both && File.Old.Value && File.New.Value;
        })) {
      D.Warnings.emplace_back(
          "the files are not compared, since a sum has only their CPU times "
          "and another report has none; give directories with a report for "
          "each file");
      continue;
    }
    if (Kind == ListKind::Counters)
      labelCounters(Items);
    if (Kind == ListKind::Files && KnowsAllFiles)
      setFilesApart(D, Items);
    // These have no unit in common, so only their factors can be compared.
    bool ByFactor = Kind == ListKind::Counters || Kind == ListKind::Process;
    D.Lists[I] = heaviest(Items, MaxItems, [&](const DiffItem &Item) {
      return ByFactor && Item.LeastChange > 0
                 ? Item.LeastChange / (*Item.Old.Value + *Item.New.Value)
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
static void leaveOutOfTotal(Diff &D, llvm::ArrayRef<DiffSide> Sides,
                            FileClock Clock) {
  if (D.UnmatchedFiles.empty())
    return;
  DiffItem Shared;
  Shared.Label = "Total of the files that both have";
  bool ByCpu = Clock == FileClock::Cpu;
  if (ByCpu)
    Shared.Label += ", by CPU time";
  for (bool IsNew : {false, true}) {
    double &Ns = Shared.side(IsNew).Value.emplace(
        Sides[IsNew]
            .Phases
            .totals(ByCpu ? &RunTotals::AccountedCpuNs
                          : &RunTotals::AccountedNs)
            .back());
    for (DiffItem &File : D.UnmatchedFiles)
      Ns -= File.side(IsNew).Value.value_or(0);
  }
  D.Total = Shared;
  D.Warnings.emplace_back(
      "the builds differ in their files, and only the total leaves those out; "
      "to compare phases too, give directories with a report for each file");
}

Expected<Diff> compare::diffRuns(llvm::ArrayRef<ReportStream> Inputs,
                                 size_t MaxItems) {
  const FileClock Clock = chooseClock(Inputs);
  DiffSide Sides[2];
  for (bool IsNew : {false, true})
    if (Error E = Inputs[IsNew].ForEach(
            [&](auto &, const Profile &P) { Sides[IsNew].add(P); }))
      return E;
  Diff D = diffSides(Sides[0], Sides[1], Clock, MaxItems);
  warnIfNotRuns(D, Sides[0].Phases, "old");
  warnIfNotRuns(D, Sides[1].Phases, "new");
  leaveOutOfTotal(D, Sides, Clock);
  return D;
}

Expected<Diff> compare::diffBuilds(llvm::ArrayRef<ReportStream> Inputs,
                                   size_t MaxItems) {
  const FileClock Clock = chooseClock(Inputs);
  std::vector<InputRecord> Files[2];
  Lists FileLists[2];
  // Whether a report is a sum, and one that names only its slowest files.
  bool HasSums = false, IsCut = false;
  for (bool IsNew : {false, true}) {
    for (const ReportOutline &Report : Inputs[IsNew].Outlines) {
      HasSums |= Report.Inputs.size() > 1;
      IsCut |= Report.IsCut;
      InputRecord Itself = Report.Itself;
      if (Clock == FileClock::Cpu)
        Itself.TotalNs = Report.CpuNs.value_or(0);
      if (Report.Inputs.empty())
        Files[IsNew].push_back(std::move(Itself));
      llvm::append_range(Files[IsNew], Report.Inputs);
    }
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
    auto Add = [&](const ReportOutline &R, Profile &P) {
      phasetime::detail::makeInput(P, R.Itself.Name);
      const InputRecord &File = R.Inputs.empty() ? R.Itself : R.Inputs[0];
      if (HasSums || Shared.empty() ||
          Shared.count(Matcher.nameOf(File, IsNew)))
        Sum.add(P);
    };
    if (Error E = Inputs[IsNew].ForEach(Add))
      return E;
    if (Inputs[IsNew].LacksReports)
      Sides[IsNew].Others.noteMissingFiles();
    Sides[IsNew].add(std::move(Sum).finish(), IsCut ? nullptr : &Files[IsNew]);
  }
  Diff D = diffSides(Sides[0], Sides[1], Clock, MaxItems);
  if (HasSums)
    leaveOutOfTotal(D, Sides, Clock);
  else if (Shared.empty())
    D.Warnings.emplace_back("the builds have no file in common, so all their "
                            "files are compared as one");
  return D;
}
