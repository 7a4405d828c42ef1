//===- Difference.cpp - What happened between two snapshots ---------------===//

#include "Profile/Builder.h"
#include "Profile/FieldLists.h"
#include "Profile/RepeatTable.h"
#include "Profile/SubjectSum.h"

#include <tuple>
#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

static void subtract(uint64_t &From, uint64_t Amount) {
  From = saturatingSub(From, Amount);
}

static void subtract(Histogram &From, const Histogram &Amount) {
  for (auto [Bucket, N] : Amount.Buckets) {
    auto It = From.Buckets.find(Bucket);
    if (It == From.Buckets.end())
      continue;
    subtract(From.Count, std::min(It->second, N));
    subtract(It->second, N);
    if (!It->second)
      From.Buckets.erase(It);
  }
  if (From.Buckets.empty()) {
    From = Histogram();
    return;
  }
  subtract(From.SumNs, Amount.SumNs);
  From.MinNs =
      std::max(From.MinNs, Histogram::lowerBound(From.Buckets.begin()->first));
  From.MaxNs =
      std::min(From.MaxNs, Histogram::upperBound(From.Buckets.rbegin()->first));
}

static void subtract(UnitActivity &From, UnitActivity Amount) {
  widenSlices(From, Amount.IntervalNs);
  widenSlices(Amount, From.IntervalNs);
  for (size_t I = 0; I != std::min(From.Ns.size(), Amount.Ns.size()); ++I)
    subtract(From.Ns[I], Amount.Ns[I]);
}

template <typename T>
static void subtract(std::optional<T> &From, const std::optional<T> &Amount) {
  if (From && Amount)
    subtract(*From, *Amount);
}

/// These keep their later values, unless difference() sees to them.
static void subtract(bool &, bool) {}
static void subtract(std::string &, const std::string &) {}
static void subtract(Provenance &, const Provenance &) {}
static void subtract(std::optional<ProcessInfo> &,
                     const std::optional<ProcessInfo> &) {}
template <typename T>
static void subtract(std::vector<T> &, const std::vector<T> &) {}
template <typename T>
static void subtract(std::set<T> &, const std::set<T> &) {}

template <typename... Ts>
static void subtract(std::map<Ts...> &From, const std::map<Ts...> &Amount);

/// Subtracts each field of \p Amount.
template <typename T> static void subtract(T &From, const T &Amount) {
  field::list(field::Of<T>(),
              [&](std::string_view, auto Member, unsigned Traits) {
                if (!(Traits & field::NotSubtracted))
                  subtract(From.*Member, Amount.*Member);
              });
  // Whatever did not run in between did not recurse in between.
  if constexpr (std::is_base_of_v<Figures, T>)
    if (From.MaxDepth && From.Count == 0U && From.InclusiveNs == 0U)
      From.MaxDepth = 1;
}

static bool isUsedUp(uint64_t Value) { return !Value; }
static bool isUsedUp(const ReasonTotals &Totals) { return !Totals.Count; }
static bool isUsedUp(const UnitTotals &Totals) { return !Totals.Latency.Count; }

template <typename... Ts>
static void subtract(std::map<Ts...> &From, const std::map<Ts...> &Amount) {
  for (const auto &[Key, Old] : Amount) {
    auto New = From.find(Key);
    if (New == From.end())
      continue;
    subtract(New->second, Old);
    if (isUsedUp(New->second))
      From.erase(New);
  }
}

/// An element has the same key from one snapshot to the next.
static MatchKey matchKey(const UnitShare &S) { return unitKey(S, S.Ns); }
static MatchKey matchKey(const UnitRecord &U) { return unitKey(U, U.TotalNs); }
static auto matchKey(const MisuseRecord &M) { return misuseKey(M); }
static auto matchKey(const CounterValue &C) { return valueKey(C); }
static MatchKey matchKey(const RepeatedUnit &U) { return {0, U.Name, "", ""}; }
static MatchKey matchKey(const SubjectTotals &S) {
  return {0, S.Kind, S.Name, localTo(S)};
}

/// Calls \p Subtract with each element of \p Later and its match in \p Earlier,
/// or null, and keeps those for which it returns true. None matches twice.
template <typename T, typename Fn>
static void subtractList(std::vector<T> &Later, const std::vector<T> &Earlier,
                         Fn Subtract) {
  std::multimap<decltype(matchKey(Earlier[0])), size_t> Unmatched;
  for (size_t I = 0; I != Earlier.size(); ++I)
    Unmatched.emplace(matchKey(Earlier[I]), I);
  for (T &New : std::exchange(Later, {})) {
    auto Match = Unmatched.extract(matchKey(New));
    if (Subtract(New, Match ? &Earlier[Match.mapped()] : nullptr))
      Later.push_back(std::move(New));
  }
}

/// For lists of things that either happened before, or did not.
static constexpr auto IsUnmatched = [](const auto &, const auto *Old) {
  return !Old;
};

/// Subtracts \p Old, if it is listed, and returns how much of what is left may
/// still be from before. That is \p MaxUnlisted if it is not listed.
template <typename T>
static uint64_t subtractListed(T &New, const T *Old, uint64_t MaxUnlisted) {
  if (Old)
    subtract(New, *Old);
  // If no cut has hit the row in between, both lack the same.
  bool LacksTheSame = Old && New.MaxMissing == Old->MaxMissing;
  uint64_t Doubt = LacksTheSame ? 0 : Old ? Old->MaxMissing : MaxUnlisted;
  New.MaxMissing = LacksTheSame ? 0 : saturatingAdd(New.MaxMissing, Doubt);
  return Doubt;
}

/// Returns where each of \p Earlier's phases is in \p Result, or one past the
/// end.
static std::vector<PhaseIndex> subtractPhases(Profile &Result,
                                              const Profile &Earlier) {
  std::vector<PhaseIndex> PhaseMap;
  for (const PhaseTotals &Old : Earlier.Phases) {
    const PhaseTotals *Found = Result.find(Old.Name, Old.Group);
    PhaseMap.push_back(Found ? Found - Result.Phases.data()
                             : Result.Phases.size());
    if (!Found)
      continue;
    PhaseTotals &New = Result.Phases[PhaseMap.back()];
    subtract(New, Old);
    subtractList(New.SlowestUnits, Old.SlowestUnits, IsUnmatched);
  }
  return PhaseMap;
}

static void subtractTree(CallTree &From, const CallTree &Amount,
                         const std::vector<PhaseIndex> &PhaseMap) {
  // Lay Amount over a tree of From's shape, so that their indices agree.
  TreeBuilder Aligned;
  for (const TreeNode &N : From)
    Aligned.child(N.Parent, N.Phase, N.Recursive);
  Aligned.add(Amount, PhaseMap);
  for (uint32_t I = 0; I != From.size(); ++I)
    subtract(From[I], Aligned[I]);
}

static void subtractThreads(Profile &Result, const Profile &Earlier,
                            const std::vector<PhaseIndex> &PhaseMap) {
  for (const ThreadRecord &Old : Earlier.Threads) {
    auto Find = [&](auto Matches) {
      return std::find_if(Result.Threads.begin(), Result.Threads.end(),
                          Matches);
    };
    auto New =
        Find([&](const ThreadRecord &T) { return T.Id && T.Id == Old.Id; });
    // A thread that has exited since is now part of the record for its name.
    if (New == Result.Threads.end())
      New = Find(
          [&](const ThreadRecord &T) { return !T.Id && T.Name == Old.Name; });
    if (New != Result.Threads.end())
      subtractTree(New->Tree, Old.Tree, PhaseMap);
  }
}

static void subtractLists(Profile &Result, const Profile &Earlier) {
  subtractList(Result.Units, Earlier.Units, IsUnmatched);
  subtractList(Result.MisusedPhases, Earlier.MisusedPhases, IsUnmatched);
  subtractList(Result.Counters, Earlier.Counters, [](auto &New, auto *Old) {
    if (Old)
      subtract(New, *Old);
    return true;
  });
  subtractList(Result.Subjects, Earlier.Subjects, [&](auto &New, auto *Old) {
    uint64_t Doubt = subtractListed(New, Old, maxUnlisted(Earlier, New.Kind));
    bool HasAny = false;
    for (const auto &F : SubjectFields) {
      subtract(New.*F.Member, Figure(Doubt));
      HasAny |= New.*F.Member > 0U;
    }
    return HasAny;
  });
  uint64_t MaxUnlisted = maxUnlistedRepeats(Earlier);
  subtractList(
      Result.RepeatedUnits, Earlier.RepeatedUnits, [&](auto &New, auto *Old) {
        uint64_t Doubt =
            subtractListed(New, Old, MaxUnlisted > 1 ? MaxUnlisted : 0);
        subtract(New.Count, Doubt);
        // Nothing tells how long the units in doubt took.
        if (Doubt)
          New.TotalNs = 0;
        return New.Count != 0;
      });
}

Profile phasetime::difference(const Profile &Later, const Profile &Earlier) {
  Profile Result = Later;
  Result.Trace.reset();
  // Slices widen, so the earlier snapshot may have ended inside one.
  Result.SeriesIntervalNs.reset();
  for (PhaseTotals &Phase : Result.Phases)
    Phase.SeriesNs.clear();
  for (GaugeValue &G : Result.Gauges)
    G.Series.clear();

  subtract(Result, Earlier);
  std::vector<PhaseIndex> PhaseMap = subtractPhases(Result, Earlier);
  subtractTree(Result.Tree, Earlier.Tree, PhaseMap);
  subtractThreads(Result, Earlier, PhaseMap);
  subtractLists(Result, Earlier);
  eraseIdle(Result);
  canonicalize(Result);
  return Result;
}
