//===- Sections.h - The parts of a report -----------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_TABLES_SECTIONS_H
#define PHASETIME_LIB_REPORT_TABLES_SECTIONS_H

#include "Report/Rows.h"
#include "Report/Tables/Layout.h"

namespace phasetime::detail {

/// Writes the tables of a report. Apart from phases() and tree(), each writes
/// nothing if the profile has nothing for it.
class Sections {
public:
  Sections(const Profile &P, const ReportOptions &Options, Layout &Out);

  void phases();
  void tree();
  /// Writes the notes and the tables that follow phases() or tree().
  void details();
  void counters();
  void notes();

private:
  void groups();
  void suspensions();
  void latencies();
  void threads();
  void series();
  void gauges();
  void unitKinds();
  void queueWaits();
  void reasons();
  void slowestUnits();
  void slowestUnitsByPhase();
  void slowForSize();
  void repeatedUnits();
  void subjects();
  void slowestInputs();

  void beginPhaseTable(std::string_view Title);
  void phaseRow(const Figures &F, const RowName &Row, bool HasInclusive,
                const Figure &InclusiveMemory = {});
  void endPhaseTable();
  void addMetricColumns(TableHead &Head) const;
  void metricCells(const Figures &F);
  /// Whether to add the tables of units that a released report did not have.
  bool showsUnitDetails() const;

  const Profile &P;
  const ReportOptions &Options;
  Layout &Out;
  const PhaseLabels Labels;
  const PhaseRows Rows;
  /// The sum over all phases.
  const Figures Sum;
  bool HasDrawnTree = false;
  bool ShowsInclusiveMemory = false;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_TABLES_SECTIONS_H
