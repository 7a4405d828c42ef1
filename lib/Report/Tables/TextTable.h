//===- TextTable.h - Tables as plain text -----------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_TABLES_TEXTTABLE_H
#define PHASETIME_LIB_REPORT_TABLES_TEXTTABLE_H

#include "Report/Tables/Table.h"

namespace phasetime::detail {

/// The columns that a terminal is taken to have.
inline constexpr size_t ScreenWidth = 100;

struct TextStyle {
  TimeUnit Unit = TimeUnit::Seconds;
  /// Unless 0, no line is wider: names are shortened, sentences are wrapped,
  /// and a table that is too wide loses its columns of unknown figures and goes
  /// on in a second block. At least 80.
  size_t Width = 0;
  bool Color = false;
  /// Whether no figure may widen its column, as tests that match the text need.
  bool HasFixedWidths = false;
};

/// Draws \p Tables as LLVM's timers do, with a blank line between them.
void writeTextTables(TextStream OS, const std::vector<Table> &Tables,
                     const TextStyle &Style = {});

/// Writes a sentence as a note of a table is written. What \p MaxLines cannot
/// hold is shortened. Returns the number of lines.
size_t writeSentence(TextStream OS, std::string_view Text,
                     const TextStyle &Style, size_t MaxLines = SIZE_MAX);

enum class Ink { Bold, Faint, Red, Cyan };

/// Writes \p Text, in \p Look if the style has colours.
void writeInked(TextStream OS, std::string_view Text, Ink Look,
                const TextStyle &Style);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_TABLES_TEXTTABLE_H
