//===- Layout.cpp - Tables, whatever they are drawn in --------------------===//

#include "Report/Tables/Layout.h"

#include <algorithm>
#include <cassert>
#include <cmath>

using namespace phasetime;
using namespace phasetime::detail;

namespace {

struct UnitInfo {
  const char *Name;
  const char *Symbol;
  double Ns;
  int Decimals;
  /// The width of a time just below ten seconds.
  size_t Width;

  NumberText convert(uint64_t Time) const {
    return Decimals ? NumberText(double(Time) / Ns, Decimals)
                    : NumberText(Time);
  }
};

} // namespace

static const UnitInfo &infoOf(TimeUnit Unit) {
  static constexpr UnitInfo Units[] = {{"seconds", " s", 1e9, 4, 6},
                                       {"milliseconds", " ms", 1e6, 4, 9},
                                       {"microseconds", " us", 1e3, 3, 11},
                                       {"nanoseconds", " ns", 1, 0, 10}};
  return Units[size_t(Unit)];
}

void Column::fit(std::string_view Text, size_t MaxWidth) {
  Width = std::max(Width, std::min(Text.size(), MaxWidth));
}

void TableHead::addPercentiles() {
  for (const char *Name : {"p50", "p90", "p99", "Max"})
    Columns.push_back({Name, Column::Duration});
}

void Layout::beginTable(TableHead NewHead) {
  Head = std::move(NewHead);
  drawHead();
}

void Layout::addCell(std::string_view Text, std::optional<double> Value) {
  drawCell(Text, Value);
  ++NextColumn;
}

void Layout::figure(const Figure &Value) {
  if (!Value)
    return text("-----");

  const Column &C = Head.Columns[NextColumn];
  const UnitInfo &Info = infoOf(Unit);
  std::string Text;
  switch (C.Type) {
  case Column::Share: {
    // Another tool's rounding can leave a row above its total.
    NumberText Percent(percentOf(std::min(*Value, C.Whole), C.Whole), 1);
    Text = Info.convert(*Value).str();
    Text.append(" (").append(5 - Percent.str().size(), ' ');
    Text.append(Percent.str()).append("%)");
    break;
  }
  case Column::Duration:
    if (Unit == TimeUnit::Seconds) {
      Text = formatDuration(*Value);
      break;
    }
    Text = Info.convert(*Value).str();
    Text += Info.Symbol;
    break;
  case Column::Plain:
  case Column::Chart:
    Text = NumberText(*Value).str();
    break;
  }
  addCell(Text, double(*Value));
}

void Layout::rate(const Figure &Amount, uint64_t Ns) {
  if (!Amount || !Ns)
    return figure(std::nullopt);
  double PerSecond = double(*Amount) * 1e9 / double(Ns);
  addCell(NumberText(PerSecond, *Amount && PerSecond < 1 ? 3 : 1).str(),
          PerSecond);
}

void Layout::percentiles(const Histogram &H) {
  for (double Percent : {50, 90, 99, 100})
    figure(H.Count ? Figure(H.percentile(Percent)) : std::nullopt);
}

void Layout::chart(const std::vector<uint64_t> &Values) {
  constexpr int NumHeights = 8;
  uint64_t Greatest = 0;
  for (uint64_t Value : Values)
    Greatest = std::max(Greatest, Value);
  std::string Bars;
  for (uint64_t Value : Values) {
    if (!Value) {
      Bars += '.';
      continue;
    }
    // U+2581 to U+2588 are blocks of one to eight eighths.
    int Height = std::lround(double(Value) / double(Greatest) * NumHeights);
    Bars.append("\xe2\x96") += char(0x80 + std::max(Height, 1));
  }
  text(Bars);
}

void Layout::endRow(const RowName &Row) {
  assert(NextColumn == Head.Columns.size() && "one cell for each column");
  drawName(Row);
  NextColumn = 0;
}

std::string Layout::totalLine(const Profile &P) const {
  const UnitInfo &Info = infoOf(Unit);
  TextBuffer Out;
  Out << "Total Execution Time: " << Info.convert(P.TotalNs) << ' '
      << Info.Name;
  if (P.ElapsedNs)
    Out << " (" << Info.convert(*P.ElapsedNs) << " wall clock)";
  return Out.take();
}

size_t Layout::widthOf(const Column &C) const {
  if (C.Type == Column::Plain || C.Type == Column::Chart)
    return C.Width;
  return infoOf(Unit).Width +
         std::string_view(C.Type == Column::Share ? " (100.0%)" : " ms").size();
}
