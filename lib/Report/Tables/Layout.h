//===- Layout.h - Tables of text, drawn as they end -------------*- C++ -*-===//
//
// Only Compare/Grid.h uses this, and both go once Compare builds Tables.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_REPORT_TABLES_LAYOUT_H
#define PHASETIME_LIB_REPORT_TABLES_LAYOUT_H

#include "Report/Tables/MarkdownTable.h"
#include "Report/Tables/TextTable.h"

namespace phasetime::detail {

struct TableHead {
  struct Heading {
    std::string_view Title;
    size_t Width = 0;
  };
  std::string_view Title, NameTitle;
  std::vector<Heading> Columns;
  std::string Summary;
};

struct RowName {
  std::string_view Name;
  bool IsTotal = false;
};

class Layout {
public:
  Layout(TextStream OS, TimeUnit) : OS(OS) {}
  void beginTable(const TableHead &NewHead) {
    Head = NewHead;
    Tables.emplace_back(Head.Title, Head.NameTitle).Caption = Head.Summary;
  }
  void text(std::string_view Text) { Cells.push_back(Text); }
  void endRow(const RowName &Name) {
    Table &T = Tables.back().addRow(Name.Name);
    T.Rows.back().IsTotal = Name.IsTotal;
    for (size_t I = 0; I != Cells.size(); ++I)
      T.text(Head.Columns[I].Title, Cells[I]);
    Cells.clear();
  }
  void endTable() {}
  void note(std::string_view Text) { Tables.back().Notes.emplace_back(Text); }

protected:
  TextStream OS;
  TableHead Head;
  std::vector<std::string_view> Cells;
  std::vector<Table> Tables = {Table()};
};

struct TextLayout : Layout {
  using Layout::Layout;
  ~TextLayout() { writeTextTables(OS, Tables); }
};

struct MarkdownLayout : Layout {
  using Layout::Layout;
  ~MarkdownLayout() { writeMarkdownTables(OS, Tables); }
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_REPORT_TABLES_LAYOUT_H
