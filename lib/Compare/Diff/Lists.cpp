//===- Lists.cpp - What a diff compares besides phases --------------------===//

#include "Compare/Diff/Lists.h"
#include "Compare/Stats/PhaseNames.h"

using namespace phasetime;
using namespace phasetime::compare;

static void addProcess(NamedValues &List, const Profile &P) {
  List.IsComplete = false;
  // Alone, the elapsed time says little more than the total.
  if (!P.ProcessCpuNs && !P.PeakMemoryBytes)
    return;
  for (auto [Name, Value] :
       {std::pair(ElapsedName, P.ElapsedNs), std::pair(CpuName, P.ProcessCpuNs),
        std::pair(PeakMemoryName, P.PeakMemoryBytes)})
    if (Value)
      List.Values[{Name, ""}].push_back(*Value);
}

static void addUnits(NamedValues &List, const Profile &P) {
  std::map<std::string, double> Times;
  for (const UnitRecord &Unit : P.Units)
    Times[Unit.Name] += Unit.TotalNs;
  for (const auto &[Name, Ns] : Times)
    List.Values[{Name, ""}].push_back(Ns);
  uint64_t NumUnits = 0;
  for (const auto &Kind : P.UnitKinds)
    NumUnits += Kind.second.Latency.Count;
  List.IsComplete &= P.UnitKinds.empty() ? P.Units.size() < Profile::MaxSlowest
                                         : NumUnits <= P.Units.size();
  List.HasTheGreatest = true;
}

static void addSubjects(NamedValues &List, const Profile &P) {
  std::map<PhaseKey, double> Times;
  for (const SubjectTotals &S : P.Subjects)
    if (S.Name == phasetime::detail::OthersName)
      List.IsComplete = false;
    else if (Figure Ns = S.InclusiveNs ? S.InclusiveNs : S.SelfNs)
      Times[{S.Name, S.Kind}] += *Ns;
  for (const auto &[Key, Ns] : Times)
    List.Values[Key].push_back(Ns);
  List.IsComplete &= !P.Subjects.empty() && !P.Origin.CountsAreLowerBounds;
  List.HasTheGreatest = true;
}

static void addPercentiles(NamedValues &List, const Profile &P) {
  List.IsComplete = false;
  auto Add = [&](const std::string &Name, const Histogram &Latency) {
    for (unsigned Percent : {50, 99})
      if (Latency.Count)
        List.Values[{Name, 'p' + std::to_string(Percent)}].push_back(
            Latency.percentile(Percent));
  };
  std::set<PhaseKey> Keys;
  for (const PhaseTotals &Phase : P.Phases)
    if (Phase.Latency)
      Keys.insert({Phase.Name, Phase.Group});
  for (const PhaseTotals &Phase : P.Phases)
    if (Phase.Latency)
      Add(phaseLabel({Phase.Name, Phase.Group}, Keys), *Phase.Latency);
  for (const auto &[Kind, Totals] : P.UnitKinds)
    Add(Kind.empty() ? "units" : Kind + " units", Totals.Latency);
}

static void addCounters(NamedValues &List, const Profile &P) {
  // Another format may have had no place for them.
  List.IsComplete &= P.Origin.Sources.empty() || !P.Counters.empty();
  for (const CounterValue &Counter : P.Counters)
    List.Values[{Counter.Name, Counter.Group}].push_back(Counter.Value);
}

void Lists::add(const Profile &P) {
  addProcess((*this)[ListKind::Process], P);
  addUnits((*this)[ListKind::Units], P);
  addSubjects((*this)[ListKind::Subjects], P);
  addPercentiles((*this)[ListKind::Percentiles], P);
  addCounters((*this)[ListKind::Counters], P);
}
