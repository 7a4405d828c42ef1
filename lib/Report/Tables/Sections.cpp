//===- Sections.cpp - The tables of phases and threads --------------------===//

#include "Report/Tables/Sections.h"
#include "Profile/Fields.h"
#include "Profile/Sort.h"

#include <tuple>

using namespace phasetime;
using namespace phasetime::detail;

namespace {

struct MetricColumn {
  Metric Id;
  const char *Title;
  Figure Figures::*Member;
};

} // namespace

static constexpr MetricColumn MetricColumns[] = {
    {Metric::Cpu, "Self CPU", &Figures::SelfCpuNs},
    {Metric::Cycles, "Cycles", &Figures::SelfCycles},
    {Metric::Instructions, "Instructions", &Figures::SelfInstructions},
    {Metric::Memory, "Memory Bytes", &Figures::SelfMemoryBytes},
};

Sections::Sections(const Profile &P, const ReportOptions &Options, Layout &Out)
    : P(P), Options(Options), Out(Out), Labels(P), Rows(P, Options),
      Sum(sumOf(P.Phases)) {}

void Sections::addMetricColumns(TableHead &Head) const {
  for (const MetricColumn &M : MetricColumns)
    if (P.Origin.Metrics.count(M.Id))
      Head.Columns.push_back(
          {M.Title, M.Id == Metric::Cpu ? Column::Share : Column::Plain,
           (Sum.*M.Member).value_or(0), /*Width=*/12});
}

void Sections::metricCells(const Figures &F) {
  for (const MetricColumn &M : MetricColumns)
    if (P.Origin.Metrics.count(M.Id))
      Out.figure(F.*M.Member);
}

void Sections::beginPhaseTable(std::string_view Title) {
  // Inclusive time can exceed the total: it contains the suspended time of
  // inner scopes and, in a filtered profile, phases that were left out.
  uint64_t Whole = P.TotalNs;
  for (const PhaseTotals &Phase : P.Phases)
    Whole = std::max(Whole, Phase.InclusiveNs.value_or(0));

  TableHead Head{Title,
                 {{"Self Time", Column::Share, P.TotalNs},
                  {"Inclusive", Column::Share, Whole},
                  {"Count"},
                  {"Recursive"}}};
  addMetricColumns(Head);
  if (ShowsInclusiveMemory)
    Head.Columns.push_back({"Incl. Memory"});
  Head.Summary = Out.totalLine(P);
  Out.beginTable(std::move(Head));
}

void Sections::phaseRow(const Figures &F, const RowName &Row, bool HasInclusive,
                        const Figure &InclusiveMemory) {
  Out.figure(F.SelfNs);
  if (HasInclusive)
    Out.figure(F.InclusiveNs);
  else
    Out.text("");
  Out.figure(F.Count);
  Out.figure(F.RecursiveCount);
  metricCells(F);
  if (ShowsInclusiveMemory && HasInclusive)
    Out.figure(InclusiveMemory);
  else if (ShowsInclusiveMemory)
    Out.text("");
  Out.endRow(Row);
}

void Sections::endPhaseTable() {
  Figures Total = Sum;
  Total.SelfNs = P.TotalNs;
  if (P.Phases.empty())
    Total.Count = Total.RecursiveCount = 0;
  RowName Row{"Total"};
  Row.IsTotal = true;
  phaseRow(Total, Row, /*HasInclusive=*/false);
  Out.endTable();
}

void Sections::phases() {
  // Some subjects, picked out of a profile, have no phases to go with them.
  if (P.Phases.empty() && !P.Subjects.empty())
    return;
  for (const PhaseTotals &Phase : P.Phases)
    ShowsInclusiveMemory |= Phase.InclusiveMemoryBytes.has_value();
  beginPhaseTable("Phase timing report");
  for (PhaseIndex I : Rows.Shown)
    phaseRow(P.Phases[I], {Labels[I]}, /*HasInclusive=*/true,
             P.Phases[I].InclusiveMemoryBytes);
  if (Rows.NumFolded)
    phaseRow(Rows.Folded, {foldedName(Rows.NumFolded)}, /*HasInclusive=*/false);
  endPhaseTable();
}

void Sections::details() {
  notes();
  groups();
  suspensions();
  latencies();
  series();
  gauges();
  threads();
  unitKinds();
  queueWaits();
  reasons();
  slowestUnits();
  slowestUnitsByPhase();
  slowForSize();
  repeatedUnits();
  subjects();
  slowestInputs();
}

void Sections::groups() {
  std::map<std::string_view, Figures> ByName;
  for (const PhaseTotals &Phase : P.Phases)
    if (!isDeeper(Phase))
      addInto(ByName[Phase.Group], Phase);
  if (ByName.size() == ByName.count(""))
    return;

  std::vector<std::pair<std::string_view, Figures>> Groups(ByName.begin(),
                                                           ByName.end());
  for (auto &Group : Groups)
    Group.second.InclusiveNs.reset();
  sortBy(Groups, [&](auto &A, auto &B) {
    return std::pair(sortValue(B.second, Options.Sort), A.first) <
           std::pair(sortValue(A.second, Options.Sort), B.first);
  });

  TableHead Head{"Group totals",
                 {{"Self Time", Column::Share, P.TotalNs}, {"Count"}},
                 "Group"};
  addMetricColumns(Head);
  Out.beginTable(std::move(Head));
  for (const auto &[Name, F] : Groups) {
    Out.figure(F.SelfNs);
    Out.figure(F.Count);
    metricCells(F);
    Out.endRow({Name.empty() ? "(no group)" : Name});
  }
  Out.endTable();
}

void Sections::suspensions() {
  if (!Sum.SuspendedNs.value_or(0))
    return;
  Out.beginTable(
      {"Suspended time", {{"Suspended", Column::Share, *Sum.SuspendedNs}}});
  // A phase that mostly waits has little self time, so this table neither
  // folds nor sorts by that.
  std::vector<PhaseIndex> Waiting;
  for (PhaseIndex I = 0; I != P.Phases.size(); ++I)
    if (P.Phases[I].SuspendedNs.value_or(0))
      Waiting.push_back(I);
  if (Options.Sort != SortKey::Name)
    sortBy(Waiting, [&](PhaseIndex A, PhaseIndex B) {
      return std::tie(P.Phases[B].SuspendedNs, A) <
             std::tie(P.Phases[A].SuspendedNs, B);
    });
  for (PhaseIndex I : Waiting) {
    Out.figure(P.Phases[I].SuspendedNs);
    Out.endRow({Labels[I]});
  }
  Out.endTable();
}

void Sections::latencies() {
  if (!P.Origin.Metrics.count(Metric::Latency))
    return;
  TableHead Head{"Phase latency", {{"Finished"}}};
  Head.addPercentiles();
  Out.beginTable(std::move(Head));
  const Histogram None;
  for (PhaseIndex I : Rows.Shown) {
    const std::optional<Histogram> &H = P.Phases[I].Latency;
    Out.figure(H ? Figure(H->Count) : std::nullopt);
    Out.percentiles(H ? *H : None);
    Out.endRow({Labels[I]});
  }
  Out.endTable();
}

void Sections::threads() {
  if (P.Threads.empty() ||
      !(Options.ShowThreads || P.Origin.Metrics.count(Metric::Cpu)))
    return;
  TableHead Head{
      "Threads", {{"Self Time", Column::Share, P.TotalNs}}, "Thread", "In"};
  addMetricColumns(Head);
  Head.Columns.insert(Head.Columns.end(), {{"Count"}, {"Threads"}, {"State"}});
  Out.beginTable(std::move(Head));
  for (const ThreadRecord &T : P.Threads) {
    Figures F = sumOf(T.Tree);
    Out.figure(F.SelfNs);
    metricCells(F);
    Out.figure(F.Count);
    Out.figure(T.Count);
    Out.text(T.Alive ? "alive" : "exited");
    Out.endRow({orUnnamed(T.Name), describeOpenScopes(T, Labels)});
  }
  Out.endTable();
}

void Sections::counters() {
  if (P.Counters.empty())
    return;
  Out.beginTable({"Counters", {{"Value"}, {"Group"}}, "Name", "Description"});
  for (const CounterValue &C : P.Counters) {
    Out.figure(C.Value);
    Out.text(C.Group);
    Out.endRow({orUnnamed(C.Name), C.Description});
  }
  Out.endTable();
}
