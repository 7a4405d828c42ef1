//===- UnitSections.cpp - The tables of units and inputs ------------------===//

#include "Report/Tables/Sections.h"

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
    Out.endRow({orUnnamed(Kind)});
  }
  Out.endTable();
}

void Sections::slowestUnits() {
  FirstFew Units(P.Units, Options.NumSlowest);
  if (Units.empty())
    return;
  constexpr size_t MaxKindWidth = 24;
  Column Kind{"Kind"};
  for (const UnitRecord &U : Units)
    Kind.Width = std::max(Kind.Width, std::min(U.Kind.size(), MaxKindWidth));

  Out.beginTable({"Slowest units",
                  {{"Time", Column::Duration}, {"Input"}, {"Output"}, Kind},
                  "Unit",
                  "Phases"});
  for (const UnitRecord &U : Units) {
    Out.figure(U.TotalNs);
    Out.figure(U.InputSize);
    Out.figure(U.OutputSize);
    Out.text(U.Kind);
    Out.endRow({unitLabel(U), describePhases(U, Labels)});
  }
  Out.endTable();
}

void Sections::slowestInputs() {
  FirstFew Inputs(P.SlowestInputs, Options.NumSlowest);
  if (P.NumInputs < 2 || Inputs.empty())
    return;
  TableHead Head{
      "Slowest inputs", {{"Time", Column::Share, P.TotalNs}}, "File"};
  Head.Summary = "Merged from " + plural(P.NumInputs, "input");
  Out.beginTable(std::move(Head));
  for (const InputRecord &Input : Inputs) {
    Out.figure(Input.TotalNs);
    Out.endRow({Input.Name});
  }
  Out.endTable();
}
