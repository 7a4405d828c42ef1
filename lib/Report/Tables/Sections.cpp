//===- Sections.cpp - The tables of phases and threads --------------------===//

#include "Report/Tables/Sections.h"
#include "Profile/Fields.h"
#include "Profile/Sort.h"
#include "Profile/TableWords.h"

#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

Sections::Sections(const Profile &P, const ReportOptions &Options,
                   const TableVisitor &Visit)
    : P(P), Options(Options), Visit(Visit), Labels(P), Rows(P, Options),
      Sum(sumOf(P.Phases)), InclusiveWholeNs(P.TotalNs) {
  if (P.TotalCpuNs)
    Sum.SelfCpuNs = P.TotalCpuNs;
  // Inclusive time can exceed the total: it contains the suspended time of
  // inner scopes and, in a filtered profile, phases that were left out.
  for (const PhaseTotals &Phase : P.Phases)
    InclusiveWholeNs =
        std::max(InclusiveWholeNs, Phase.InclusiveNs.value_or(0));
}

void Sections::build(bool AsTree) {
  AsTree ? tree() : phases();
  for (const ProfileNote &Note : reportNotes(P, Options, AsTree))
    Last.Notes.push_back(noteLine(Note));
  groups();
  suspensions();
  latencies();
  series();
  gauges();
  threads();
  unitKinds();
  queueWaits();
  reasons();
  units("Slowest units", P.Units);
  // A reproducible report has the two tables below only on request.
  bool HasUnitDetails = Options.ShowUnitDetails || !isReproducible(P.Origin);
  if (HasUnitDetails)
    slowestUnitsByPhase();
  units("Units slow for their size", P.SlowForSize);
  if (HasUnitDetails)
    repeatedUnits();
  chains();
  subjects();
  slowestInputs();
  Visit(std::move(Last));
}

void detail::forEachTable(const Profile &P, const ReportOptions &Options,
                          bool AsTree, const TableVisitor &Visit) {
  Sections(P, Options, Visit).build(AsTree);
}

Table detail::tableOf(const Profile &P, std::string_view Title,
                      std::string_view NameTitle,
                      std::string_view DetailTitle) {
  Table T(Title, NameTitle, DetailTitle);
  T.ResolutionNs = P.Origin.ResolutionNs.value_or(0);
  return T;
}

Table &Sections::addTable(RowKind Kind, std::string_view Title,
                          std::string_view NameTitle,
                          std::string_view DetailTitle) {
  Visit(std::exchange(Last, tableOf(P, Title, NameTitle, DetailTitle)));
  Last.Kind = Kind;
  return Last;
}

void Sections::metricCells(const Figures &F) {
  for (const MetricField &M : MetricFields) {
    if (!P.Origin.Metrics.count(M.Id))
      continue;
    if (M.isTime())
      Last.share(M.Column, F.*M.Member, (Sum.*M.Member).value_or(0));
    else
      Last.number(M.Column, F.*M.Member).width(12);
  }
}

Row &Sections::phaseRow(std::string_view Name, const Figures &F,
                        bool HasInclusive, const Figure &InclusiveMemory) {
  Table &T = Last.addRow(Name);
  for (const PhaseColumn &C : PhaseColumns) {
    const bool IsInclusive = C.Member == &Figures::InclusiveNs;
    if (C.IsTime)
      T.share(C.Title, F.*C.Member, IsInclusive ? InclusiveWholeNs : P.TotalNs);
    else
      T.number(C.Title, F.*C.Member);
    T.blankIf(IsInclusive && !HasInclusive);
  }
  metricCells(F);
  if (ShowsInclusiveMemory)
    T.number(InclusiveMemoryTitle, InclusiveMemory).blankIf(!HasInclusive);
  return T.Rows.back();
}

void Sections::totalRow() {
  const uint64_t Step = Last.ResolutionNs;
  TextStream Caption(Last.Caption);
  Caption << TotalCaption << ' ' << inUnit(P.TotalNs, Options.Unit, Step) << ' '
          << TimeUnits[size_t(Options.Unit)].Name;
  if (Figure Ns = wallClockNs(P))
    Caption << " (" << inUnit(*Ns, Options.Unit, Step) << " wall clock)";

  Figures Total = Sum;
  Total.SelfNs = P.TotalNs;
  if (P.TotalMemoryBytes)
    Total.SelfMemoryBytes = P.TotalMemoryBytes;
  if (P.Phases.empty())
    Total.Count = Total.RecursiveCount = 0;
  phaseRow(TotalName, Total, /*HasInclusive=*/false).IsTotal = true;
}

void Sections::phases() {
  addTable(RowKind::Phase, PhaseTableTitle);
  // Some subjects, picked out of a profile, have no phases to go with them.
  if (P.Phases.empty() && !P.Subjects.empty())
    return;
  for (const PhaseTotals &Phase : P.Phases)
    ShowsInclusiveMemory |= Phase.InclusiveMemoryBytes.has_value();
  for (PhaseIndex I : Rows.Shown)
    phaseRow(Labels[I], P.Phases[I], /*HasInclusive=*/true,
             P.Phases[I].InclusiveMemoryBytes);
  if (Rows.NumFolded)
    phaseRow(foldedName(Rows.NumFolded), Rows.Folded, /*HasInclusive=*/false);
  totalRow();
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
    return sortValue(A.second, Options.Sort) >
           sortValue(B.second, Options.Sort);
  });

  Table &T = addTable(RowKind::Group, "Group totals", "Group");
  for (const auto &[Name, F] : Groups) {
    T.addRow(shownGroup(Name));
    T.share(SelfTimeTitle, F.SelfNs, P.TotalNs).number(CountTitle, F.Count);
    metricCells(F);
  }
}

void Sections::suspensions() {
  // A phase that mostly waits has little self time, so this table neither
  // folds nor sorts by that.
  std::vector<PhaseIndex> Waiting;
  for (PhaseIndex I = 0; I != P.Phases.size(); ++I)
    if (P.Phases[I].SuspendedNs.value_or(0))
      Waiting.push_back(I);
  if (Options.Sort != SortKey::Name)
    sortBy(Waiting, [&](PhaseIndex A, PhaseIndex B) {
      return P.Phases[A].SuspendedNs > P.Phases[B].SuspendedNs;
    });
  Table &T = addTable(RowKind::Phase, "Suspended time");
  for (PhaseIndex I : Waiting)
    T.addRow(Labels[I]).share(SuspendedTitle, P.Phases[I].SuspendedNs,
                              Sum.SuspendedNs.value_or(0));
}

void Sections::latencies() {
  if (!P.Origin.Metrics.count(Metric::Latency))
    return;
  const Histogram None;
  Table &T = addTable(RowKind::Phase, "Phase latency");
  // The table is drawn whenever its metric is on, if only as its head.
  T.addRow("").number("Finished", {}).percentiles(None).Rows.clear();
  for (PhaseIndex I : Rows.Shown) {
    const std::optional<Histogram> &H = P.Phases[I].Latency;
    T.addRow(Labels[I]).number("Finished", H ? Figure(H->Count) : std::nullopt);
    T.percentiles(H ? *H : None);
  }
}

void Sections::threads() {
  if (!Options.ShowThreads && !P.Origin.Metrics.count(Metric::Cpu))
    return;
  Table &T = addTable(RowKind::Other, "Threads", "Thread", "In");
  for (const ThreadRecord &Thread : P.Threads) {
    Figures F = sumOf(Thread.Tree);
    T.addRow(orUnnamed(Thread.Name), describeActivity(Thread, Labels));
    T.share(SelfTimeTitle, F.SelfNs, P.TotalNs);
    metricCells(F);
    T.number(CountTitle, F.Count).number("Threads", Thread.Count);
    T.text("State", Thread.Alive ? "alive" : "exited");
  }
}

Table detail::counterTable(const Profile &P) {
  Table T("Counters", "Name", "Description");
  for (const CounterValue &C : P.Counters) {
    T.addRow(orUnnamed(C.Name), C.Description);
    T.number("Value", C.Value).text("Group", C.Group);
  }
  return T;
}
