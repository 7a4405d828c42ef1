//===- Difference.cpp - What happened between two snapshots ---------------===//

#include "Profile/Builder.h"
#include "Profile/Fields.h"

#include <tuple>

using namespace phasetime;
using namespace phasetime::detail;

static void subtract(uint64_t &From, uint64_t Amount) {
  From = saturatingSub(From, Amount);
}

static void subtract(Figure &From, const Figure &Amount) {
  if (From && Amount)
    subtract(*From, *Amount);
}

static void subtract(Figures &From, const Figures &Amount) {
  for (const FigureField &F : FigureFields)
    if (F.Kind == FigureKind::Sum)
      subtract(From.*F.Member, Amount.*F.Member);
  // Whatever did not run in between did not recurse in between.
  if (From.MaxDepth && From.Count == 0U && From.InclusiveNs == 0U)
    From.MaxDepth = 1;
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

using NamePair = std::pair<std::string_view, std::string_view>;

/// Calls \p Visit with each pair of elements that have the same key.
template <typename T, typename KeyFn, typename Fn>
static void forEachMatch(std::vector<T> &Later, const std::vector<T> &Earlier,
                         KeyFn Key, Fn Visit) {
  std::map<NamePair, size_t> ByKey;
  for (size_t I = 0; I != Earlier.size(); ++I)
    ByKey[Key(Earlier[I])] = I;
  for (T &New : Later)
    if (auto It = ByKey.find(Key(New)); It != ByKey.end())
      Visit(New, Earlier[It->second]);
}

namespace {

/// Takes an earlier profile away from a copy of a later one.
class Subtraction {
public:
  Subtraction(Profile &Result, const Profile &Earlier)
      : Result(Result), Earlier(Earlier) {}

  void run();

private:
  void subtractPhases();
  void subtractTree(CallTree &From, const CallTree &Amount) const;
  void subtractThreads();
  void subtractUnits();
  void subtractCounters();
  void subtractRankings();

  Profile &Result;
  const Profile &Earlier;
  /// Earlier's phases in Result; one past the end where Result lacks one.
  std::vector<PhaseIndex> PhaseMap;
};

} // namespace

void Subtraction::subtractPhases() {
  for (const PhaseTotals &Old : Earlier.Phases) {
    const PhaseTotals *Found = Result.find(Old.Name, Old.Group);
    PhaseMap.push_back(Found ? Found - Result.Phases.data()
                             : Result.Phases.size());
    if (!Found)
      continue;
    PhaseTotals &New = Result.Phases[PhaseMap.back()];
    subtract(New, Old);
    if (New.Latency && Old.Latency)
      subtract(*New.Latency, *Old.Latency);
    removeEach(New.SlowestUnits, Old.SlowestUnits, [](const UnitShare &S) {
      return std::tie(S.Ns, S.Name, S.Kind);
    });
  }
}

void Subtraction::subtractTree(CallTree &From, const CallTree &Amount) const {
  // Lay Amount over a tree of From's shape, so that their indices agree.
  TreeBuilder Aligned;
  for (const TreeNode &N : From)
    Aligned.child(N.Parent, N.Phase, N.Recursive);
  Aligned.add(Amount, PhaseMap);
  for (uint32_t I = 0; I != From.size(); ++I)
    subtract(From[I], Aligned[I]);
}

void Subtraction::subtractThreads() {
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
      subtractTree(New->Tree, Old.Tree);
  }
}

void Subtraction::subtractUnits() {
  removeEach(Result.Units, Earlier.Units, [](const UnitRecord &U) {
    return std::tie(U.TotalNs, U.Name, U.Kind);
  });
  for (const auto &[Kind, Old] : Earlier.UnitKinds) {
    auto It = Result.UnitKinds.find(Kind);
    if (It == Result.UnitKinds.end())
      continue;
    UnitTotals &New = It->second;
    subtract(New.Latency, Old.Latency);
    subtract(New.Failed, Old.Failed);
    subtract(New.Abandoned, Old.Abandoned);
    subtract(New.InputSize, Old.InputSize);
    subtract(New.OutputSize, Old.OutputSize);
    subtract(New.CpuNs, Old.CpuNs);
    subtract(New.QueueWait, Old.QueueWait);
    for (const auto &[Reason, Amount] : Old.Reasons) {
      ReasonTotals &Rest = New.Reasons[Reason];
      subtract(Rest.Count, Amount.Count);
      subtract(Rest.WastedNs, Amount.WastedNs);
      if (!Rest.Count)
        New.Reasons.erase(Reason);
    }
    if (!New.Latency.Count)
      Result.UnitKinds.erase(It);
  }
}

void Subtraction::subtractCounters() {
  forEachMatch(
      Result.Counters, Earlier.Counters,
      [](const CounterValue &C) { return NamePair(C.Group, C.Name); },
      [](CounterValue &New, const CounterValue &Old) {
        subtract(New.Value, Old.Value);
      });
}

void Subtraction::subtractRankings() {
  forEachMatch(
      Result.Subjects, Earlier.Subjects,
      [](const SubjectTotals &S) { return NamePair(S.Kind, S.Name); },
      [](SubjectTotals &New, const SubjectTotals &Old) {
        for (const auto &F : SubjectFields)
          subtract(New.*F.Member, Old.*F.Member);
      });
  eraseIf(Result.Subjects, [](const SubjectTotals &S) {
    return !std::max({S.Count, S.SelfNs, S.InclusiveNs}).value_or(0);
  });

  forEachMatch(
      Result.RepeatedUnits, Earlier.RepeatedUnits,
      [](const RepeatedUnit &U) { return NamePair(U.Name, ""); },
      [](RepeatedUnit &New, const RepeatedUnit &Old) {
        subtract(New.Count, Old.Count);
        subtract(New.TotalNs, Old.TotalNs);
      });
  eraseIf(Result.RepeatedUnits, [](const RepeatedUnit &U) { return !U.Count; });

  removeEach(Result.MisusedPhases, Earlier.MisusedPhases,
             [](const MisuseRecord &M) {
               return std::tie(M.Kind, M.Phase, M.Group, M.Thread);
             });
}

void Subtraction::run() {
  subtract(Result.TotalNs, Earlier.TotalNs);
  subtract(Result.ElapsedNs, Earlier.ElapsedNs);
  subtract(Result.OverheadNs, Earlier.OverheadNs);
  subtract(Result.PreemptedNs, Earlier.PreemptedNs);
  subtract(Result.Samples, Earlier.Samples);
  subtract(Result.ProcessCpuNs, Earlier.ProcessCpuNs);
  subtract(Result.UnloggedUnits, Earlier.UnloggedUnits);
  for (const MisuseField &F : MisuseFields)
    subtract(Result.Misuse.*F.Member, Earlier.Misuse.*F.Member);
  subtractPhases();
  subtractTree(Result.Tree, Earlier.Tree);
  subtractThreads();
  subtractUnits();
  subtractCounters();
  subtractRankings();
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
  Subtraction(Result, Earlier).run();
  eraseIdle(Result);
  canonicalize(Result);
  return Result;
}
