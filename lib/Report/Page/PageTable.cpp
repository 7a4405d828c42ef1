//===- PageTable.cpp - A table, as a page's data --------------------------===//

#include "Report/Page/Page.h"
#include "Report/Rows.h"

using namespace phasetime;
using namespace phasetime::detail;

static void writePageColumn(JSONWriter &J, const Column &C) {
  J.key("title").string(terminalSafe(C.Title));
  if (C.Type == CellType::Share || C.Type == CellType::DurationAndShare)
    J.key("whole").number(C.Whole);
  J.mark("isTime", Cell{C.Type}.isTime());
  J.mark("isText", C.Type == CellType::Text);
  J.mark("isChart", C.Type == CellType::Chart);
}

static void writePageCell(JSONWriter &J, const Table &T, const Row &R,
                          size_t I) {
  const Cell &C = R.Cells[I];
  auto Text = [&] { return terminalSafe(T.cellText(R, I, TimeUnit::Seconds)); };
  if (C.Type == CellType::Text || C.Type == CellType::Chart)
    return J.string(Text());
  bool IsPlain = C.isTime() || C.Type == CellType::Number;
  if (C.IsKnown && IsPlain && !C.IsLowerBound)
    return J.number(C.Integer);
  J.object([&] {
    if (!C.IsKnown)
      return;
    J.key("value").number(C.Type == CellType::Rate ? NumberText(C.Real, 3)
                                                   : NumberText(C.Integer));
    J.mark("isLowerBound", C.IsLowerBound);
    if (!IsPlain)
      J.key("text").string(Text());
  });
}

static void writePageRow(JSONWriter &J, Topics &Numbers, const Table &T,
                         const Row &R) {
  std::string_view Name = R.Target.empty() ? R.Name : R.Target;
  // An input is better known by its source file than by its report's.
  bool IsKnownByDetail = R.Detail == Name;
  J.number(Numbers(T.Kind, Name, R.File));
  J.object([&] {
    if (R.Name != Name && !IsKnownByDetail)
      J.key("label").string(terminalSafe(R.Name));
    if (!IsKnownByDetail)
      J.optional("detail", terminalSafe(R.Detail));
    if (T.ShowsFiles && !R.File.empty())
      J.key("file").number(Numbers.work(R.File));
    if (R.Leader) {
      J.key("leader").number(
          Numbers.work(shownName(R.Leader->Name), R.Leader->File));
      J.key("leaderNs").number(R.Leader->Ns);
    }
  });
  for (size_t I = 0; I != R.Cells.size(); ++I)
    writePageCell(J, T, R, I);
}

void detail::writePageTable(JSONWriter &J, Topics &Numbers, const Table &T) {
  J.key("title").string(terminalSafe(T.Title));
  J.key("nameTitle").string(terminalSafe(T.NameTitle));
  J.key("columns").objects(
      T.Columns, [&](const Column &C) { writePageColumn(J, C); },
      JSONWriter::Inline);
  auto WriteRow = [&](const Row &R) {
    J.array([&] { writePageRow(J, Numbers, T, R); });
  };
  J.key("rows").array([&] {
    for (const Row &R : T.Rows)
      if (!R.IsTotal)
        WriteRow(R);
  });
  if (!T.Rows.empty() && T.Rows.back().IsTotal) {
    J.key("total");
    WriteRow(T.Rows.back());
  }
  J.key("notes").array([&] {
    if (!T.Caption.empty())
      J.string(terminalSafe(T.Caption + '.'));
    for (const std::string &Note : T.Notes)
      J.string(terminalSafe(Note));
  });
}
