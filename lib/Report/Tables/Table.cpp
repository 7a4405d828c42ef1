//===- Table.cpp - A table as a value -------------------------------------===//

#include "Report/Tables/Table.h"
#include "Profile/TableWords.h"

#include <algorithm>
#include <cassert>
#include <cmath>

using namespace phasetime;
using namespace phasetime::detail;

Table::Table(std::string_view Title, std::string_view NameTitle,
             std::string_view DetailTitle)
    : Title(Title), NameTitle(NameTitle), DetailTitle(DetailTitle) {}

// Out of line, so that each builder of a table does not get a copy of these.
Table::Table(Table &&) noexcept = default;
Table &Table::operator=(Table &&) noexcept = default;
Table::~Table() = default;

Table &Table::addRow(std::string_view Name, std::string_view Detail) {
  assert((Rows.empty() || Rows.back().Cells.size() == Columns.size()) &&
         "one cell for each column");
  Row &R = Rows.emplace_back();
  R.Name = Name;
  R.Detail = Detail;
  R.Cells.reserve(Columns.size());
  return *this;
}

Cell &Table::addCell(std::string_view Column, CellType Type, Figure Value) {
  std::vector<Cell> &Cells = Rows.back().Cells;
  if (Cells.size() == Columns.size())
    Columns.push_back({Column, Type});
  assert(Columns[Cells.size()].Title == Column && "columns in one order");
  Cell &New = Cells.emplace_back();
  New.Type = Type;
  New.IsKnown = Value.has_value();
  New.Integer = Value.value_or(0);
  return New;
}

size_t Table::lastColumn() const { return Rows.back().Cells.size() - 1; }

Table &Table::text(std::string_view Column, std::string_view Text) {
  addCell(Column, CellType::Text, 0).Text = Text;
  return *this;
}

Table &Table::number(std::string_view Column, Figure Value) {
  addCell(Column, CellType::Number, Value);
  return *this;
}

Table &Table::bytes(std::string_view Column, Figure Value) {
  addCell(Column, CellType::Bytes, Value);
  return *this;
}

Table &Table::duration(std::string_view Column, Figure Ns) {
  addCell(Column, CellType::Duration, Ns);
  return *this;
}

Table &Table::share(std::string_view Column, Figure Ns, uint64_t WholeNs,
                    CellType Type) {
  addCell(Column, Type, Ns);
  Columns[lastColumn()].Whole = WholeNs;
  return *this;
}

Table &Table::rate(std::string_view Column, Figure Amount, uint64_t Ns) {
  Cell &New = addCell(Column, CellType::Rate, Ns ? Amount : std::nullopt);
  if (New.IsKnown)
    New.Real = double(New.Integer) * 1e9 / double(Ns);
  return *this;
}

Table &Table::growth(std::string_view Column, std::optional<double> Fraction) {
  Cell &New = addCell(Column, CellType::Growth, std::nullopt);
  New.IsKnown = Fraction.has_value();
  New.Real = Fraction.value_or(0);
  return *this;
}

Table &Table::chart(std::string_view Column,
                    const std::vector<uint64_t> &Values) {
  constexpr int NumHeights = 8;
  uint64_t Greatest = 0;
  for (uint64_t Value : Values)
    Greatest = std::max(Greatest, Value);
  std::string &Bars = addCell(Column, CellType::Chart, Values.size()).Text;
  for (uint64_t Value : Values) {
    if (!Value) {
      Bars += '.';
      continue;
    }
    // U+2581 to U+2588 are blocks of one to eight eighths.
    int Height = std::lround(double(Value) / double(Greatest) * NumHeights);
    Bars.append("\xe2\x96") += char(0x80 + std::max(Height, 1));
  }
  return width(Values.size());
}

Table &Table::percentiles(const Histogram &H) {
  for (const Percentile &P : Percentiles)
    duration(P.Title, H.Count ? Figure(H.percentile(P.Percent)) : std::nullopt);
  return *this;
}

Table &Table::lowerBoundIf(bool Condition) {
  Rows.back().Cells.back().IsLowerBound = Condition;
  return *this;
}

Table &Table::blankIf(bool Condition) {
  if (Condition)
    Rows.back().Cells.back() = Cell();
  return *this;
}

Table &Table::width(size_t Min, size_t Max) {
  Columns[lastColumn()].MinWidth = Min;
  Columns[lastColumn()].MaxWidth = Max;
  return *this;
}

bool Table::isUnknown(size_t I) const {
  bool HasDashes = false;
  for (const Row &R : Rows) {
    const Cell &C = R.Cells[I];
    if (C.IsKnown && (C.Type != CellType::Text || !C.Text.empty()))
      return false;
    HasDashes |= !C.IsKnown;
  }
  return HasDashes;
}

void Table::dropIfUnknown(std::string_view Column) {
  size_t I = 0;
  while (I != Columns.size() && Columns[I].Title != Column)
    ++I;
  if (I == Columns.size() || !isUnknown(I))
    return;
  Columns.erase(Columns.begin() + I);
  for (Row &R : Rows)
    R.Cells.erase(R.Cells.begin() + I);
}

NumberText detail::inUnit(uint64_t Ns, TimeUnit Unit, uint64_t ResolutionNs) {
  if (Unit == TimeUnit::Nanoseconds)
    return NumberText(Ns);
  const TimeUnitInfo &Info = TimeUnits[size_t(Unit)];
  return {double(Ns) / double(Info.Ns), int(Info.decimals(ResolutionNs))};
}

std::string Table::cellText(const Row &R, size_t I, TimeUnit Unit) const {
  const Cell &C = R.Cells[I];
  if (!C.IsKnown)
    return UnknownMark;
  std::string Text = C.IsLowerBound ? LowerBoundMark : "";
  // A time that may be greater is not said to be less than the clock's step.
  const uint64_t StepNs =
      C.IsLowerBound && C.Integer < ResolutionNs ? 0 : ResolutionNs;
  switch (C.Type) {
  case CellType::Text:
  case CellType::Chart:
    return C.Text;
  case CellType::Number:
    return Text.append(NumberText(C.Integer));
  case CellType::Bytes:
    return Text.append(formatBytes(C.Integer));
  case CellType::Rate:
    return Text.append(NumberText(C.Real, C.Real > 0 && C.Real < 1 ? 3 : 1));
  case CellType::Growth:
    return Text.append(formatGrowth(C.Real));
  case CellType::Duration:
    if (Unit == TimeUnit::Seconds)
      return Text.append(formatDuration(C.Integer, StepNs));
    return Text.append(C.Integer < StepNs, '<')
        .append(inUnit(std::max(C.Integer, StepNs), Unit, StepNs))
        .append(" ")
        .append(TimeUnits[size_t(Unit)].Symbol);
  case CellType::Share:
    Text.append(inUnit(C.Integer, Unit, ResolutionNs));
    break;
  case CellType::DurationAndShare:
    Text.append(formatDuration(C.Integer, StepNs));
    break;
  }
  const std::string Percent = formatPercent(C.Integer, Columns[I].Whole);
  return Text.append(" (").append(6 - Percent.size(), ' ').append(Percent) +=
         ')';
}
