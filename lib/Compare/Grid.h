//===- Grid.h - Tables of comparisons ---------------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_GRID_H
#define PHASETIME_LIB_COMPARE_GRID_H

#include "Compare/Stats/Statistics.h"
#include "Report/Tables/Layout.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace phasetime::compare {

/// A table of text that is kept until it is whole, to size its columns.
class Grid {
public:
  Grid(llvm::StringRef Title, llvm::ArrayRef<llvm::StringRef> Columns,
       llvm::StringRef NameTitle = "Name");

  /// Sets the line above the table.
  void setSummary(std::string Text) { Head.Summary = std::move(Text); }
  /// Adds a row, with one cell a column.
  void addRow(std::vector<std::string> Cells, std::string Name,
              bool IsTotal = false);
  void draw(detail::Layout &Out) const;

private:
  struct Row {
    std::vector<std::string> Cells;
    std::string Name;
    bool IsTotal;
  };

  detail::TableHead Head;
  std::vector<Row> Rows;
};

/// The cell for a figure that is absent.
inline constexpr const char *NoFigure = "-----";

/// Returns "2.5%" for 0.025, with no more digits than it takes.
std::string formatFraction(double Fraction);
/// Returns "+2.5%" for 0.025.
std::string formatGrowth(double Fraction);
/// Returns the bounds of a growth: "[+1.0%, +4.1%]".
std::string formatBounds(const Interval &Growth);
/// Returns a growth with its bounds: "+2.5% [+1.0%, +4.1%]".
std::string formatEstimate(const Interval &Growth);
/// Returns a median time or count, which may be absent.
std::string formatTime(std::optional<double> Ns);
std::string formatCount(std::optional<double> Count);

/// Returns the nearest integer that fits.
uint64_t roundToInteger(double Value);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_GRID_H
