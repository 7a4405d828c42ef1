//===- Merger.cpp - Summing many profiles ---------------------------------===//

#include "Profile/Merger.h"
#include "Profile/FieldLists.h"
#include "Profile/Sort.h"

#include <tuple>
#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

void Merger::widenSeries(uint64_t IntervalNs) {
  uint64_t OldNs = Sum.SeriesIntervalNs.value_or(0);
  if (IntervalNs <= OldNs)
    return;
  Sum.SeriesIntervalNs = IntervalNs;
  for (PhaseIndex I = 0; I != Phases.size(); ++I) {
    std::vector<uint64_t> &Slices = Phases[I].SeriesNs;
    overlay(Slices, IntervalNs, std::exchange(Slices, {}), OldNs);
  }
  for (GaugeValue &G : Sum.Gauges)
    overlay(G.Series, IntervalNs, std::exchange(G.Series, {}), OldNs,
            greaterOf);
}

std::vector<PhaseIndex> Merger::addPhases(const Profile &P) {
  std::vector<PhaseIndex> PhaseMap;
  PhaseMap.reserve(P.Phases.size());
  for (const PhaseTotals &From : P.Phases)
    PhaseMap.push_back(Phases.add(From, P.SourceFile,
                                  Sum.SeriesIntervalNs.value_or(0),
                                  P.SeriesIntervalNs.value_or(0)));
  return PhaseMap;
}

void Merger::addUnits(const Profile &P,
                      const std::vector<PhaseIndex> &PhaseMap) {
  auto Add = [&](std::vector<UnitRecord> Profile::*List, auto LessIn) {
    auto Less = [&](auto &A, auto &B) { return LessIn(&Phases.list(), A, B); };
    for (UnitRecord Unit : P.*List) {
      // A sum has no one source file, so each part must name its own.
      Unit.File = fileIn(P, Unit.File);
      for (PhaseDuration &Part : Unit.Phases)
        Part.Phase = PhaseMap[Part.Phase];
      keepIfFirst(Sum.*List, std::move(Unit), Less, Profile::MaxSlowest);
    }
  };
  Add(&Profile::Units, isSlowerIn);
  Add(&Profile::SlowForSize, losesMoreIn);
}

void Merger::addCountersAndGauges(const Profile &P) {
  for (const CounterValue &Counter : P.Counters)
    Sum.Counters.push_back(Counter);
  for (const GaugeValue &From : P.Gauges) {
    GaugeValue &To = Sum.Gauges.emplace_back();
    field::combine(To, From);
    if (P.SeriesIntervalNs)
      overlay(To.Series, Sum.SeriesIntervalNs.value_or(0), From.Series,
              *P.SeriesIntervalNs, greaterOf);
  }
  // Folding them only when their lists have doubled keeps the time linear.
  if (Sum.Counters.size() + Sum.Gauges.size() > 2 * NumFolded) {
    rankCountersAndGauges(Sum);
    NumFolded = Sum.Counters.size() + Sum.Gauges.size();
  }
}

void Merger::addLists(const Profile &P) {
  for (InputRecord Input : P.SlowestInputs) {
    Input.SourceFile = fileIn(P, Input.SourceFile);
    keepIfFirst(Sum.SlowestInputs, Input, isSlowerInput, Profile::MaxSlowest);
    Input.TotalNs = std::exchange(Input.CpuNs, {}).value_or(Input.TotalNs);
    keepIfFirst(SlowestByCpu, std::move(Input), isSlowerInput,
                Profile::MaxSlowest);
  }
  for (const MisuseRecord &Misuse : P.MisusedPhases)
    Sum.MisusedPhases.push_back(Misuse);
  rankMisuses(Sum.MisusedPhases);
  for (const ProfileNote &Note : P.Notes)
    Sum.Notes.push_back(Note);
  rankNotes(Sum.Notes);
  Subjects.add(P, P.SourceFile);
  Repeats.add(P);
}

void Merger::addTotals(const Profile &P) {
  addInto(CpuOrWallNs, cpuOrWallNs(P));
  Sum.LongestElapsedNs = std::max(Sum.LongestElapsedNs, longestRunNs(P));
  addRecordedRun(Sum.Runs, P);
  field::combine(Sum, P);
  HasUnstatedTimeKind |= P.Origin.TimeKinds.empty() && !P.Phases.empty();
}

void Merger::add(const Profile &P) {
  widenSeries(P.SeriesIntervalNs.value_or(0));
  addTotals(P);
  std::vector<PhaseIndex> PhaseMap = addPhases(P);
  Tree.add(P.Tree, PhaseMap);
  for (const ThreadRecord &From : P.Threads) {
    Thread &To = Threads[From.Name];
    field::combine(To.Record, From);
    To.Tree.add(From.Tree, PhaseMap);
  }
  addUnits(P, PhaseMap);
  addCountersAndGauges(P);
  addLists(P);
}

Profile Merger::finish() && {
  Sum.Phases = std::move(Phases).take();
  // A summary goes by another tool's CPU times, so those must leave nothing
  // out.
  if (Sum.TotalCpuNs) {
    Sum.TotalCpuNs = CpuOrWallNs;
    for (PhaseTotals &Phase : Sum.Phases)
      addInto(Phase.SelfCpuNs, std::exchange(Phase.SelfWithoutCpuNs, {}));
    Sum.SlowestInputs = std::move(SlowestByCpu);
  }
  // One part's CPU times must not pass for those of the whole.
  if (HasUnstatedTimeKind && !Sum.Origin.TimeKinds.empty())
    Sum.Origin.TimeKinds.insert(WallTimeKind);
  Sum.Tree = std::move(Tree).take();
  for (auto &[Name, From] : Threads) {
    From.Record.Tree = std::move(From.Tree).take();
    Sum.Threads.push_back(std::move(From.Record));
  }

  // A process that has ended holds no level.
  const size_t NumSlices = numSlices(Sum);
  for (GaugeValue &G : Sum.Gauges)
    if (!G.Series.empty())
      G.Series.resize(NumSlices);

  Repeats.writeTo(Sum, Profile::MaxMerged);
  canonicalize(Sum, Subjects);
  return std::move(Sum);
}

void detail::makeInput(Profile &P, const std::string &Name) {
  if (P.NumInputs)
    return;
  P.NumInputs = 1;
  P.SlowestInputs = {{Name, inputNs(P), P.SourceFile}};
  if (uint64_t Ns = cpuOrWallNs(P); Ns != inputNs(P))
    P.SlowestInputs[0].CpuNs = Ns;
}

Profile phasetime::merge(const Profile &A, const Profile &B) {
  Merger M;
  M.add(A);
  M.add(B);
  return std::move(M).finish();
}
