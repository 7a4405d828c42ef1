//===- Filter.cpp - Parts of a profile ------------------------------------===//

#include "Profile/Filter.h"
#include "Profile/Builder.h"
#include "Profile/Fields.h"
#include "Profile/Includes.h"
#include "Profile/TemplateName.h"
#include "Profile/UnitSum.h"

#include <numeric>
#include <tuple>
#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

/// Gives each phase its new index, or Dropped.
using PhaseMap = std::vector<PhaseIndex>;
static constexpr PhaseIndex Dropped = ~PhaseIndex(0);

template <typename T>
static void filterList(std::vector<T> &List, const PhaseMap &Map) {
  for (T &Item : List)
    Item.Phase = Map[Item.Phase];
  eraseIf(List, [](const T &Item) { return Item.Phase == Dropped; });
}

static void filterTree(CallTree &Tree, const PhaseMap &Map) {
  TreeBuilder Kept;
  // The new node for each old one, or else for its nearest kept ancestor.
  std::vector<uint32_t> Nearest;
  Nearest.reserve(Tree.size());
  for (const TreeNode &N : Tree) {
    uint32_t Node =
        N.Parent == TreeNode::NoParent ? N.Parent : Nearest[N.Parent];
    if (Map[N.Phase] != Dropped) {
      Node = Kept.child(Node, Map[N.Phase], N.Recursive);
      addInto(Kept[Node], N);
    }
    Nearest.push_back(Node);
  }
  Tree = std::move(Kept).take();
}

/// Makes each unit's time that of the kept phases, which \p P already lists.
static void filterUnits(Profile &P, const PhaseMap &Map) {
  for (UnitRecord &U : P.Units) {
    filterList(U.Phases, Map);
    U.CpuNs.reset();
    U.TotalNs = 0;
    for (const PhaseDuration &Part : U.Phases)
      U.TotalNs = saturatingAdd(U.TotalNs, Part.Ns);
  }
  eraseIf(P.Units, [](const UnitRecord &U) { return U.Phases.empty(); });
  if (P.Phases.size() != 1)
    return;

  // A unit can lead in one phase without being among the slowest overall.
  std::vector<UnitRecord> Unmatched = std::exchange(P.Units, {});
  for (const UnitShare &Share : P.Phases.front().SlowestUnits) {
    auto Same = std::find_if(
        Unmatched.begin(), Unmatched.end(), [&](const UnitRecord &U) {
          return std::tie(U.TotalNs, U.Name, U.Kind) ==
                 std::tie(Share.Ns, Share.Name, Share.Kind);
        });
    if (Same != Unmatched.end()) {
      P.Units.push_back(std::move(*Same));
      Unmatched.erase(Same);
      continue;
    }
    UnitRecord &New = P.Units.emplace_back();
    New.Name = Share.Name;
    New.Kind = Share.Kind;
    New.File = Share.File;
    New.Result = Share.Result;
    New.TotalNs = Share.Ns;
    New.Phases = {{0, Share.Ns}};
  }
  P.Units.insert(P.Units.end(), Unmatched.begin(), Unmatched.end());
}

/// Drops the figures that describe only the whole.
static void forgetWhole(Profile &P) {
  P.OverheadNs.reset();
  P.ProcessCpuNs.reset();
  P.PreemptedNs.reset();
  P.TotalCpuNs.reset();
  P.TotalMemoryBytes.reset();
  P.Subjects.clear();
  P.SubjectCuts.clear();
  P.SlowForSize.clear();
  P.NumInputs = 0;
  P.SlowestInputs.clear();
}

uint64_t detail::leastTotalNs(const std::vector<PhaseTotals> &Phases) {
  uint64_t SelfNs = 0, InclusiveNs = 0;
  for (const PhaseTotals &Phase : Phases) {
    if (Phase.SelfNs)
      SelfNs = saturatingAdd(SelfNs, *Phase.SelfNs);
    else
      InclusiveNs = std::max(InclusiveNs, Phase.InclusiveNs.value_or(0));
  }
  return std::max(SelfNs, InclusiveNs);
}

void detail::keepPhases(Profile &P,
                        const std::function<bool(const PhaseTotals &)> &Keep) {
  PhaseMap Map;
  std::vector<PhaseTotals> Kept;
  bool DropsAny = false;
  for (const PhaseTotals &Phase : P.Phases) {
    // Nothing tells which phases a "(deeper)" leaf holds.
    bool IsKept = !isDeeper(Phase) && Keep(Phase);
    DropsAny |= !IsKept && !isDeeper(Phase);
    Map.push_back(IsKept ? Kept.size() : Dropped);
    if (Map.back() != Dropped)
      Kept.push_back(Phase);
  }
  if (!DropsAny)
    return;

  P.Phases = std::move(Kept);
  P.TotalNs = std::min(P.TotalNs, leastTotalNs(P.Phases));
  filterTree(P.Tree, Map);
  for (ThreadRecord &T : P.Threads) {
    filterTree(T.Tree, Map);
    filterList(T.OpenScopes, Map);
  }
  filterUnits(P, Map);
  if (P.Trace)
    filterList(P.Trace->Events, Map);
  forgetWhole(P);
  canonicalize(P);
}

void detail::keepThreads(
    Profile &P, const std::function<bool(const ThreadRecord &)> &Keep) {
  size_t NumThreads = P.Threads.size();
  eraseIf(P.Threads, [&](const ThreadRecord &T) { return !Keep(T); });
  if (NumThreads && P.Threads.size() == NumThreads)
    return;

  PhaseMap Same(P.Phases.size());
  std::iota(Same.begin(), Same.end(), 0);
  TreeBuilder Sum;
  for (const ThreadRecord &T : P.Threads)
    Sum.add(T.Tree, Same);
  P.Tree = std::move(Sum).take();
  derivePhaseTotals(P);
  P.Origin.Partial |= deeperNs(P, P.Tree) != 0;

  for (PhaseTotals &Phase : P.Phases) {
    Phase.Latency.reset();
    Phase.SlowestUnits.clear();
    Phase.SeriesNs.clear();
  }
  P.SeriesIntervalNs.reset();
  P.RepeatedUnits.clear();
  P.Gauges.clear();
  P.Units.clear();
  P.UnitKinds.clear();
  P.Counters.clear();
  P.Trace.reset();
  forgetWhole(P);
  eraseIdle(P);
  canonicalize(P);
}

void detail::keepUnits(Profile &P,
                       const std::function<bool(const UnitRecord &)> &Keep) {
  uint64_t NumFinished = 0;
  for (const auto &Entry : P.UnitKinds)
    NumFinished = saturatingAdd(NumFinished, Entry.second.Latency.Count);

  PhaseTable Phases;
  UnitSum Sum;
  for (UnitRecord &U : P.Units) {
    if (!Keep(U))
      continue;
    for (PhaseDuration &Part : U.Phases)
      Part.Phase =
          Phases.intern(P.Phases[Part.Phase].Name, P.Phases[Part.Phase].Group);
    Sum.add(U);
  }
  Profile Kept = Sum.toProfile(std::move(Phases));
  Kept.Origin = std::move(P.Origin);
  Kept.Origin.Metrics.clear();
  Kept.Origin.MemorySources.clear();
  Kept.Origin.Partial |= NumFinished > P.Units.size();
  Kept.Process = std::move(P.Process);
  Kept.Notes = std::move(P.Notes);
  Kept.Runs = std::move(P.Runs);
  Kept.SourceFile = std::move(P.SourceFile);
  P = std::move(Kept);
}

static bool isKept(const SubjectTotals &S,
                   const std::function<bool(const std::string &)> &Keep) {
  std::string_view Arrow = IncludeArrow;
  if (size_t At = S.Name.find(Arrow);
      S.Kind == IncludeKind && At != std::string::npos)
    return Keep(S.Name.substr(0, At)) || Keep(S.Name.substr(At + Arrow.size()));
  return S.Name != OthersName &&
         (Keep(S.Name) ||
          (S.Kind == InstantiationKind && Keep(dropTemplateArguments(S.Name))));
}

void detail::keepSubjects(
    Profile &P, const std::function<bool(const std::string &)> &Keep) {
  std::vector<SubjectTotals> Subjects = std::move(P.Subjects);
  eraseIf(Subjects, [&](const SubjectTotals &S) { return !isKept(S, Keep); });
  std::vector<SubjectCut> Cuts = std::move(P.SubjectCuts);
  // The subjects are whole, even where the units are not.
  bool WasPartial = P.Origin.Partial;
  keepUnits(P, [&](const UnitRecord &U) { return Keep(U.Name); });
  P.Origin.Partial = WasPartial;
  for (const SubjectTotals &S : Subjects)
    P.TotalNs =
        std::max({P.TotalNs, S.InclusiveNs.value_or(0), S.SelfNs.value_or(0)});
  P.Subjects = std::move(Subjects);
  P.SubjectCuts = std::move(Cuts);
}
