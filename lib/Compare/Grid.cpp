//===- Grid.cpp - Tables of comparisons -----------------------------------===//

#include "Compare/Grid.h"

#include <cmath>

using namespace phasetime;
using namespace phasetime::compare;
using llvm::StringRef;
using phasetime::detail::NumberText;

Grid::Grid(StringRef Title, llvm::ArrayRef<StringRef> Columns,
           StringRef NameTitle) {
  Head.Title = Title;
  Head.NameTitle = NameTitle;
  for (StringRef Column : Columns)
    Head.Columns.push_back({Column});
}

void Grid::addRow(std::vector<std::string> Cells, std::string Name,
                  bool IsTotal) {
  for (size_t I = 0; I != Cells.size(); ++I)
    Head.Columns[I].Width = std::max(Head.Columns[I].Width, Cells[I].size());
  Rows.push_back({std::move(Cells), std::move(Name), IsTotal});
}

void Grid::draw(phasetime::detail::Layout &Out) const {
  Out.beginTable(Head);
  for (const Row &R : Rows) {
    for (const std::string &Cell : R.Cells)
      Out.text(Cell);
    phasetime::detail::RowName Name{R.Name};
    Name.IsTotal = R.IsTotal;
    Out.endRow(Name);
  }
  Out.endTable();
}

std::string compare::formatFraction(double Fraction) {
  return std::string(NumberText::scaled(roundToInteger(Fraction * 1e6), 4)) +
         '%';
}

std::string compare::formatGrowth(double Fraction) {
  // The bounds from a few noisy runs can be astronomical.
  if (Fraction >= 1e4)
    return "+inf";
  std::string Digits(NumberText(std::abs(100 * Fraction), 1));
  return (Fraction < 0 && Digits != "0.0" ? '-' : '+') + Digits + '%';
}

std::string compare::formatBounds(const Interval &Growth) {
  return '[' + formatGrowth(Growth.Lower) + ", " + formatGrowth(Growth.Upper) +
         ']';
}

std::string compare::formatEstimate(const Interval &Growth) {
  return formatGrowth(Growth.Value) + ' ' + formatBounds(Growth);
}

std::string compare::formatTime(std::optional<double> Ns) {
  return Ns ? phasetime::detail::formatDuration(roundToInteger(*Ns)) : NoFigure;
}

std::string compare::formatCount(std::optional<double> Count) {
  return Count ? std::to_string(roundToInteger(*Count)) : NoFigure;
}

uint64_t compare::roundToInteger(double Value) {
  return Value >= 0x1p64 ? ~uint64_t(0)
                         : uint64_t(std::round(std::max(Value, 0.0)));
}
