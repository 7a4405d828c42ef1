//===- TextLayout.cpp - Tables as plain text ------------------------------===//

#include "Report/Tables/Layout.h"

#include <algorithm>

using namespace phasetime;
using namespace phasetime::detail;

/// The space between columns. A wide cell may take one character of it.
static constexpr size_t Gap = 3;
/// Past this, a tree gives the level as a number, so that its size is linear.
static constexpr size_t MaxIndentedDepth = 40;

void TextLayout::separate() {
  if (Last != Nothing)
    OS << '\n';
  Last = Table;
}

void TextLayout::drawHead() {
  separate();
  if (!Head.Title.empty())
    writeBanner(OS, Head.Title);
  if (!Head.Summary.empty())
    OS << "  " << Head.Summary << "\n\n";

  Widths.clear();
  for (const Column &C : Head.Columns) {
    size_t Width = std::max(widthOf(C), C.Title.size() + 4);
    size_t Dashes = Width - C.Title.size();
    OS.indent(Gap) << std::string(Dashes / 2, '-') << C.Title
                   << std::string(Dashes - Dashes / 2, '-');
    Widths.push_back(Gap + Width);
  }
  OS << "  --- " << Head.NameTitle << " ---\n";
}

void TextLayout::drawCell(std::string_view Text, std::optional<double>) {
  const Column &C = Head.Columns[NextColumn];
  size_t Size = C.Type == Column::Chart ? C.Width : Text.size();
  size_t Width = std::max(Widths[NextColumn], Size + Gap - 1);
  writeTerminalSafe(OS.indent(Width - Size), Text);
}

void TextLayout::drawName(const RowName &Row) {
  OS.indent(2 + 2 * std::min(Row.Depth, MaxIndentedDepth));
  if (Row.Depth > MaxIndentedDepth)
    OS << '[' << Row.Depth << "] ";
  writeTerminalSafe(OS, Row.Name);
  OS << '\n';
  if (Row.Detail.empty())
    return;
  OS.indent(Widths.front() + Gap) << Head.DetailTitle << ": ";
  writeTerminalSafe(OS, Row.Detail);
  OS << '\n';
}

void TextLayout::note(std::string_view Text) {
  if (Last != Note)
    separate();
  Last = Note;
  writeTerminalSafe(OS << "  ", Text);
  OS << '\n';
}
