//===- UnitSections.cpp - The tables of units and inputs ------------------===//

#include "Profile/Fields.h"
#include "Profile/TableWords.h"
#include "Report/Tables/Sections.h"
#include "Report/TimeUnder.h"

using namespace phasetime;
using namespace phasetime::detail;

void Sections::unitKinds() {
  Table &T = addTable(RowKind::UnitKind, "Units by kind", "Kind");
  for (const auto &[Kind, Totals] : P.UnitKinds) {
    const Histogram &H = Totals.Latency;
    T.addRow(orUnnamed(Kind)).number(CountTitle, H.Count);
    T.number("Failed", Totals.Failed).number("Abandoned", Totals.Abandoned);
    T.duration(TimeTitle, H.SumNs).rate("Units/s", H.Count, H.SumNs);
    T.rate("Input/s", Totals.InputSize, H.SumNs);
    T.percentiles(H).duration("CPU", Totals.CpuNs);
  }
  T.dropIfUnknown("CPU");
}

void Sections::queueWaits() {
  Table &T = addTable(RowKind::UnitKind, "Time in a queue", "Kind");
  for (const auto &[Kind, Totals] : P.UnitKinds) {
    const Histogram &H = Totals.QueueWait;
    if (!H.Count)
      continue;
    T.addRow(orUnnamed(Kind)).number(CountTitle, H.Count);
    T.duration(TimeTitle, H.SumNs).percentiles(H);
  }
}

void Sections::reasons() {
  Table &T = addTable(RowKind::Other, "Units by reason", "Reason");
  for (const KindReason &R : rankReasons(P)) {
    T.addRow(R.Reason).number(CountTitle, R.Count);
    T.duration("Wasted", R.WastedNs).text("Kind", R.Kind);
  }
}

void detail::addUnitRow(Table &T, const Profile &P, const UnitRecord &U,
                        const PhaseLabels &Labels) {
  T.addRow(unitLabel(U), describePhases(U, Labels));
  T.duration(TimeTitle, U.TotalNs).lowerBoundIf(unitsAreLowerBounds(P));
}

void Sections::units(std::string_view Title,
                     const std::vector<UnitRecord> &Units) {
  Table &T = addTable(RowKind::Work, Title, "Unit", "Phases");
  const auto Listed = firstFew(Units, Options.NumSlowest);
  for (const UnitRecord &U : Listed) {
    addUnitRow(T, P, U, Labels);
    T.Rows.back().Target = shownName(U.Name);
    T.Rows.back().File = U.File;
    for (const UnitRecord &Other : Listed)
      T.ShowsFiles |=
          Other.Name == U.Name && Other.File != U.File && !isPinned(P.Origin);
    T.duration("Usual", U.UsualNs);
    T.duration("CPU", U.CpuNs).duration("Queued", U.QueueWaitNs);
    T.number("Input", U.InputSize).number("Output", U.OutputSize);
    T.text("Kind", U.Kind);
  }
  for (const char *Column : {"Usual", "CPU", "Queued"})
    T.dropIfUnknown(Column);
}

void Sections::slowestUnitsByPhase() {
  // With one phase, the slowest units are these.
  if (P.Phases.size() == 1)
    return;
  constexpr size_t MaxPhaseWidth = 44;
  const size_t UnitsEach =
      Options.ShowUnitDetails ? Profile::MaxSlowestInPhase : 1;
  Table &T = addTable(RowKind::Work, "Slowest units by phase", "Unit");
  if (!isReproducible(P.Origin))
    T.Caption = "By self time";
  size_t NumListed = 0;
  for (PhaseIndex I : Rows.Shown) {
    const std::vector<UnitShare> &Shares = P.Phases[I].SlowestUnits;
    if (!Shares.empty() && NumListed++ == Options.NumSlowest)
      return;
    for (const UnitShare &Share : firstFew(Shares, UnitsEach)) {
      T.addRow(shownName(Share.Name)).duration(TimeTitle, Share.Ns);
      T.Rows.back().File = Share.File;
      T.text(PhaseTitle, Labels[I]).width(0, MaxPhaseWidth);
      T.text("Kind", Share.Kind);
    }
  }
}

void Sections::repeatedUnits() {
  Table &T = addTable(RowKind::Work, "Most repeated units", "Unit");
  if (P.RepeatsAreLowerBounds)
    T.Caption = std::string("There were too many names to follow, so ") +
                (isPinned(P.Origin) ? "these" : "some") + " are lower bounds";
  for (const RepeatedUnit &U : firstFew(P.RepeatedUnits, Options.NumSlowest)) {
    const bool IsBound = isLowerBound(P, U);
    T.addRow(shownName(U.Name))
        .number(CountTitle, U.Count)
        .lowerBoundIf(IsBound);
    T.duration(TimeTitle, U.TotalNs).lowerBoundIf(IsBound);
    T.text("Kinds", joined(U.Kinds, ", "));
  }
}

void Sections::slowestInputs() {
  if (P.NumInputs < 2)
    return;
  Table &T = addTable(RowKind::Work, "Slowest inputs", "File");
  T.Caption = "Merged from " + plural(P.NumInputs, "input");
  if (P.TotalCpuNs)
    T.Caption += ", by CPU time";
  for (const InputRecord &Input :
       firstFew(P.SlowestInputs, Options.NumSlowest)) {
    T.addRow(Input.Name, Input.SourceFile);
    T.Rows.back().Target = Input.SourceFile;
    T.share(TimeTitle, Input.TotalNs, inputNs(P));
    if (!Input.SourceFile.empty())
      T.DetailTitle = "Source";
  }
}
