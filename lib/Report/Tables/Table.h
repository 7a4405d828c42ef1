//===- Table.h - A table as a value -----------------------------*- C++ -*-===//
//
// Whatever shows figures in rows builds a Table, and leaves its looks to one of
// three renderers: TextTable.h, MarkdownTable.h and Page/Page.h. Each
// cell names its column, and the first row makes the columns:
//
//   Table T("Units by kind", "Kind");
//   for (const auto &[Kind, Totals] : P.UnitKinds)
//     T.addRow(Kind).number("Failed", Totals.Failed).duration("CPU", CpuNs);
//
// Every string may hold any bytes. The renderers keep it mere text.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_TABLES_TABLE_H
#define PHASETIME_LIB_REPORT_TABLES_TABLE_H

#include "Report/Text.h"
#include "phasetime/Profile/Profile.h"
#include "phasetime/Report/ReportOptions.h"

#include <memory>

namespace phasetime::detail {

/// What a cell holds. The cells of a column may differ.
enum class CellType : uint8_t {
  Text,
  /// A row of bars.
  Chart,
  Number,
  Bytes,
  /// A time. Seconds, the default unit, would round most of these to nothing,
  /// so they give way to the unit that suits each value.
  Duration,
  /// A time in the report's unit, and its percentage of Column::Whole.
  Share,
  /// A time in the unit that suits it, and that percentage.
  DurationAndShare,
  /// How many went by in each second.
  Rate,
  /// The fraction by which something grew.
  Growth
};

struct Cell {
  CellType Type = CellType::Text;
  /// False for a figure that was not measured.
  bool IsKnown = true;
  /// The true figure may be greater.
  bool IsLowerBound = false;
  /// The type tells which of these holds the cell's content.
  uint64_t Integer = 0;
  double Real = 0;
  std::string Text;

  bool isTime() const {
    return Type >= CellType::Duration && Type <= CellType::DurationAndShare;
  }
};

struct Column {
  /// It must outlive the table. A column with no title only takes up room.
  std::string_view Title;
  /// That of its first cell.
  CellType Type = CellType::Text;
  /// What its shares are parts of.
  uint64_t Whole = 0;
  /// In plain text, the least room that it takes and, unless 0, the most that
  /// it grows to.
  size_t MinWidth = 0, MaxWidth = 0;
};

/// What the rows of a table name. Things of two kinds may share a name.
enum class RowKind : uint8_t {
  Other,
  Phase,
  Group,
  UnitKind,
  /// A unit, a subject, a file or a step.
  Work
};

struct Row {
  std::string Name;
  /// The plain name of what it stands for, if Name says more or other things.
  std::string Target;
  /// More about it, under Table::DetailTitle.
  std::string Detail;
  /// The source file of what it names.
  std::string File;
  /// Unless null, the one unit that took most of its time.
  std::shared_ptr<const UnitShare> Leader;
  /// The level in a tree.
  size_t Depth = 0;
  bool IsTotal = false;
  /// One for each column.
  std::vector<Cell> Cells;
};

/// Columns of figures, and a name for each row. A table with no columns is
/// drawn as its notes alone.
struct Table {
  explicit Table(std::string_view Title = "",
                 std::string_view NameTitle = "Name",
                 std::string_view DetailTitle = "");
  Table(const Table &) = default;
  Table(Table &&) noexcept;
  Table &operator=(const Table &) = default;
  Table &operator=(Table &&) noexcept;
  ~Table();

  Table &addRow(std::string_view Name, std::string_view Detail = {});

  /// Each adds a cell to the last row. All rows must name the same columns in
  /// the same order.
  Table &text(std::string_view Column, std::string_view Text);
  Table &number(std::string_view Column, Figure Value);
  Table &bytes(std::string_view Column, Figure Value);
  Table &duration(std::string_view Column, Figure Ns);
  Table &share(std::string_view Column, Figure Ns, uint64_t WholeNs,
               CellType Type = CellType::Share);
  Table &rate(std::string_view Column, Figure Amount, uint64_t Ns);
  Table &growth(std::string_view Column, std::optional<double> Fraction);
  /// Has a bar for each value, as high as its share of the greatest.
  Table &chart(std::string_view Column, const std::vector<uint64_t> &Values);
  /// Adds four cells: p50, p90, p99 and the maximum.
  Table &percentiles(const Histogram &H);

  /// Each changes the cell that was added last, or its column.
  Table &lowerBoundIf(bool Condition);
  Table &blankIf(bool Condition);
  Table &width(size_t Min, size_t Max = 0);

  /// Returns whether column \p I has only dashes and blanks, and some dashes.
  bool isUnknown(size_t I) const;
  /// Removes the column with this title, if that holds of it.
  void dropIfUnknown(std::string_view Column);

  /// Returns what the cell of \p R in column \p I reads, as yet unescaped.
  std::string cellText(const Row &R, size_t I, TimeUnit Unit) const;

  /// A table with no title has no banner or heading.
  std::string Title;
  std::string NameTitle;
  /// Empty if no row has a detail.
  std::string DetailTitle;
  /// A line to show above the rows.
  std::string Caption;
  RowKind Kind = RowKind::Other;
  /// Whether text and Markdown show each Row::File beside the name.
  bool ShowsFiles = false;
  /// Whether a Row::Detail says what the name does, so that text has it only
  /// where a name has no room for that.
  bool DetailsShortNames = false;
  /// What then stands in place of the name, unless that is to be shortened.
  std::string_view StandIn;
  /// Whether text shortens names as far as it can, to keep the columns
  /// together.
  bool KeepsOneBlock = false;
  /// The step of its times, if the clock was coarse.
  uint64_t ResolutionNs = 0;
  std::vector<Column> Columns;
  std::vector<Row> Rows;
  /// Sentences to show below the rows.
  std::vector<std::string> Notes;

private:
  Cell &addCell(std::string_view Column, CellType Type, Figure Value);
  size_t lastColumn() const;
};

/// Returns \p Ns in \p Unit, as a Share has it, with no symbol, and no
/// decimal that is finer than \p ResolutionNs.
NumberText inUnit(uint64_t Ns, TimeUnit Unit, uint64_t ResolutionNs);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_TABLES_TABLE_H
