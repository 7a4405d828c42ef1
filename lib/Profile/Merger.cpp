//===- Merger.cpp - Summing many profiles ---------------------------------===//

#include "Profile/Merger.h"
#include "Profile/Fields.h"

#include <tuple>

using namespace phasetime;
using namespace phasetime::detail;

static void unite(Provenance &To, const Provenance &From) {
  for (auto Set :
       {&Provenance::Sources, &Provenance::Clocks, &Provenance::Modes,
        &Provenance::MemorySources, &Provenance::CpuModels})
    (To.*Set).insert((From.*Set).begin(), (From.*Set).end());
  To.Metrics.insert(From.Metrics.begin(), From.Metrics.end());
  if (From.MinMHz)
    To.MinMHz = std::min(To.MinMHz.value_or(*From.MinMHz), *From.MinMHz);
  To.MaxMHz = std::max(To.MaxMHz, From.MaxMHz);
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

void Merger::addUnits(const Profile &P,
                      const std::vector<PhaseIndex> &PhaseMap) {
  for (const UnitRecord &U : P.Units)
    for (PhaseDuration &Part : Sum.Units.emplace_back(U).Phases)
      Part.Phase = PhaseMap[Part.Phase];
  dropFastest(Sum.Units);
  for (const auto &[Kind, Totals] : P.UnitKinds)
    addInto(Sum.UnitKinds[Kind], Totals);
}

void Merger::add(const Profile &P) {
  Sum.TotalNs = saturatingAdd(Sum.TotalNs, P.TotalNs);
  addInto(Sum.ElapsedNs, P.ElapsedNs);
  addInto(Sum.OverheadNs, P.OverheadNs);
  addInto(Sum.Samples, P.Samples);
  for (const MisuseField &F : MisuseFields)
    Sum.Misuse.*F.Member =
        saturatingAdd(Sum.Misuse.*F.Member, P.Misuse.*F.Member);
  unite(Sum.Origin, P.Origin);

  std::vector<PhaseIndex> PhaseMap;
  PhaseMap.reserve(P.Phases.size());
  for (const PhaseTotals &From : P.Phases) {
    PhaseMap.push_back(Phases.intern(From.Name, From.Group));
    PhaseTotals &To = Phases[PhaseMap.back()];
    addInto(To, From);
    if (From.Latency)
      (To.Latency ? *To.Latency : To.Latency.emplace()).add(*From.Latency);
  }
  Tree.add(P.Tree, PhaseMap);
  addUnits(P, PhaseMap);

  for (const ThreadRecord &From : P.Threads) {
    Thread &To = Threads[From.Name];
    To.Count = saturatingAdd(To.Count, From.Count);
    To.Alive |= From.Alive;
    To.Tree.add(From.Tree, PhaseMap);
  }
  for (const CounterValue &From : P.Counters) {
    auto [It, IsNew] = Counters.try_emplace({From.Group, From.Name}, From);
    if (IsNew)
      continue;
    It->second.Value = saturatingAdd(It->second.Value, From.Value);
    It->second.Description = std::max(It->second.Description, From.Description);
  }

  Sum.NumInputs = saturatingAdd(Sum.NumInputs, P.NumInputs);
  Sum.SlowestInputs.insert(Sum.SlowestInputs.end(), P.SlowestInputs.begin(),
                           P.SlowestInputs.end());
  dropFastest(Sum.SlowestInputs);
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
  for (auto &Entry : Counters)
    Sum.Counters.push_back(std::move(Entry.second));
  canonicalize(Sum);
  return std::move(Sum);
}

Profile phasetime::merge(const Profile &A, const Profile &B) {
  Merger M;
  M.add(A);
  M.add(B);
  return std::move(M).finish();
}
