//===- Lists.cpp - What is compared besides phases ------------------------===//

#include "Compare/Diff/Lists.h"
#include "Profile/Paths.h"
#include "Profile/RepeatTable.h"
#include "Profile/Sources.h"
#include "Profile/SubjectSum.h"
#include "Report/Rows.h"
#include "Report/Summary/Build.h"
#include "Report/TimeUnder.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasetime::detail;
using namespace phasetime;
using namespace phasetime::compare;

//===----------------------------------------------------------------------===//
// One side
//===----------------------------------------------------------------------===//

std::string DiffItem::shownName() const {
  return qualified(phasetime::detail::shownName(Name), File);
}

/// Adds to what the current run has under a key.
Lists::Entry &Lists::put(List &To, const Key &K, Figure Value, Figure Count) {
  Entry &E = To.Entries[K];
  bool IsFirst = std::exchange(E.LastRun, NumRuns) != NumRuns;
  for (auto Other = To.Entries.lower_bound({K[0], K[1]});
       IsFirst && Other != To.Entries.end() && Other->first[0] == K[0] &&
       Other->first[1] == K[1];
       ++Other)
    if (&Other->second != &E && Other->second.LastRun == NumRuns) {
      To.Namesakes.emplace(K[0], K[1]);
      break;
    }
  for (auto [Values, More] :
       {std::pair(&E.Values, Value), std::pair(&E.Counts, Count)})
    if (More)
      (IsFirst || Values->empty() ? Values->emplace_back() : Values->back()) +=
          *More;
  return E;
}

std::map<Lists::Key, Lists::Entry>
Lists::List::withFilesIfNeeded(const List &Other) const {
  std::map<Key, Entry> Result;
  for (const auto &[K, E] : Entries) {
    Entry &To = Result[{K[0], K[1], needsFile(K, Other) ? K[2] : ""}];
    append_range(To.Values, E.Values);
    append_range(To.Counts, E.Counts);
    To.IsLowerBound |= E.IsLowerBound;
    To.CountIsLowerBound |= E.CountIsLowerBound;
  }
  return Result;
}

void Lists::addProcess(const Profile &P) {
  List &Process = listOf(ListKind::Process);
  Process.IsComplete = false;
  // Alone, the elapsed time says little more than the total.
  if (!P.ProcessCpuNs && !P.PeakMemoryBytes)
    return;
  put(Process, {"elapsed time"}, wallClockNs(P));
  put(Process, {"CPU time"}, P.ProcessCpuNs);
  put(Process, {PeakMemoryName}, P.PeakMemoryBytes);
}

/// Returns whether \p P would list such things as \p Items if there were any.
/// Another format may have had no place for them, and a partial report may have
/// lost some.
template <typename T>
static bool wouldList(const Profile &P, const std::vector<T> &Items) {
  return !P.Origin.Partial && (P.Origin.Sources.empty() || !Items.empty());
}

void Lists::addUnits(const Profile &P) {
  List &Units = listOf(ListKind::Units);
  Units.IsComplete &= wouldList(P, P.Units) && !P.Origin.CountsAreLowerBounds;
  // A name may have had more units than are among the slowest.
  std::map<StringRef, uint64_t> NumUnlisted;
  for (const RepeatedUnit &Repeated : P.RepeatedUnits)
    NumUnlisted[Repeated.Name] =
        saturatingAdd(Repeated.Count, Repeated.MaxMissing);
  // In a sum, the bound for other names is that of all its files together.
  const uint64_t OfOthers =
      cutsUnits(P) && P.NumInputs <= 1 ? maxUnlistedRepeats(P) : 0;
  for (const UnitRecord &Unit : P.Units) {
    uint64_t &Count = NumUnlisted.emplace(Unit.Name, OfOthers).first->second;
    Count = saturatingSub(Count, 1);
  }
  for (const UnitRecord &Unit : P.Units)
    put(Units, {Unit.Name, "", std::string(fileIn(P, Unit.File))}, Unit.TotalNs)
        .IsLowerBound |= NumUnlisted[Unit.Name] || unitsAreLowerBounds(P);
  if (cutsUnits(P))
    Units.CutGroups.try_emplace("");
}

static bool isOfTemplates(StringRef Kind) {
  return Kind == TemplateKind || Kind == InstantiationKind;
}

static bool isOfFrontEnd(StringRef Kind) {
  return isOfTemplates(Kind) || Kind == HeaderKind;
}

bool compare::lacksPartsOfSubjects(const Profile &P, StringRef Kind) {
  return P.Origin.CountsAreLowerBounds ||
         (isOfFrontEnd(Kind) && !build::unseenCompiles(P).empty());
}

bool compare::sawEverySubject(const Profile &P, StringRef Kind) {
  for (const ProfileNote &Note : P.Notes)
    if (Note.Label == UntimedLabel ||
        (Note.Label == UnseenLabel && isOfTemplates(Kind)))
      return false;
  // The files that another compiler took have headers too.
  if (isOfFrontEnd(Kind) && !isRecordedOr(P.Origin, source::ChromeTrace))
    return false;
  return !P.Origin.Partial && !lacksPartsOfSubjects(P, Kind);
}

void Lists::addSubjects(const Profile &P) {
  List &Subjects = listOf(ListKind::Subjects);
  // The other side may have these kinds, if this one has not.
  std::set<StringRef> Kinds = {HeaderKind, TemplateKind, InstantiationKind};
  for (const SubjectCut &Cut : P.SubjectCuts)
    Kinds.insert(Cut.Kind);
  for (const SubjectTotals &S : P.Subjects) {
    Kinds.insert(S.Kind);
    if (S.Name == OthersName)
      continue;
    Entry &E = put(Subjects, {S.Name, S.Kind, std::string(localTo(S))},
                   rankingTime(S.InclusiveNs, S.SelfNs), S.Count);
    E.IsLowerBound |= timeIsLowerBound(S);
    E.CountIsLowerBound |= countIsLowerBound(P, S);
  }
  for (StringRef Kind : Kinds)
    if (uint64_t Most = maxUnlisted(P, Kind);
        Most || !sawEverySubject(P, Kind)) {
      uint64_t &Bound = Subjects.CutGroups[Kind.str()];
      Bound = std::max(Bound, Most);
    }
  Subjects.IsComplete &= !P.Subjects.empty() && sawEverySubject(P, "");
}

void Lists::addPercentiles(const Profile &P) {
  List &Percentiles = listOf(ListKind::Percentiles);
  Percentiles.IsComplete = false;
  auto Add = [&](const std::string &Name, const Histogram &Latency) {
    for (unsigned Percent : {50, 99})
      if (Latency.Count)
        put(Percentiles, {Name, 'p' + std::to_string(Percent)},
            Latency.percentile(Percent));
  };
  for (const PhaseTotals &Phase : P.Phases)
    if (Phase.Latency)
      Add(withGroup(Phase.Name, Phase.Group), *Phase.Latency);
  for (const auto &[Kind, Totals] : P.UnitKinds)
    Add(Kind.empty() ? "units" : Kind + " units", Totals.Latency);
}

void Lists::add(const Profile &P, const std::vector<InputRecord> *Files) {
  ++NumRuns;
  addProcess(P);
  addUnits(P);
  addSubjects(P);
  addPercentiles(P);

  List &Counters = listOf(ListKind::Counters);
  Counters.IsComplete &= wouldList(P, P.Counters);
  for (const CounterValue &Counter : P.Counters)
    put(Counters, {Counter.Name, Counter.Group}, Counter.Value);

  List &Inputs = listOf(ListKind::Files);
  Inputs.IsComplete &= Files || (!P.SlowestInputs.empty() && !P.Origin.Partial);
  if (!Files && cutsInputs(P))
    Inputs.CutGroups.try_emplace("");
  for (const InputRecord &File : Files ? *Files : P.SlowestInputs) {
    // In a sum, the reports' own names may differ from run to run.
    if (Files || !File.SourceFile.empty())
      put(Inputs, {Files ? File.Name : File.SourceFile, File.SourceFile},
          File.TotalNs);
    SourceFiles.insert(File.SourceFile);
  }
  SourceFiles.insert(P.SourceFile);
  SourceFiles.erase("");
}

//===----------------------------------------------------------------------===//
// Both sides
//===----------------------------------------------------------------------===//

/// Two checkouts differ in their top folders. Each new file votes, with the old
/// ones that end most like it, for the folders that are left when their common
/// ending is taken off.
ListMatcher::Roots::Roots(const std::set<std::string> &OldFiles,
                          const std::set<std::string> &NewFiles) {
  auto EndsEarlier = [](StringRef A, StringRef B) {
    return std::lexicographical_compare(
        std::reverse_iterator(A.end()), std::reverse_iterator(A.begin()),
        std::reverse_iterator(B.end()), std::reverse_iterator(B.begin()));
  };
  std::vector<StringRef> Olds(OldFiles.begin(), OldFiles.end());
  llvm::sort(Olds, EndsEarlier);
  std::map<std::pair<StringRef, StringRef>, size_t> Votes;
  for (StringRef New : NewFiles) {
    // In that order, the path that ends most alike is a neighbour.
    size_t Next = llvm::lower_bound(Olds, New, EndsEarlier) - Olds.begin();
    for (size_t I = Next - (Next != 0); I <= Next && I != Olds.size(); ++I)
      if (size_t Size = commonEnding(Olds[I], New))
        ++Votes[{Olds[I].drop_back(Size), New.drop_back(Size)}];
  }
  auto Most = std::max_element(Votes.begin(), Votes.end(), less_second());
  if (Most == Votes.end())
    return;
  Folders[0] = Most->first.first.str();
  Folders[1] = Most->first.second.str();

  // Names are shorter without the folders that all sources share.
  std::optional<StringRef> Shared;
  for (bool IsNew : {false, true})
    for (const std::string &Source : IsNew ? NewFiles : OldFiles) {
      StringRef Path = below(Source, IsNew);
      Shared = Shared.value_or(folderOf(Path));
      while (Path.take_front(Shared->size()) != *Shared)
        Shared = folderOf(*Shared);
    }
  if (*Shared != "/")
    for (std::string &Root : Folders)
      Root += *Shared;
}

StringRef ListMatcher::Roots::below(StringRef Path, bool IsNew) const {
  Path.consume_front(Folders[IsNew]);
  return Path;
}

std::array<std::set<std::string>, 2> ListMatcher::unpairedFiles() const {
  std::array<std::set<std::string>, 2> Files;
  for (bool Side : {false, true})
    for (size_t I = 0; I != NumListKinds; ++I)
      for (const auto &[K, E] : Sides[Side]->All[I].Entries)
        if (!K[2].empty() &&
            Sides[Side]->All[I].needsFile(K, Sides[!Side]->All[I]))
          Files[Side].insert(SourceRoots.below(K[2], Side).str());
  for (auto It = Files[0].begin(); It != Files[0].end();)
    It = Files[1].erase(*It) ? Files[0].erase(It) : std::next(It);
  return Files;
}

ListMatcher::ListMatcher(const Lists &Old, const Lists &New)
    : Sides{&Old, &New}, SourceRoots(Old.SourceFiles, New.SourceFiles),
      Unpaired(unpairedFiles()), OtherRoots(Unpaired[0], Unpaired[1]) {
  auto CountShared = [&] {
    return count_if(compare(ListKind::Files), [](const DiffItem &File) {
      return File.Old.Value > 0.0 && File.New.Value > 0.0;
    });
  };
  // A report's own name may hold the id of its process.
  auto WithSources = CountShared();
  BySource = false;
  BySource = WithSources >= CountShared();
}

std::string ListMatcher::nameOf(const InputRecord &File, bool IsNew) const {
  return BySource && !File.SourceFile.empty()
             ? SourceRoots.below(File.SourceFile, IsNew).str()
             : File.Name;
}

void ListMatcher::followPhases(ArrayRef<DiffItem> Phases) {
  for (const DiffItem &Row : Phases) {
    PhaseKey Old = Row.Former.value_or(PhaseKey(Row.Name, Row.Group));
    Labels[0][withGroup(Old.first, Old.second)] = Row.Label;
    Labels[1][withGroup(Row.Name, Row.Group)] = Row.Label;
  }
}

/// Returns \p Values with zeros for the runs that they lack.
static PerRun padded(PerRun Values, size_t NumRuns) {
  Values.resize(std::max(NumRuns, Values.size()));
  return Values;
}

/// Adds the median and the quartiles of \p Values to \p Sum, and returns that
/// median.
static double addQuartiles(Amounts &Sum, PerRun Values) {
  llvm::sort(Values);
  Sum.Lower += Values[Values.size() / 4];
  Sum.Upper += Values.rbegin()[Values.size() / 4];
  double Median = median(std::move(Values));
  Sum.Value = Sum.Value.value_or(0) + Median;
  return Median;
}

std::vector<DiffItem> ListMatcher::compare(ListKind Kind) const {
  const Lists::List *Both[] = {&Sides[0]->All[size_t(Kind)],
                               &Sides[1]->All[size_t(Kind)]};

  // An item sums the entries that go by one name on both sides.
  std::map<Lists::Key, DiffItem> ByKey;
  // For each group that was cut, the least that is listed. Nothing that is
  // unlisted is above both that and the bound of the cut.
  std::map<std::string, double> Limits[2];
  for (bool IsNew : {false, true})
    for (const auto &[K, E] : Both[IsNew]->withFilesIfNeeded(*Both[!IsNew])) {
      // What most runs lack is not typical of the side.
      size_t NumRuns = Sides[IsNew]->NumRuns;
      if (2 * std::max(E.Values.size(), E.Counts.size()) <= NumRuns)
        continue;
      Lists::Key Shared = {SourceRoots.below(K[0], IsNew).str(), K[1]};
      if (isIncludeKind(K[1])) {
        std::vector<StringRef> Files;
        for (StringRef File : filesOfChain(K[0]))
          Files.push_back(SourceRoots.below(File, IsNew));
        Shared[0] = join(Files, IncludeArrow);
      }
      if (Kind == ListKind::Files)
        Shared = {nameOf({K[0], 0, K[1]}, IsNew)};
      if (Kind == ListKind::Percentiles) {
        auto Label = Labels[IsNew].find(K[0]);
        Shared[0] = Label == Labels[IsNew].end() ? K[0] : Label->second;
      }
      Shared[2] = SourceRoots.below(K[2], IsNew);
      if (Unpaired[IsNew].count(Shared[2]))
        Shared[2] = OtherRoots.below(Shared[2], IsNew).str();
      DiffItem &Item = ByKey[Shared];
      Item.Name = Kind == ListKind::Files || Kind == ListKind::Percentiles
                      ? Shared[0]
                      : K[0];
      Amounts &Sum = Item.side(IsNew);
      Sum.IsLowerBound |= E.IsLowerBound;
      Sum.CountIsLowerBound |= E.CountIsLowerBound;
      if (!E.Counts.empty())
        Sum.Count = Sum.Count.value_or(0) + median(padded(E.Counts, NumRuns));
      if (E.Values.empty())
        continue;
      double Value = addQuartiles(Sum, padded(E.Values, NumRuns));
      if (Both[IsNew]->CutGroups.count(Shared[1])) {
        double &Limit = Limits[IsNew].emplace(Shared[1], Value).first->second;
        Limit = std::min(Limit, Value);
      }
    }

  std::vector<DiffItem> Items;
  for (auto &[K, Item] : ByKey) {
    Item.Group = K[1];
    Item.File = K[2];
    const Amounts &Old = Item.Old, &New = Item.New;
    // If a side does not list it, the most that it can have had there.
    double Unlisted = INFINITY;
    if (bool InOld = Old.Value || Old.Count;
        !InOld || !(New.Value || New.Count)) {
      if (auto Limit = Limits[InOld].find(K[1]); Limit != Limits[InOld].end())
        Unlisted =
            std::max<double>(Limit->second, Both[InOld]->CutGroups.at(K[1]));
      if (Both[InOld]->IsComplete && !Both[InOld]->CutGroups.count(K[1])) {
        Item.In = InOld ? DiffItem::Vanished : DiffItem::Added;
        for (auto Member : {&Amounts::Value, &Amounts::Count})
          if (Item.side(!InOld).*Member)
            Item.side(InOld).*Member = 0;
      }
    }
    Item.LeastChange = std::max(
        Item.sizeOfChange() - (Old.Value && New.Value ? 0 : Unlisted), 0.0);
    Item.GrewSteadily =
        New.Value && New.Lower > (Old.Value ? Old.Upper : Unlisted);
    Items.push_back(std::move(Item));
  }
  return Items;
}
