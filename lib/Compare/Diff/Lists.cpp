//===- Lists.cpp - What is compared besides phases ------------------------===//

#include "Compare/Diff/Lists.h"
#include "Compare/Stats/PhaseNames.h"
#include "Profile/SubjectSum.h"
#include "Report/Summary/Build.h"
#include "llvm/ADT/STLExtras.h"

#include "Profile/Paths.h"
#include "Report/Rows.h"
#include <cmath>

using namespace llvm;
using namespace phasetime::detail;
using namespace phasetime;
using namespace phasetime::compare;

//===----------------------------------------------------------------------===//
// One side
//===----------------------------------------------------------------------===//

/// Adds to what the current run has under a key.
Lists::Entry &Lists::put(List &To, const Key &K, Figure Value, Figure Count) {
  Entry &E = To.Entries[K];
  bool IsFirst = std::exchange(E.LastRun, NumRuns) != NumRuns;
  for (auto [Values, More] :
       {std::pair(&E.Values, Value), std::pair(&E.Counts, Count)})
    if (More)
      (IsFirst || Values->empty() ? Values->emplace_back() : Values->back()) +=
          *More;
  return E;
}

void Lists::addProcess(const Profile &P) {
  List &Process = listOf(ListKind::Process);
  Process.IsComplete = false;
  // Alone, the elapsed time says little more than the total.
  if (!P.ProcessCpuNs && !P.PeakMemoryBytes)
    return;
  put(Process, {"elapsed time"}, P.ElapsedNs);
  put(Process, {"CPU time"}, P.ProcessCpuNs);
  put(Process, {PeakMemoryName}, P.PeakMemoryBytes);
}

void Lists::addUnits(const Profile &P) {
  List &Units = listOf(ListKind::Units);
  for (const UnitRecord &Unit : P.Units)
    put(Units, {Unit.Name}, Unit.TotalNs);

  if (P.UnitKinds.empty() ? P.Units.size() >= Profile::MaxSlowest
                          : allUnits(P).Latency.Count > P.Units.size())
    Units.CutGroups.insert("");
}

bool compare::listsEverySubject(const Profile &P, StringRef Kind) {

  bool IsOfTemplates = Kind == TemplateKind || Kind == InstantiationKind;
  for (const ProfileNote &Note : P.Notes)
    if (Note.Label == UntimedLabel ||
        (Note.Label == UnseenLabel && IsOfTemplates))
      return false;
  // The files that a cache or another compiler took have headers too.
  if ((IsOfTemplates || Kind == HeaderKind) &&
      (P.Origin.Sources.size() != P.Origin.Sources.count("chrome-trace") ||
       any_of(P.Counters, [](const CounterValue &C) {
         return C.Group == build::Group && C.Name != build::Compiles.Name;
       })))
    return false;
  return !P.Origin.Partial && !P.Origin.CountsAreLowerBounds &&
         !maxUnlisted(P, Kind) && none_of(P.Subjects, [&](const auto &S) {
           return S.Kind == Kind && S.Name == OthersName;
         });
}

void Lists::addSubjects(const Profile &P) {
  List &Subjects = listOf(ListKind::Subjects);
  std::set<StringRef> Kinds;
  for (const SubjectTotals &S : P.Subjects) {
    Kinds.insert(S.Kind);
    if (S.Name != OthersName)
      put(Subjects, {S.Name, S.Kind, S.IsLocal ? S.File : ""},
          S.InclusiveNs ? S.InclusiveNs : S.SelfNs, S.Count)
          .IsLowerBound |= isLowerBound(P, S);
  }
  for (StringRef Kind : Kinds)
    if (!listsEverySubject(P, Kind))
      Subjects.CutGroups.insert(Kind.str());
  Subjects.IsComplete &= !P.Subjects.empty();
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
  PhaseLabels Labels(P);
  for (PhaseIndex I = 0; I != P.Phases.size(); ++I)
    if (const std::optional<Histogram> &Latency = P.Phases[I].Latency)
      Add(std::string(Labels[I]), *Latency);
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
  // Another format may have had no place for them.
  Counters.IsComplete &= P.Origin.Sources.empty() || !P.Counters.empty();
  for (const CounterValue &Counter : P.Counters)
    put(Counters, {Counter.Name, Counter.Group}, Counter.Value);

  List &Inputs = listOf(ListKind::Files);
  Inputs.IsComplete &= Files || !P.SlowestInputs.empty();
  if (!Files && P.NumInputs > P.SlowestInputs.size())
    Inputs.CutGroups.insert("");
  for (const InputRecord &File : Files ? *Files : P.SlowestInputs) {
    // In a sum, the reports' own names may differ from run to run.
    if (Files || !File.SourceFile.empty())
      put(Inputs, {Files ? File.Name : File.SourceFile, File.SourceFile},
          File.TotalNs);
    Sources.insert(File.SourceFile);
  }
  Sources.insert(P.SourceFile);
  Sources.erase("");
}

//===----------------------------------------------------------------------===//
// Both sides
//===----------------------------------------------------------------------===//

/// Two checkouts differ in their top folders. Each two sources of one name vote
/// for the folders that are left when their common ending is taken off.
void ListMatcher::findRoots() {
  std::multimap<StringRef, StringRef> OldByName;
  for (StringRef Source : Sides[0]->Sources)
    OldByName.emplace(baseName(Source), Source);
  std::map<std::pair<StringRef, StringRef>, size_t> Votes;
  for (StringRef Source : Sides[1]->Sources)
    for (auto [Name, Old] :
         make_range(OldByName.equal_range(baseName(Source)))) {
      size_t Size = commonEnding(Old, Source);
      ++Votes[{Old.drop_back(Size), Source.drop_back(Size)}];
    }
  auto Most = std::max_element(Votes.begin(), Votes.end(), less_second());
  if (Most == Votes.end())
    return;
  Roots[0] = Most->first.first.str();
  Roots[1] = Most->first.second.str();

  // Names are shorter without the folders that all sources share.
  std::optional<StringRef> Shared;
  for (bool IsNew : {false, true})
    for (const std::string &Source : Sides[IsNew]->Sources) {
      StringRef Path = belowRoot(Source, IsNew);
      Shared = Shared.value_or(folderOf(Path));
      while (Path.take_front(Shared->size()) != *Shared)
        Shared = folderOf(*Shared);
    }
  if (*Shared != "/")
    for (std::string &Root : Roots)
      Root += *Shared;
}

StringRef ListMatcher::belowRoot(StringRef Path, bool IsNew) const {
  Path.consume_front(Roots[IsNew]);
  return Path;
}

ListMatcher::ListMatcher(const Lists &Old, const Lists &New)
    : Sides{&Old, &New} {
  findRoots();
  auto CountShared = [&] {
    return count_if(compare(ListKind::Files), [](const DiffItem &File) {
      return File.Old > 0.0 && File.New > 0.0;
    });
  };
  // A report's own name may hold the id of its process.
  auto WithSources = CountShared();
  BySource = false;
  BySource = WithSources >= CountShared();
}

std::string ListMatcher::nameOf(const InputRecord &File, bool IsNew) const {
  return BySource && !File.SourceFile.empty()
             ? belowRoot(File.SourceFile, IsNew).str()
             : File.Name;
}

/// What one side has of an item: the sum of its entries that go by one name.
struct ListMatcher::Amounts {
  std::string Name;
  /// The lower quartile, the median and the upper quartile.
  std::optional<Interval> Value;
  std::optional<double> Count;
  bool IsLowerBound = false;
};

/// One side's list, under the keys that both sides share.
struct ListMatcher::Gathered {
  std::map<Lists::Key, Amounts> Items;
  /// For each group that was cut, the least that is listed. Nothing that is
  /// unlisted is above that.
  std::map<std::string, double> Limits;
};

/// Returns the quartiles of \p Values, with zeros for the runs that they lack.
static Interval quartilesOf(std::vector<double> Values, size_t NumRuns) {
  Values.resize(std::max(NumRuns, Values.size()));
  llvm::sort(Values);
  size_t Quarter = Values.size() / 4;
  return {Values[Quarter], median(Values), Values[Values.size() - 1 - Quarter]};
}

ListMatcher::Gathered
ListMatcher::gather(ListKind Kind, bool IsNew,
                    const std::set<PhaseKey> &Namesakes) const {
  const Lists::List &List = Sides[IsNew]->All[size_t(Kind)];
  size_t NumRuns = Sides[IsNew]->NumRuns;
  Gathered Result;
  for (const auto &[K, E] : List.Entries) {
    // What most runs lack is not typical of the side.
    if (2 * std::max(E.Values.size(), E.Counts.size()) <= NumRuns)
      continue;
    Lists::Key Shared = {belowRoot(K[0], IsNew).str(), K[1]};
    if (Kind == ListKind::Files)
      Shared = {nameOf({K[0], 0, K[1]}, IsNew)};
    if (Namesakes.count({K[0], K[1]}))
      Shared[2] = belowRoot(K[2], IsNew).str();
    Amounts &Sum = Result.Items[Shared];
    Sum.Name = Kind == ListKind::Files ? Shared[0] : K[0];
    Sum.IsLowerBound |= E.IsLowerBound;
    if (!E.Counts.empty())
      Sum.Count = Sum.Count.value_or(0) + median(E.Counts);
    if (E.Values.empty())
      continue;
    Interval Value = quartilesOf(E.Values, NumRuns);
    Interval Before = Sum.Value.value_or(Interval());
    Sum.Value = {Before.Lower + Value.Lower, Before.Value + Value.Value,
                 Before.Upper + Value.Upper};
    if (List.CutGroups.count(Shared[1])) {
      double &Limit = Result.Limits.emplace(Shared[1], INFINITY).first->second;
      Limit = std::min(Limit, Value.Value);
    }
  }
  return Result;
}

std::vector<DiffItem> ListMatcher::compare(ListKind Kind) const {
  // A subject needs its file only where a side has others of its name.
  std::set<PhaseKey> Namesakes;
  for (const Lists *Side : Sides) {
    std::set<std::pair<StringRef, StringRef>> Seen;
    for (const auto &[K, E] : Side->All[size_t(Kind)].Entries)
      if (!Seen.emplace(K[0], K[1]).second)
        Namesakes.emplace(K[0], K[1]);
  }
  Gathered Both[] = {gather(Kind, false, Namesakes),
                     gather(Kind, true, Namesakes)};
  for (const auto &Entry : Both[1].Items)
    Both[0].Items.try_emplace(Entry.first);

  std::vector<DiffItem> Items;
  for (auto &[K, Old] : Both[0].Items) {
    Amounts &New = Both[1].Items[K];
    DiffItem &Item = Items.emplace_back();
    Item.Name = New.Name.empty() ? Old.Name : New.Name;
    Item.Group = K[1];
    Item.File = K[2];
    // If a side does not list it, the most that it can have had there.
    double Unlisted = INFINITY;
    if (bool InOld = Old.Value || Old.Count;
        !InOld || !(New.Value || New.Count)) {
      const Lists::List &List = Sides[InOld]->All[size_t(Kind)];
      Amounts &Has = InOld ? Old : New, &Lacks = InOld ? New : Old;
      if (auto Limit = Both[InOld].Limits.find(K[1]);
          Limit != Both[InOld].Limits.end())
        Unlisted = Limit->second;
      if (List.IsComplete && !List.CutGroups.count(K[1])) {
        Item.In = InOld ? DiffItem::Vanished : DiffItem::Added;
        Lacks.Value = Has.Value ? std::optional(Interval()) : std::nullopt;
        Lacks.Count = Has.Count ? std::optional(0.0) : std::nullopt;
      }
    }
    if (Old.Value)
      Item.Old = Old.Value->Value;
    if (New.Value)
      Item.New = New.Value->Value;
    Item.OldCount = Old.Count;
    Item.NewCount = New.Count;
    Item.OldIsLowerBound = Old.IsLowerBound;
    Item.NewIsLowerBound = New.IsLowerBound;
    double Change = std::abs(Item.New.value_or(0) - Item.Old.value_or(0));
    Item.LeastChange =
        Item.Old && Item.New ? Change : std::max(Change - Unlisted, 0.0);
    Item.GrewSteadily =
        New.Value &&
        New.Value->Lower > (Old.Value ? Old.Value->Upper : Unlisted);
  }
  return Items;
}
