//===- Sections.h - The parts of a report -----------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_TABLES_SECTIONS_H
#define PHASETIME_LIB_REPORT_TABLES_SECTIONS_H

#include "Report/Rows.h"
#include "Report/Tables/Table.h"

#include <functional>

namespace phasetime::detail {

using TableVisitor = std::function<void(Table)>;

/// Builds the tables of a report one by one, since each may be huge: first that
/// of the phases, flat or as a call tree, with the notes, and then one for each
/// other thing that \p P holds.
void forEachTable(const Profile &P, const ReportOptions &Options, bool AsTree,
                  const TableVisitor &Visit);

/// The title of each table of a kind of subject that is a host's own.
inline constexpr const char *OtherSubjectsTitle = "Slowest subjects";

/// Returns an empty table for the figures of \p P, which shows no finer times
/// than its clock had.
Table tableOf(const Profile &P, std::string_view Title,
              std::string_view NameTitle, std::string_view DetailTitle = "");

/// Adds a row with the phases and the time of a unit of \p P.
void addUnitRow(Table &T, const Profile &P, const UnitRecord &U,
                const PhaseLabels &Labels);

/// Returns the counters, which plain text lays out as LLVM does instead.
Table counterTable(const Profile &P);

/// Returns what a reader should know about the figures.
std::vector<ProfileNote> reportNotes(const Profile &P,
                                     const ReportOptions &Options,
                                     bool AsTree = false);

/// Returns one line that starts with the note's label, so that a test can match
/// or skip it.
std::string noteLine(const ProfileNote &Note);

/// Does forEachTable(). Each section adds its table, which has no columns if
/// the profile has nothing for it.
class Sections {
public:
  Sections(const Profile &P, const ReportOptions &Options,
           const TableVisitor &Visit);
  void build(bool AsTree);

private:
  void phases();
  void tree();
  void groups();
  void suspensions();
  void latencies();
  void threads();
  void series();
  void gauges();
  void unitKinds();
  void queueWaits();
  void reasons();
  void units(std::string_view Title, const std::vector<UnitRecord> &Units);
  void slowestUnitsByPhase();
  void repeatedUnits();
  void chains();
  void subjects();
  void slowestInputs();

  /// Hands the last table over, and begins another.
  Table &addTable(RowKind Kind, std::string_view Title,
                  std::string_view NameTitle = "Name",
                  std::string_view DetailTitle = "");
  /// Each adds to the last table.
  Row &phaseRow(std::string_view Name, const Figures &F, bool HasInclusive,
                const Figure &InclusiveMemory = {});
  void totalRow();
  void metricCells(const Figures &F);

  const Profile &P;
  const ReportOptions &Options;
  const TableVisitor &Visit;
  const PhaseLabels Labels;
  const PhaseRows Rows;
  /// The sum over all phases.
  Figures Sum;
  /// What inclusive times are shares of.
  uint64_t InclusiveWholeNs;
  bool ShowsInclusiveMemory = false;
  Table Last;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_TABLES_SECTIONS_H
