//===- UnitSections.cpp - The tables of units and inputs ------------------===//

#include "Profile/Fields.h"
#include "Profile/Sort.h"
#include "Report/Tables/Sections.h"

#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

void Sections::unitKinds() {
  if (P.UnitKinds.empty())
    return;
  TableHead Head{"Units by kind",
                 {{"Count"},
                  {"Failed"},
                  {"Abandoned"},
                  {"Time", Column::Duration},
                  {"Units/s"},
                  {"Input/s"}},
                 "Kind"};
  Head.addPercentiles();
  bool HasCpu = false;
  for (const auto &Entry : P.UnitKinds)
    HasCpu |= Entry.second.CpuNs.has_value();
  if (HasCpu)
    Head.Columns.push_back({"CPU", Column::Duration});
  Out.beginTable(std::move(Head));
  for (const auto &[Kind, Totals] : P.UnitKinds) {
    const Histogram &H = Totals.Latency;
    Out.figure(H.Count);
    Out.figure(Totals.Failed);
    Out.figure(Totals.Abandoned);
    Out.figure(H.SumNs);
    Out.rate(H.Count, H.SumNs);
    Out.rate(Totals.InputSize, H.SumNs);
    Out.percentiles(H);
    if (HasCpu)
      Out.figure(Totals.CpuNs);
    Out.endRow({orUnnamed(Kind)});
  }
  Out.endTable();
}

void Sections::queueWaits() {
  bool HasBegun = false;
  for (const auto &[Kind, Totals] : P.UnitKinds) {
    const Histogram &H = Totals.QueueWait;
    if (!H.Count)
      continue;
    if (!std::exchange(HasBegun, true)) {
      TableHead Head{
          "Time in a queue", {{"Count"}, {"Time", Column::Duration}}, "Kind"};
      Head.addPercentiles();
      Out.beginTable(std::move(Head));
    }
    Out.figure(H.Count);
    Out.figure(H.SumNs);
    Out.percentiles(H);
    Out.endRow({orUnnamed(Kind)});
  }
  if (HasBegun)
    Out.endTable();
}

void Sections::reasons() {
  struct Row {
    std::string_view Kind, Reason;
    ReasonTotals Totals;
  };
  std::vector<Row> List;
  Column KindColumn{"Kind"};
  for (const auto &[Kind, OfKind] : P.UnitKinds)
    for (const auto &[Reason, Totals] : OfKind.Reasons) {
      List.push_back({Kind, Reason, Totals});
      KindColumn.fit(Kind);
    }
  if (List.empty())
    return;
  sortBy(List, [](const Row &A, const Row &B) {
    return std::pair(A.Totals.WastedNs, A.Totals.Count) >
           std::pair(B.Totals.WastedNs, B.Totals.Count);
  });

  Out.beginTable({"Units by reason",
                  {{"Count"}, {"Wasted", Column::Duration}, KindColumn},
                  "Reason"});
  for (const Row &R : List) {
    Out.figure(R.Totals.Count);
    Out.figure(R.Totals.WastedNs);
    Out.text(R.Kind);
    Out.endRow({R.Reason});
  }
  Out.endTable();
}

/// Writes a table of \p Units, unless there are none.
static void writeUnitTable(Layout &Out, std::string_view Title,
                           FirstFew<UnitRecord> Units,
                           const PhaseLabels &Labels) {
  if (Units.empty())
    return;
  TableHead Head{Title, {{"Time", Column::Duration}}, "Unit", "Phases"};
  std::vector<Figure UnitRecord::*> Members;
  auto AddIfKnown = [&](std::string_view Name, Figure UnitRecord::*Member) {
    if (std::none_of(Units.begin(), Units.end(),
                     [&](const UnitRecord &U) { return U.*Member; }))
      return;
    Head.Columns.push_back({Name, Column::Duration});
    Members.push_back(Member);
  };
  AddIfKnown("Usual", &UnitRecord::UsualNs);
  AddIfKnown("CPU", &UnitRecord::CpuNs);
  AddIfKnown("Queued", &UnitRecord::QueueWaitNs);
  for (const char *Name : {"Input", "Output", "Kind"})
    Head.Columns.push_back({Name});
  for (const UnitRecord &U : Units)
    Head.Columns.back().fit(U.Kind);

  Out.beginTable(std::move(Head));
  for (const UnitRecord &U : Units) {
    Out.figure(U.TotalNs);
    for (Figure UnitRecord::*Member : Members)
      Out.figure(U.*Member);
    Out.figure(U.InputSize);
    Out.figure(U.OutputSize);
    Out.text(U.Kind);
    Out.endRow({unitLabel(U), describePhases(U, Labels)});
  }
  Out.endTable();
}

void Sections::slowestUnits() {
  writeUnitTable(Out, "Slowest units", {P.Units, Options.NumSlowest}, Labels);
}

void Sections::slowForSize() {
  writeUnitTable(Out, "Units slow for their size",
                 {P.SlowForSize, Options.NumSlowest}, Labels);
}

bool Sections::showsUnitDetails() const {
  return Options.ShowUnitDetails || !isReproducible(P);
}

void Sections::slowestUnitsByPhase() {
  // With one phase, the slowest units are these.
  if (!showsUnitDetails() || P.Phases.size() == 1)
    return;
  auto UnitsOf = [&](PhaseIndex I) {
    return FirstFew(P.Phases[I].SlowestUnits,
                    Options.ShowUnitDetails ? Profile::MaxSlowestInPhase : 1);
  };
  constexpr size_t MaxPhaseWidth = 44;
  std::vector<PhaseIndex> Listed;
  Column KindColumn{"Kind"}, PhaseColumn{"Phase"};
  for (PhaseIndex I : Rows.Shown) {
    if (UnitsOf(I).empty() || Listed.size() == Options.NumSlowest)
      continue;
    Listed.push_back(I);
    PhaseColumn.fit(Labels[I], MaxPhaseWidth);
    for (const UnitShare &Share : UnitsOf(I))
      KindColumn.fit(Share.Kind);
  }
  if (Listed.empty())
    return;

  Out.beginTable({"Slowest units by phase",
                  {{"Time", Column::Duration}, PhaseColumn, KindColumn},
                  "Unit"});
  for (PhaseIndex I : Listed) {
    for (const UnitShare &Share : UnitsOf(I)) {
      Out.figure(Share.Ns);
      Out.text(Labels[I]);
      Out.text(Share.Kind);
      Out.endRow({demangled(orUnnamed(Share.Name))});
    }
  }
  Out.endTable();
}

void Sections::repeatedUnits() {
  FirstFew Units(P.RepeatedUnits, Options.NumSlowest);
  if (Units.empty() || !showsUnitDetails())
    return;
  Column Kinds{"Kinds"};
  for (const RepeatedUnit &U : Units)
    Kinds.fit(joined(U.Kinds, ", "));
  TableHead Head{"Most repeated units",
                 {{"Count"}, {"Time", Column::Duration}, Kinds},
                 "Unit"};
  if (P.RepeatsAreLowerBounds)
    Head.Summary =
        "There were too many names to follow, so these are lower bounds";
  Out.beginTable(std::move(Head));
  for (const RepeatedUnit &U : Units) {
    Out.figure(U.Count);
    Out.figure(U.TotalNs);
    Out.text(joined(U.Kinds, ", "));
    Out.endRow({demangled(U.Name)});
  }
  Out.endTable();
}

void Sections::slowestInputs() {
  FirstFew Inputs(P.SlowestInputs, Options.NumSlowest);
  if (P.NumInputs < 2 || Inputs.empty())
    return;
  TableHead Head{
      "Slowest inputs", {{"Time", Column::Share, P.TotalNs}}, "File"};
  for (const InputRecord &Input : Inputs)
    if (!Input.SourceFile.empty())
      Head.DetailTitle = "Source";
  Head.Summary = "Merged from " + plural(P.NumInputs, "input");
  Out.beginTable(std::move(Head));
  for (const InputRecord &Input : Inputs) {
    Out.figure(Input.TotalNs);
    Out.endRow({Input.Name, Input.SourceFile});
  }
  Out.endTable();
}
