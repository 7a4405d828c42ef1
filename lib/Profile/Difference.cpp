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
  for (const UnitRecord &Old : Earlier.Units) {
    auto Same = std::find_if(Result.Units.begin(), Result.Units.end(),
                             [&](const UnitRecord &U) {
                               return std::tie(U.TotalNs, U.Name, U.Kind) ==
                                      std::tie(Old.TotalNs, Old.Name, Old.Kind);
                             });
    if (Same != Result.Units.end())
      Result.Units.erase(Same);
  }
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
    if (!New.Latency.Count)
      Result.UnitKinds.erase(It);
  }
}

void Subtraction::subtractCounters() {
  auto Key = [](const CounterValue &C) { return std::tie(C.Group, C.Name); };
  auto Old = Earlier.Counters.begin();
  for (CounterValue &New : Result.Counters) {
    while (Old != Earlier.Counters.end() && Key(*Old) < Key(New))
      ++Old;
    if (Old != Earlier.Counters.end() && Key(*Old) == Key(New))
      subtract(New.Value, Old->Value);
  }
}

void Subtraction::run() {
  subtract(Result.TotalNs, Earlier.TotalNs);
  subtract(Result.ElapsedNs, Earlier.ElapsedNs);
  subtract(Result.OverheadNs, Earlier.OverheadNs);
  subtract(Result.Samples, Earlier.Samples);
  for (const MisuseField &F : MisuseFields)
    subtract(Result.Misuse.*F.Member, Earlier.Misuse.*F.Member);
  subtractPhases();
  subtractTree(Result.Tree, Earlier.Tree);
  subtractThreads();
  subtractUnits();
  subtractCounters();
}

Profile phasetime::difference(const Profile &Later, const Profile &Earlier) {
  Profile Result = Later;
  Result.Trace.reset();
  Subtraction(Result, Earlier).run();
  eraseIdle(Result);
  return Result;
}
