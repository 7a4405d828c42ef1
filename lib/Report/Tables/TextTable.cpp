//===- TextTable.cpp - Tables as plain text -------------------------------===//

#include "Report/Tables/TextTable.h"
#include "Report/Shorten.h"

#include "Profile/Paths.h"
#include "Report/Rows.h"
#include <algorithm>
#include <numeric>
#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

/// The space before a column. A wide cell may take one character of it.
static constexpr size_t Gap = 3;
/// The space before a name or a sentence, and for each level of a tree.
static constexpr size_t Margin = 2;
/// Long names keep this much room, to be told apart.
static constexpr size_t LeastNameWidth = 32;
/// Past this, a tree gives the level as a number, so that its size is linear.
static constexpr size_t MaxIndentedDepth = 40;

void detail::writeInked(TextStream OS, std::string_view Text, Ink Look,
                        const TextStyle &Style) {
  static constexpr const char *Codes[] = {"1", "2", "1;31", "36"};
  if (Style.Color && !Text.empty())
    OS << "\033[" << Codes[size_t(Look)] << 'm' << Text << "\033[0m";
  else
    OS << Text;
}

/// Writes \p Unsafe, \p Indent columns in, with its further lines deeper still.
static size_t writeWrapped(TextStream OS, std::string_view Unsafe,
                           size_t Indent, const TextStyle &Style,
                           size_t MaxLines) {
  std::string Text = terminalSafe(Unsafe);
  const size_t Width = Style.Width ? Style.Width : SIZE_MAX;
  const size_t LaterRoom = Width - Indent - Margin;
  size_t Line = 0;
  for (; !Text.empty(); ++Line) {
    size_t Room = Line ? LaterRoom : Width - Indent, End = Text.size();
    if (End > Room && Line + 1 != MaxLines) {
      // Break between two clauses or, failing that, two words.
      End = Text.rfind("; ", Room - 1) + 1;
      if (!End || Text.size() - End > LaterRoom)
        End = lineLength(Text, Room);
    }
    std::string Part = shorten(Text.substr(0, End), Room);
    size_t WordSize = Line ? 0 : Part.find(':') + 1;
    writeInked(OS.indent(Width - Room), Part.substr(0, WordSize), Ink::Bold,
               Style);
    OS << Part.substr(WordSize) << '\n';
    Text.erase(0, End + 1);
  }
  return Line;
}

size_t detail::writeSentence(TextStream OS, std::string_view Text,
                             const TextStyle &Style, size_t MaxLines) {
  return writeWrapped(OS, Text, Margin, Style, MaxLines);
}

/// Returns what follows the name of each row: " [main.cpp]", with as many
/// folders as tell the file from the others.
static std::vector<std::string> fileSuffixes(const Table &T) {
  const std::vector<Row> &Rows = T.Rows;
  std::vector<std::string> Files;
  for (const Row &R : Rows) {
    std::string_view File = T.ShowsFiles ? R.File : std::string_view();
    size_t Shared = 0;
    for (size_t I = 0; !File.empty() && I != Rows.size(); ++I)
      if (Rows[I].File != File)
        Shared = std::max(Shared, commonEnding(File, Rows[I].File));
    File.remove_prefix(folderOf(File.substr(0, File.size() - Shared)).size());
    Files.push_back(terminalSafe(File));
  }
  Files = shortenApart(Files, MinShortWidth);
  for (std::string &File : Files)
    File = qualified("", File);
  return Files;
}

/// Returns what stands before the name of \p R.
static std::string depthPrefix(const Row &R, const TextStyle &Style) {
  // A line also needs room for a column, the number of the level and a name.
  constexpr size_t OtherWidth = 56;
  const size_t MaxDepth =
      Style.Width
          ? std::min((Style.Width - OtherWidth) / Margin, MaxIndentedDepth)
          : MaxIndentedDepth;
  std::string Prefix(Margin * std::min(R.Depth, MaxDepth), ' ');
  if (R.Depth > MaxDepth)
    Prefix.append("[").append(NumberText(R.Depth)).append("] ");
  return Prefix;
}

namespace {

/// Draws the columns and rows of one table.
class GridWriter {
public:
  GridWriter(TextStream OS, const Table &T, const TextStyle &Style);
  void write();

private:
  size_t columnWidth(size_t I) const;
  /// Draws the names, after the columns from \p Begin up to \p End.
  void writeBlock(size_t Begin, size_t End);
  void writeCell(const Row &R, size_t I);
  void writeLinesBelow(const Row &R, size_t NameColumn, size_t Room);

  TextStream OS;
  const Table &T;
  const TextStyle &Style;
  /// Of each column, with the gap before it; 0 if it is left out.
  std::vector<size_t> Widths;
  std::vector<std::string> Names, Suffixes;
  /// The most room that a name takes, and that its prefix and suffix take.
  size_t NameWidth = 0, AffixWidth = 0;
};

} // namespace

GridWriter::GridWriter(TextStream OS, const Table &T, const TextStyle &Style)
    : OS(OS), T(T), Style(Style), Suffixes(fileSuffixes(T)) {
  for (size_t I = 0; I != T.Columns.size(); ++I)
    Widths.push_back(Gap + columnWidth(I));
  NameWidth = T.NameTitle.size() + 8;
  for (const Row &R : T.Rows) {
    AffixWidth = std::max(AffixWidth, depthPrefix(R, Style).size() +
                                          Suffixes[Names.size()].size());
    Names.push_back(terminalSafe(R.Name));
    NameWidth = std::max(NameWidth, Names.back().size());
  }
}

size_t GridWriter::columnWidth(size_t I) const {

  constexpr size_t SymbolWidth = 3, PercentWidth = 9, DurationWidth = 8;
  constexpr size_t MaxFixedTextWidth = 24, MaxCellWidth = 44;

  const Column &C = T.Columns[I];
  size_t Width = std::max(C.MinWidth, C.Title.size() + 4);
  // There is room for any time below ten seconds.
  size_t TimeWidth = inUnit(9000000000, Style.Unit, 0).str().size();
  if (C.Type == CellType::Chart)
    return Width;
  if (C.Type == CellType::Duration)
    Width = std::max(Width, TimeWidth + SymbolWidth);
  else if (C.Type == CellType::Share)
    Width = std::max(Width, TimeWidth + PercentWidth);
  else if (C.Type == CellType::DurationAndShare)
    Width = std::max(Width, DurationWidth + PercentWidth);

  // A figure first takes what it may of the gap.
  bool IsFigure = C.Type != CellType::Text && !C.MaxWidth;
  if (IsFigure && Style.HasFixedWidths)
    return Width;
  size_t Limit = C.MaxWidth             ? C.MaxWidth
                 : Style.HasFixedWidths ? MaxFixedTextWidth
                                        : MaxCellWidth;
  for (const Row &R : T.Rows)
    if (size_t Size = T.cellText(R, I, Style.Unit).size(); Size > Width)
      Width = std::max(Width, std::min(Size - IsFigure, Limit));
  return Width;
}

void GridWriter::writeCell(const Row &R, size_t I) {
  const Cell &C = R.Cells[I];
  std::string Text = T.cellText(R, I, Style.Unit);
  size_t Size = C.Type == CellType::Chart ? C.Integer : Text.size();
  Text = terminalSafe(Text);
  if (Style.Width && C.Type == CellType::Text) {
    Text = shorten(Text, std::max(Widths[I] - Gap, MinShortWidth));
    Size = Text.size();
  }
  OS.indent(std::max(Widths[I], Size + Gap - 1) - Size);
  if (C.isTime() && percentOf(C.Integer, T.Columns[I].Whole) >= 10)
    writeInked(OS, Text, Ink::Red, Style);
  else
    OS << Text;
}

void GridWriter::writeLinesBelow(const Row &R, size_t NameColumn, size_t Room) {
  if (R.Leader) {
    std::string Line =
        "  " + formatDuration(R.Leader->Ns, T.ResolutionNs) + " in ";
    Line += shorten(terminalSafe(shownName(R.Leader->Name)),
                    std::max(Room - Line.size(), MinShortWidth));
    writeInked(OS.indent(NameColumn), Line, Ink::Faint, Style);
    OS << '\n';
  }
  if (R.Detail.size() > (T.DetailsShortNames ? Room : 0))
    writeWrapped(OS, T.DetailTitle + ": " + R.Detail, Widths.front() + Gap,
                 Style, SIZE_MAX);
}

void GridWriter::writeBlock(size_t Begin, size_t End) {
  std::string Head;
  for (size_t I = Begin; I != End; ++I) {
    if (!Widths[I])
      continue;
    std::string_view Title = T.Columns[I].Title;
    size_t Dashes = Widths[I] - Gap - Title.size();
    char Dash = Title.empty() ? ' ' : '-';
    Head.append(Gap, ' ').append(Dashes / 2, Dash).append(Title);
    Head.append(Dashes - Dashes / 2, Dash);
  }
  const size_t NameColumn = Head.size() + Margin;
  const size_t Room = Style.Width ? Style.Width - NameColumn : SIZE_MAX;
  Head += "  --- " + shorten(terminalSafe(T.NameTitle), Room - 8);
  writeInked(OS, Head.append(" ---"), Ink::Bold, Style);
  OS << '\n';

  std::vector<std::string> Short = shortenApart(
      Names, std::max(Room, MinShortWidth + AffixWidth) - AffixWidth);
  for (size_t Y = 0; Y != T.Rows.size(); ++Y) {
    const Row &R = T.Rows[Y];
    for (size_t I = Begin; I != End; ++I)
      if (Widths[I])
        writeCell(R, I);
    if (!T.StandIn.empty() && R.Detail.size() > Room)
      Short[Y] = T.StandIn;
    OS.indent(Margin) << depthPrefix(R, Style) << Short[Y];
    writeInked(OS, Suffixes[Y], Ink::Faint, Style);
    OS << '\n';
    if (!Begin)
      writeLinesBelow(R, NameColumn, Room);
  }
}

void GridWriter::write() {
  if (!T.Title.empty())
    writeBanner(OS, terminalSafe(T.Title));
  if (!T.Caption.empty()) {
    writeSentence(OS, T.Caption, Style);
    OS << '\n';
  }
  const size_t Reserved =
      Margin + std::min(NameWidth + AffixWidth,
                        std::max(T.KeepsOneBlock ? 0 : LeastNameWidth,
                                 MinShortWidth + AffixWidth));
  const size_t Room = Style.Width ? Style.Width - Reserved : SIZE_MAX;
  if (std::accumulate(Widths.begin(), Widths.end(), size_t(0)) > Room)
    for (size_t I = 1; I != Widths.size(); ++I)
      if (T.isUnknown(I))
        Widths[I] = 0;
  for (size_t Begin = 0, End = 0; Begin != Widths.size(); Begin = End) {
    size_t Used = Widths[End++];
    while (End != Widths.size() && (!Widths[End] || Used + Widths[End] <= Room))
      Used += Widths[End++];
    if (Begin)
      OS << '\n';
    writeBlock(Begin, End);
  }
}

void detail::writeTextTables(TextStream OS, const std::vector<Table> &Tables,
                             const TextStyle &Style) {
  std::string_view Separator;
  for (const Table &T : Tables) {
    if (!T.Columns.empty())
      GridWriter(OS << std::exchange(Separator, "\n"), T, Style).write();
    if (!T.Notes.empty())
      OS << std::exchange(Separator, "\n");
    for (const std::string &Note : T.Notes)
      writeSentence(OS, Note, Style);
  }
}
