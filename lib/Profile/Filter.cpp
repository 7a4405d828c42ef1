//===- Filter.cpp - Parts of a profile ------------------------------------===//

#include "Profile/Filter.h"
#include "Profile/Builder.h"
#include "Profile/FieldLists.h"
#include "Profile/Includes.h"
#include "Profile/TemplateName.h"
#include "Profile/UnitSum.h"

#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

void detail::mapPhases(Profile &P, const std::vector<PhaseIndex> &PhaseMap) {
  forEachPhaseList(P, [&](auto &List) {
    if constexpr (std::is_same_v<decltype(List), CallTree &>) {
      TreeBuilder Mapped;
      Mapped.add(List, PhaseMap);
      List = std::move(Mapped).take();
    } else {
      for (auto &Item : List)
        Item.Phase = PhaseMap[Item.Phase];
      eraseIf(List, [](const auto &Item) { return Item.Phase == NoPhase; });
    }
  });
}

/// Makes each unit's time that of the kept phases, which \p P already lists.
static void filterUnits(Profile &P) {
  for (UnitRecord &U : P.Units) {
    U.CpuNs.reset();
    U.TotalNs = 0;
    for (const PhaseDuration &Part : U.Phases)
      U.TotalNs = saturatingAdd(U.TotalNs, Part.Ns);
  }
  eraseIf(P.Units, [](const UnitRecord &U) { return U.Phases.empty(); });
  if (P.Phases.size() != 1)
    return;

  // A unit can lead in one phase without being among the slowest overall.
  for (const UnitShare &Share : unlistedShares(P, 0)) {
    UnitRecord &New = P.Units.emplace_back();
    New.Name = Share.Name;
    New.Kind = Share.Kind;
    New.File = Share.File;
    New.Result = Share.Result;
    New.TotalNs = Share.Ns;
    New.Phases = {{0, Share.Ns}};
  }
}

/// Drops the fields that have any of the traits \p Dropped.
static void forget(Profile &P, unsigned Dropped) {
  field::list(field::Of<Profile>(), [&](auto, auto Member, unsigned Traits) {
    if (Traits & Dropped)
      P.*Member = {};
  });
}

uint64_t detail::leastTotalNs(const std::vector<PhaseTotals> &Phases,
                              bool ByCpu) {
  auto TimeOf = [&](const Figure &Ns, const Figure &CpuNs) {
    return (ByCpu && CpuNs ? CpuNs : Ns).value_or(0);
  };
  uint64_t SelfNs = 0, InclusiveNs = 0;
  for (const PhaseTotals &Phase : Phases) {
    if (Phase.SelfNs)
      addInto(SelfNs, TimeOf(Phase.SelfNs, Phase.SelfCpuNs));
    else
      InclusiveNs = std::max(InclusiveNs,
                             TimeOf(Phase.InclusiveNs, Phase.InclusiveCpuNs));
  }
  return std::max(SelfNs, InclusiveNs);
}

std::optional<std::vector<PhaseIndex>>
detail::keptPhases(const Profile &P, const PhaseFilter &Keep) {
  std::vector<PhaseIndex> Kept;
  bool DropsAny = false;
  for (PhaseIndex I = 0; I != P.Phases.size(); ++I) {
    // Nothing tells which phases a "(deeper)" leaf holds.
    if (isDeeper(P.Phases[I]))
      continue;
    if (Keep(P.Phases[I]))
      Kept.push_back(I);
    else
      DropsAny = true;
  }
  return DropsAny ? std::optional(std::move(Kept)) : std::nullopt;
}

void detail::keepPhases(Profile &P, const PhaseFilter &Keep) {
  const auto Kept = keptPhases(P, Keep);
  if (!Kept)
    return;
  std::vector<PhaseIndex> Map(P.Phases.size(), NoPhase);
  std::vector<PhaseTotals> All = std::exchange(P.Phases, {});
  for (PhaseIndex I : *Kept) {
    Map[I] = P.Phases.size();
    P.Phases.push_back(std::move(All[I]));
  }
  P.TotalNs = std::min(P.TotalNs, leastTotalNs(P.Phases));
  const Figure CpuNs =
      std::min(P.TotalCpuNs, Figure(leastTotalNs(P.Phases, /*ByCpu=*/true)));
  mapPhases(P, Map);
  filterUnits(P);
  forget(P, field::Whole);
  if (std::any_of(P.Phases.begin(), P.Phases.end(), [](auto &Phase) {
        return Phase.SelfCpuNs || Phase.InclusiveCpuNs;
      }))
    P.TotalCpuNs = CpuNs;
  canonicalize(P);
}

/// A node of a merge may have the CPU time of only some of its parts, and then
/// this is too low.
static uint64_t cpuOrWallNsIn(const CallTree &Tree) {
  uint64_t Ns = 0;
  for (const TreeNode &N : Tree)
    addInto(Ns, (N.SelfCpuNs ? N.SelfCpuNs : N.SelfNs).value_or(0));
  return Ns;
}

void detail::keepThreads(
    Profile &P, const std::function<bool(const ThreadRecord &)> &Keep) {
  uint64_t ThreadsNs = 0;
  for (const ThreadRecord &Thread : P.Threads)
    addInto(ThreadsNs, cpuOrWallNsIn(Thread.Tree));
  const bool GoesByCpu = P.TotalCpuNs == ThreadsNs;
  size_t NumThreads = P.Threads.size();
  eraseIf(P.Threads, [&](const ThreadRecord &T) { return !Keep(T); });
  if (NumThreads && P.Threads.size() == NumThreads)
    return;

  // A phase has only what the threads' trees say of it.
  for (PhaseTotals &Phase : P.Phases)
    Phase = {Figures(), Phase.Name, Phase.Group};
  P.Trace.reset();
  forget(P, field::Whole | field::OfAllThreads);
  deriveFromThreads(P, GoesByCpu);
  P.Origin.Partial |= deeperNs(P, P.Tree) != 0;
  eraseIdle(P);
  canonicalize(P);
}

void detail::keepUnits(Profile &P,
                       const std::function<bool(const UnitRecord &)> &Keep) {
  PhaseTable Phases;
  UnitSum Sum(/*IsOfTrace=*/P.Origin.Sources.count(source::ChromeTrace));
  for (UnitRecord &U : P.Units) {
    if (!Keep(U))
      continue;
    for (PhaseDuration &Part : U.Phases)
      Part.Phase =
          Phases.intern(P.Phases[Part.Phase].Name, P.Phases[Part.Phase].Group);
    Sum.add(U);
  }
  Profile Kept = Sum.toProfile(std::move(Phases));

  P.Origin.Partial |= cutsUnits(P);
  P.Origin.Metrics.clear();
  P.Origin.MemorySources.clear();
  field::list(field::Of<Profile>(), [&](auto, auto Member, unsigned Traits) {
    if (Traits & field::OfSource)
      Kept.*Member = std::move(P.*Member);
  });
  P = std::move(Kept);
}

bool detail::isPartOf(const SubjectTotals &S, const SubjectFilter &Accept) {
  if (std::optional<Include> Step = asInclude(S))
    return Accept(Step->From, Step->From) || Accept(Step->To, Step->To);
  return (S.Kind == InstantiationKind && Accept(templateNameOf(S.Name), "")) ||
         (S.Kind == DeoptKind &&
          Accept(S.Name.substr(0, S.Name.find(DeoptSeparator)), ""));
}

static bool isKept(const Profile &P, const SubjectTotals &S,
                   const SubjectFilter &Keep) {
  return S.Name != OthersName &&
         ((!asInclude(S) && Keep(S.Name, fileOfSubject(P, S))) ||
          isPartOf(S, Keep));
}

/// Appends a subject for each chain of includes that ends in \p Header.
static void appendChains(const IncludeGraph &Graph, std::string_view Header,
                         std::vector<SubjectTotals> &Subjects) {
  std::vector<IncludeChain> Chains = Graph.chainsTo(Header);
  for (const IncludeChain &Chain : Chains) {
    SubjectTotals Row;
    // The last include's figures are the chain's, unless files were merged.
    if (Chains.size() == 1 || Chain.Steps.size() == 1)
      Row = *Chain.Steps.back().Subject;
    Row.Kind = IncludeChainKind;
    Row.Name = Chain.str();
    Subjects.push_back(std::move(Row));
  }
}

void detail::keepSubjects(Profile &P, const SubjectFilter &Keep) {
  std::vector<SubjectTotals> Subjects;
  std::set<std::string_view> Headers;
  IncludeGraph Graph(P);
  for (const SubjectTotals &S : P.Subjects) {
    if (!isKept(P, S, Keep))
      continue;
    Subjects.push_back(S);
    if (std::optional<Include> Step = asInclude(S);
        Step && Keep(Step->To, Step->To) && Headers.insert(Step->To).second)
      appendChains(Graph, Step->To, Subjects);
  }
  std::vector<SubjectCut> Cuts = std::move(P.SubjectCuts);
  bool WasPartial = P.Origin.Partial;
  keepUnits(
      P, [&](const UnitRecord &U) { return Keep(U.Name, fileIn(P, U.File)); });

  // A function's own time tells whether the listed units are all of it.
  Figure FunctionsNs;
  for (const SubjectTotals &S : Subjects)
    if (S.Kind == FunctionKind)
      addInto(FunctionsNs, S.SelfNs);
  bool MayLackUnits = FunctionsNs ? FunctionsNs > P.TotalNs : !P.Units.empty();
  P.Origin.Partial = WasPartial || (P.Origin.Partial && MayLackUnits);

  for (const SubjectTotals &S : Subjects)
    P.TotalNs =
        std::max({P.TotalNs, S.InclusiveNs.value_or(0), S.SelfNs.value_or(0)});
  P.Subjects = std::move(Subjects);
  P.SubjectCuts = std::move(Cuts);
  canonicalize(P);
}

void detail::useCpuTimes(Profile &P) {
  if (!P.TotalCpuNs)
    return;
  auto Move = [](Figure &CpuNs, Figure &Ns) {
    if (Ns && CpuNs)
      Ns = CpuNs;
    CpuNs.reset();
  };
  P.TotalNs = *std::exchange(P.TotalCpuNs, std::nullopt);
  P.Origin.TimeKinds = {CpuTimeKind};
  for (PhaseTotals &Phase : P.Phases) {
    Move(Phase.SelfCpuNs, Phase.SelfNs);
    Move(Phase.InclusiveCpuNs, Phase.InclusiveNs);
  }
  forEachTree(P, [](CallTree &Tree) { useCpuTimes(Tree); });
  if (cpuOrWallNsIn(P.Tree) != P.TotalNs)
    P.Tree.clear();
}
