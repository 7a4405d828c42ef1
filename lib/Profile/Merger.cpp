//===- Merger.cpp - Summing many profiles ---------------------------------===//

#include "Profile/Merger.h"
#include "Profile/Fields.h"
#include "Profile/Rankings.h"
#include "Profile/Sort.h"

#include <tuple>
#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

static void unite(Provenance &To, const Provenance &From) {
  for (auto Set : {&Provenance::Sources, &Provenance::Clocks,
                   &Provenance::Modes, &Provenance::MemorySources,
                   &Provenance::CpuModels, &Provenance::TimeKinds})
    (To.*Set).insert((From.*Set).begin(), (From.*Set).end());
  To.Metrics.insert(From.Metrics.begin(), From.Metrics.end());
  if (From.MinMHz)
    To.MinMHz = std::min(To.MinMHz.value_or(*From.MinMHz), *From.MinMHz);
  To.MaxMHz = std::max(To.MaxMHz, From.MaxMHz);
  To.ResolutionNs = std::max(To.ResolutionNs, From.ResolutionNs);
  for (const MarkField &F : MarkFields)
    To.*F.Member |= From.*F.Member;
}

/// Now and then drops the entries that cannot be among the slowest. Ties stay
/// for canonicalize() to settle, except those that lose by their name.
template <typename T> static void dropFastest(std::vector<T> &List) {
  if (List.size() < 4 * Profile::MaxSlowest)
    return;
  auto IsSlower = [](const T &A, const T &B) {
    return std::tie(B.TotalNs, A.Name) < std::tie(A.TotalNs, B.Name);
  };
  auto Last = List.begin() + Profile::MaxSlowest - 1;
  std::nth_element(List.begin(), Last, List.end(), IsSlower);
  List.erase(std::remove_if(Last + 1, List.end(),
                            [&](const T &E) { return IsSlower(*Last, E); }),
             List.end());
}

static uint64_t greaterOf(uint64_t A, uint64_t B) { return std::max(A, B); }

/// Combines each slice of \p From into that slice of \p To in which it begins.
/// The slices of \p To are no shorter.
static void overlay(std::vector<uint64_t> &To, uint64_t ToNs,
                    const std::vector<uint64_t> &From, uint64_t FromNs,
                    uint64_t (*Combine)(uint64_t, uint64_t)) {
  size_t Slice = 0;
  uint64_t Offset = 0;
  for (uint64_t Value : From) {
    To.resize(std::max(To.size(), Slice + 1));
    To[Slice] = Combine(To[Slice], Value);
    Offset = saturatingAdd(Offset, FromNs);
    if (Offset >= ToNs) {
      Offset -= ToNs;
      ++Slice;
    }
  }
}

void Merger::widenSeries(uint64_t IntervalNs) {
  uint64_t OldNs = Sum.SeriesIntervalNs.value_or(0);
  if (IntervalNs <= OldNs)
    return;
  Sum.SeriesIntervalNs = IntervalNs;
  for (PhaseIndex I = 0; I != Phases.size(); ++I) {
    std::vector<uint64_t> &Slices = Phases[I].SeriesNs;
    overlay(Slices, IntervalNs, std::exchange(Slices, {}), OldNs,
            saturatingAdd);
  }
  for (auto &Entry : Gauges) {
    std::vector<uint64_t> &Slices = Entry.second.Series;
    overlay(Slices, IntervalNs, std::exchange(Slices, {}), OldNs, greaterOf);
  }
}

/// A sum has no one source file, so each part must name its own.
static void nameFile(std::string &File, const Profile &P) {
  if (File.empty())
    File = P.SourceFile;
}

std::vector<PhaseIndex> Merger::addPhases(const Profile &P) {
  std::vector<PhaseIndex> PhaseMap;
  PhaseMap.reserve(P.Phases.size());
  for (const PhaseTotals &From : P.Phases) {
    PhaseMap.push_back(Phases.intern(From.Name, From.Group));
    PhaseTotals &To = Phases[PhaseMap.back()];
    addInto(To, From);
    addInto(To.InclusiveMemoryBytes, From.InclusiveMemoryBytes);
    addInto(To.InclusiveCpuNs, From.InclusiveCpuNs);
    if (From.Latency)
      (To.Latency ? *To.Latency : To.Latency.emplace()).add(*From.Latency);
    if (P.SeriesIntervalNs)
      overlay(To.SeriesNs, Sum.SeriesIntervalNs.value_or(0), From.SeriesNs,
              *P.SeriesIntervalNs, saturatingAdd);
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
  for (const auto &[Kind, Totals] : P.UnitKinds)
    addInto(Sum.UnitKinds[Kind], Totals);
  Sum.UnloggedUnits = saturatingAdd(Sum.UnloggedUnits, P.UnloggedUnits);
}

void Merger::addCountersAndGauges(const Profile &P) {
  auto EntryFor = [](auto &Map, const auto &From) -> auto & {
    auto &To = Map[{From.Group, From.Name}];
    To.Name = From.Name;
    To.Group = From.Group;
    To.Description = std::max(To.Description, From.Description);
    return To;
  };
  for (const CounterValue &From : P.Counters) {
    CounterValue &To = EntryFor(Counters, From);
    To.Value = saturatingAdd(To.Value, From.Value);
  }
  for (const GaugeValue &From : P.Gauges) {
    GaugeValue &To = EntryFor(Gauges, From);
    To.Last = std::max(To.Last, From.Last);
    To.Peak = std::max(To.Peak, From.Peak);
    if (P.SeriesIntervalNs)
      overlay(To.Series, Sum.SeriesIntervalNs.value_or(0), From.Series,
              *P.SeriesIntervalNs, greaterOf);
  }
}

void Merger::addInputs(const Profile &P) {
  Sum.NumInputs = saturatingAdd(Sum.NumInputs, P.NumInputs);
  for (const InputRecord &Input : P.SlowestInputs)
    nameFile(Sum.SlowestInputs.emplace_back(Input).SourceFile, P);
  dropFastest(Sum.SlowestInputs);

  auto AddRun = [&](uint64_t Id, uint64_t TakenNs) {
    uint64_t &Latest = Sum.Runs[Id];
    Latest = std::max(Latest, TakenNs);
  };
  for (auto [Id, TakenNs] : P.Runs)
    AddRun(Id, TakenNs);
  if (P.Process)
    AddRun(runId(*P.Process), P.Process->TakenUnixNs);
}

void Merger::add(const Profile &P) {
  Sum.TotalNs = saturatingAdd(Sum.TotalNs, P.TotalNs);
  addInto(Sum.ElapsedNs, P.ElapsedNs);
  addInto(Sum.OverheadNs, P.OverheadNs);
  addInto(Sum.PreemptedNs, P.PreemptedNs);
  Sum.LongestElapsedNs =
      std::max(Sum.LongestElapsedNs,
               P.LongestElapsedNs ? P.LongestElapsedNs : P.ElapsedNs);
  addInto(Sum.TotalCpuNs, P.TotalCpuNs);
  addInto(Sum.TotalMemoryBytes, P.TotalMemoryBytes);
  addInto(Sum.Samples, P.Samples);
  addInto(Sum.ProcessCpuNs, P.ProcessCpuNs);
  Sum.PeakMemoryBytes = std::max(Sum.PeakMemoryBytes, P.PeakMemoryBytes);
  for (const MisuseField &F : MisuseFields)
    Sum.Misuse.*F.Member =
        saturatingAdd(Sum.Misuse.*F.Member, P.Misuse.*F.Member);
  Sum.MisusedPhases.insert(Sum.MisusedPhases.end(), P.MisusedPhases.begin(),
                           P.MisusedPhases.end());
  rankMisuses(Sum.MisusedPhases);
  unite(Sum.Origin, P.Origin);
  widenSeries(P.SeriesIntervalNs.value_or(0));

  std::vector<PhaseIndex> PhaseMap = addPhases(P);
  Tree.add(P.Tree, PhaseMap);
  for (const ThreadRecord &From : P.Threads) {
    Thread &To = Threads[From.Name];
    To.Count = saturatingAdd(To.Count, From.Count);
    To.Alive |= From.Alive;
    To.Tree.add(From.Tree, PhaseMap);
  }
  addUnits(P, PhaseMap);
  addCountersAndGauges(P);
  Subjects.add(P, P.SourceFile);
  Repeats.add(P);
  Sum.Notes.insert(Sum.Notes.end(), P.Notes.begin(), P.Notes.end());
  rankNotes(Sum.Notes);
  addInputs(P);
}

Profile Merger::finish() && {
  Sum.Phases = std::move(Phases).take();
  Sum.Tree = std::move(Tree).take();
  for (auto &[Name, From] : Threads) {
    ThreadRecord &To = Sum.Threads.emplace_back();
    To.Name = Name;
    To.Count = From.Count;
    To.Alive = From.Alive;
    To.Tree = std::move(From.Tree).take();
  }
  size_t NumSlices = 0;
  for (const PhaseTotals &Phase : Sum.Phases)
    NumSlices = std::max(NumSlices, Phase.SeriesNs.size());
  for (auto &Entry : Gauges) {
    // A process that has ended holds no level.
    if (std::vector<uint64_t> &Series = Entry.second.Series; !Series.empty())
      Series.resize(std::max(Series.size(), NumSlices));
    Sum.Gauges.push_back(std::move(Entry.second));
  }
  for (auto &Entry : Counters)
    Sum.Counters.push_back(std::move(Entry.second));
  Subjects.writeTo(Sum);
  Repeats.writeTo(Sum, Profile::MaxMerged);
  canonicalize(Sum);
  return std::move(Sum);
}

Profile phasetime::merge(const Profile &A, const Profile &B) {
  Merger M;
  M.add(A);
  M.add(B);
  return std::move(M).finish();
}
