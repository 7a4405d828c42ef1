//===- Merger.cpp - Summing many profiles ---------------------------------===//

#include "Profile/Merger.h"
#include "Profile/FieldLists.h"
#include "Profile/Sort.h"

#include <tuple>
#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

/// Now and then drops the entries that cannot be among the slowest. Ties stay
/// for canonicalize() to settle, except those that lose by their name.
template <typename T> static void dropFastest(std::vector<T> &List) {
  if (List.size() < 4 * Profile::MaxSlowest)
    return;
  auto IsSlower = [](const T &A, const T &B) {
    return std::tie(B.TotalNs, A.Name) < std::tie(A.TotalNs, B.Name);
  };
  sortBy(List, IsSlower);
  while (IsSlower(List[Profile::MaxSlowest - 1], List.back()))
    List.pop_back();
}

void Merger::widenSeries(uint64_t IntervalNs) {
  uint64_t OldNs = Sum.SeriesIntervalNs.value_or(0);
  if (IntervalNs <= OldNs)
    return;
  Sum.SeriesIntervalNs = IntervalNs;
  for (PhaseIndex I = 0; I != Phases.size(); ++I) {
    std::vector<uint64_t> &Slices = Phases[I].SeriesNs;
    overlay(Slices, IntervalNs, std::exchange(Slices, {}), OldNs);
  }
  for (auto &Entry : Gauges) {
    std::vector<uint64_t> &Slices = Entry.second.Series;
    overlay(Slices, IntervalNs, std::exchange(Slices, {}), OldNs, greaterOf);
  }
}

/// A sum has no one source file, so each part must name its own.
static void nameFile(std::string &File, const Profile &P) {
  File = fileIn(P, File);
}

/// Prepares to add a part to a sum. If only one of the two has a CPU time, the
/// other counts by its wall time, so that the sum is whole.
static void matchCpuTimes(Figure &SumCpuNs, const Figure &SumNs,
                          const Figure &PartCpuNs, const Figure &PartNs) {
  if (SumCpuNs.has_value() != PartCpuNs.has_value())
    addInto(SumCpuNs, PartCpuNs ? SumNs : PartNs);
}

std::vector<PhaseIndex> Merger::addPhases(const Profile &P) {
  std::vector<PhaseIndex> PhaseMap;
  PhaseMap.reserve(P.Phases.size());
  for (const PhaseTotals &From : P.Phases) {
    PhaseMap.push_back(Phases.intern(From.Name, From.Group));
    PhaseTotals &To = Phases[PhaseMap.back()];
    if (Sum.TotalCpuNs) {
      matchCpuTimes(To.SelfCpuNs, To.SelfNs, From.SelfCpuNs, From.SelfNs);
      matchCpuTimes(To.InclusiveCpuNs, To.InclusiveNs, From.InclusiveCpuNs,
                    From.InclusiveNs);
    }
    field::combine(To, From);
    if (P.SeriesIntervalNs)
      overlay(To.SeriesNs, Sum.SeriesIntervalNs.value_or(0), From.SeriesNs,
              *P.SeriesIntervalNs);
    for (const UnitShare &Share : From.SlowestUnits) {
      if (!mayBeSlowest(To.SlowestUnits, Share.Ns, Share.Name))
        continue;
      UnitShare Copy = Share;
      nameFile(Copy.File, P);
      keepIfSlowest(To.SlowestUnits, std::move(Copy));
    }
  }
  return PhaseMap;
}

void Merger::addUnits(const Profile &P,
                      const std::vector<PhaseIndex> &PhaseMap) {
  for (auto List : {&Profile::Units, &Profile::SlowForSize}) {
    for (const UnitRecord &From : P.*List) {
      UnitRecord &To = (Sum.*List).emplace_back(From);
      nameFile(To.File, P);
      for (PhaseDuration &Part : To.Phases)
        Part.Phase = PhaseMap[Part.Phase];
    }
  }
  dropFastest(Sum.Units);
  sortBy(Sum.SlowForSize, losesMore, Profile::MaxSlowest);
}

void Merger::addCountersAndGauges(const Profile &P) {
  for (const CounterValue &From : P.Counters)
    field::combine(Counters[{From.Group, From.Name}], From);
  for (const GaugeValue &From : P.Gauges) {
    GaugeValue &To = Gauges[{From.Group, From.Name}];
    field::combine(To, From);
    if (P.SeriesIntervalNs)
      overlay(To.Series, Sum.SeriesIntervalNs.value_or(0), From.Series,
              *P.SeriesIntervalNs, greaterOf);
  }
}

void Merger::addLists(const Profile &P) {
  for (const InputRecord &Input : P.SlowestInputs)
    nameFile(Sum.SlowestInputs.emplace_back(Input).SourceFile, P);
  dropFastest(Sum.SlowestInputs);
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
  matchCpuTimes(Sum.TotalCpuNs, Sum.TotalNs, P.TotalCpuNs, P.TotalNs);
  Sum.LongestElapsedNs = std::max(Sum.LongestElapsedNs, longestRunNs(P));
  if (auto Run = recordedRun(P))
    field::combine(Sum.Runs[Run->first], Run->second, field::Greatest);
  field::combine(Sum, P);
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
  Sum.Tree = std::move(Tree).take();
  for (auto &[Name, From] : Threads) {
    From.Record.Tree = std::move(From.Tree).take();
    Sum.Threads.push_back(std::move(From.Record));
  }
  for (auto &Entry : Gauges)
    Sum.Gauges.push_back(std::move(Entry.second));
  // A process that has ended holds no level.
  const size_t NumSlices = numSlices(Sum);
  for (GaugeValue &G : Sum.Gauges)
    if (!G.Series.empty())
      G.Series.resize(NumSlices);
  for (auto &Entry : Counters)
    Sum.Counters.push_back(std::move(Entry.second));
  Repeats.writeTo(Sum, Profile::MaxMerged);
  canonicalize(Sum, Subjects);
  return std::move(Sum);
}

Profile phasetime::merge(const Profile &A, const Profile &B) {
  Merger M;
  M.add(A);
  M.add(B);
  return std::move(M).finish();
}
