//===- Layout.h - Tables, whatever they are drawn in ------------*- C++ -*-===//
//
// Each section of a report is written once, against Layout. Its subclasses
// draw plain text, Markdown and HTML.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_TABLES_LAYOUT_H
#define PHASETIME_LIB_REPORT_TABLES_LAYOUT_H

#include "Report/Text.h"
#include "phasetime/Profile/Profile.h"
#include "phasetime/Report/ReportOptions.h"

namespace phasetime::detail {

struct Column {
  enum Kind {
    /// A time in the report's unit, and its percentage of Whole.
    Share,
    /// A time with its unit. Seconds, the default, would round most of these
    /// to nothing, so they give way to the unit that suits each value.
    Duration,
    /// An integer, or text.
    Plain,
    /// What Layout::chart() draws.
    Chart
  };

  std::string_view Title;
  Kind Type = Plain;
  uint64_t Whole = 0;
  /// The room that the widest cell needs, if it is more than the title's.
  size_t Width = 0;

  /// Makes room for a cell that holds \p Text, up to \p MaxWidth.
  void fit(std::string_view Text, size_t MaxWidth = 24);
};

struct TableHead {
  std::string_view Title;
  /// The columns of figures. The name follows them.
  std::vector<Column> Columns;
  std::string_view NameTitle = "Name";
  /// The title for RowName::Detail, if rows have one.
  std::string_view DetailTitle;
  /// A line to show above the table.
  std::string Summary;

  /// Adds the columns that Layout::percentiles() fills.
  void addPercentiles();
};

/// The end of a row. Its strings may hold any bytes.
struct RowName {
  std::string_view Name;
  std::string_view Detail;
  /// The level in a tree.
  size_t Depth = 0;
  bool IsTotal = false;
};

/// Takes a table as beginTable(), then for each row one cell a column and
/// endRow(), then endTable().
class Layout {
public:
  Layout(TextStream OS, TimeUnit Unit) : OS(OS), Unit(Unit) {}
  virtual ~Layout() = default;

  void beginTable(TableHead NewHead);
  /// Adds a cell in the form that its column gives, or dashes.
  void figure(const Figure &Value);
  /// Adds a cell that shows how many of something went by in each second.
  void rate(const Figure &Amount, uint64_t Ns);
  void percentiles(const Histogram &H);
  /// Adds a cell with a bar for each of \p Values, as high as its share of the
  /// greatest. The column's Width must be their number.
  void chart(const std::vector<uint64_t> &Values);
  void text(std::string_view Text) { addCell(Text, std::nullopt); }
  void endRow(const RowName &Row);
  virtual void endTable() {}

  /// Adds a remark on the table that has just ended.
  virtual void note(std::string_view Text) = 0;

  /// Returns the line that gives a profile's total and elapsed time.
  std::string totalLine(const Profile &P) const;

protected:
  virtual void drawHead() = 0;
  /// \p Value is what to sort by. NextColumn is the cell's column.
  virtual void drawCell(std::string_view Text, std::optional<double> Value) = 0;
  virtual void drawName(const RowName &Row) = 0;

  /// Returns the room that a column's usual values need.
  size_t widthOf(const Column &C) const;

  TextStream OS;
  TableHead Head;
  size_t NextColumn = 0;

private:
  void addCell(std::string_view Text, std::optional<double> Value);

  TimeUnit Unit;
};

/// Draws tables as LLVM's timers do. A table with no title has no banner.
class TextLayout final : public Layout {
public:
  using Layout::Layout;
  void note(std::string_view Text) override;

private:
  void drawHead() override;
  void drawCell(std::string_view Text, std::optional<double> Value) override;
  void drawName(const RowName &Row) override;
  /// Leaves a blank line, unless nothing has been drawn yet.
  void separate();

  std::vector<size_t> Widths;
  enum { Nothing, Table, Note } Last = Nothing;
};

/// Draws tables as GitHub-flavoured Markdown, each under a heading.
class MarkdownLayout final : public Layout {
public:
  using Layout::Layout;
  void note(std::string_view Text) override;

private:
  void drawHead() override;
  void drawCell(std::string_view Text, std::optional<double> Value) override;
  void drawName(const RowName &Row) override;

  bool IsFirst = true;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_TABLES_LAYOUT_H
