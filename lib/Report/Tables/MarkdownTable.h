//===- MarkdownTable.h - Tables as GitHub-flavoured Markdown ----*- C++ -*-===//

#ifndef PHASETIME_LIB_REPORT_TABLES_MARKDOWNTABLE_H
#define PHASETIME_LIB_REPORT_TABLES_MARKDOWNTABLE_H

#include "Report/Tables/Table.h"

namespace phasetime::detail {

struct MarkdownStyle {
  TimeUnit Unit = TimeUnit::Seconds;
  /// Whether each row starts with its name, as a markdownCode().
  bool NamesAsCode = false;
};

/// Draws \p Tables, each under a heading if it has a title, with a blank line
/// between them. The first heading is a level above the others.
void writeMarkdownTables(TextStream OS, const std::vector<Table> &Tables,
                         const MarkdownStyle &Style = {});

/// Returns terminalSafe(Name), escaped for a cell of a Markdown table.
std::string markdownSafe(std::string_view Name);

/// Returns \p Name, shortened to 150 bytes, as a code span. A user can copy
/// that, since it needs no hidden spaces.
std::string markdownCode(std::string_view Name);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_TABLES_MARKDOWNTABLE_H
