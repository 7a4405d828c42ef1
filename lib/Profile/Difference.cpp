//===- Difference.cpp - What happened between two snapshots ---------------===//

#include "Profile/Builder.h"
#include "Profile/FieldLists.h"
#include "Profile/RepeatTable.h"
#include "Profile/SubjectSum.h"

#include <array>
#include <tuple>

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

/// Removes from \p From one element for each of \p Amount that has its key.
template <typename T, typename Fn>
static void removeEach(std::vector<T> &From, const std::vector<T> &Amount,
                       Fn Key) {
  for (const T &Old : Amount) {
    auto Same = std::find_if(From.begin(), From.end(), [&](const T &New) {
      return Key(New) == Key(Old);
    });
    if (Same != From.end())
      From.erase(Same);
  }
}

using MatchKey = std::array<std::string_view, 3>;

/// Calls \p Visit with each element of \p Later, and with the element of
/// \p Earlier that has the same key, or null.
template <typename T, typename KeyFn, typename Fn>
static void forEachMatch(std::vector<T> &Later, const std::vector<T> &Earlier,
                         KeyFn Key, Fn Visit) {
  std::map<MatchKey, size_t> ByKey;
  for (size_t I = 0; I != Earlier.size(); ++I)
    ByKey[Key(Earlier[I])] = I;
  for (T &New : Later) {
    auto It = ByKey.find(Key(New));
    Visit(New, It == ByKey.end() ? nullptr : &Earlier[It->second]);
  }
}

/// Subtracts \p Old, if it is listed, and returns how much of what is left may
/// still be from before. That is \p MaxUnlisted if it is not listed.
template <typename T>
static uint64_t subtractListed(T &New, const T *Old, uint64_t MaxUnlisted) {
  if (!Old)
    return MaxUnlisted;
  subtract(New, *Old);
  if (New.MaxMissing != Old->MaxMissing)
    return Old->MaxMissing;
  // No cut has hit the row in between, so both lack the same.
  New.MaxMissing = 0;
  return 0;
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
    removeEach(New.SlowestUnits, Old.SlowestUnits, [](const UnitShare &S) {
      return std::tie(S.Ns, S.Name, S.Kind);
    });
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

static void subtractSubjects(Profile &Result, const Profile &Earlier) {
  auto Key = [](const SubjectTotals &S) {
    return MatchKey{S.Kind, S.Name, S.IsLocal ? S.File : std::string_view()};
  };
  forEachMatch(Result.Subjects, Earlier.Subjects, Key,
               [&](SubjectTotals &New, const SubjectTotals *Old) {
                 uint64_t Doubt =
                     subtractListed(New, Old, maxUnlisted(Earlier, New.Kind));
                 for (Figure *F : {&New.Count, &New.SelfNs, &New.InclusiveNs})
                   subtract(*F, Figure(Doubt));
                 New.MaxMissing = saturatingAdd(New.MaxMissing, Doubt);
               });
  eraseIf(Result.Subjects, [](const SubjectTotals &S) {
    return !std::max({S.Count, S.SelfNs, S.InclusiveNs}).value_or(0);
  });
}

static void subtractRepeats(Profile &Result, const Profile &Earlier) {
  uint64_t MaxUnlisted = maxUnlistedRepeats(Earlier);
  forEachMatch(
      Result.RepeatedUnits, Earlier.RepeatedUnits,
      [](const RepeatedUnit &U) { return MatchKey{U.Name}; },
      [&](RepeatedUnit &New, const RepeatedUnit *Old) {
        uint64_t Doubt =
            subtractListed(New, Old, MaxUnlisted > 1 ? MaxUnlisted : 0);
        subtract(New.Count, Doubt);
        New.MaxMissing = saturatingAdd(New.MaxMissing, Doubt);
        // Nothing tells how long the units in doubt took.
        if (Doubt)
          New.TotalNs = 0;
      });
  eraseIf(Result.RepeatedUnits, [](const RepeatedUnit &U) { return !U.Count; });
}

static void subtractLists(Profile &Result, const Profile &Earlier) {
  removeEach(Result.Units, Earlier.Units, [](const UnitRecord &U) {
    return std::tie(U.TotalNs, U.Name, U.Kind);
  });
  removeEach(Result.MisusedPhases, Earlier.MisusedPhases,
             [](const MisuseRecord &M) {
               return std::tie(M.Kind, M.Phase, M.Group, M.Thread);
             });
  forEachMatch(
      Result.Counters, Earlier.Counters,
      [](const CounterValue &C) { return MatchKey{C.Group, C.Name}; },
      [](CounterValue &New, const CounterValue *Old) {
        if (Old)
          subtract(New, *Old);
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
  subtractSubjects(Result, Earlier);
  subtractRepeats(Result, Earlier);
  subtractLists(Result, Earlier);
  eraseIdle(Result);
  canonicalize(Result);
  return Result;
}
