//===- PageTables.cpp - A report's tables, as a page's data ---------------===//

#include "Report/Page/PageTables.h"
#include "Report/Tables/Sections.h"

#include <limits>

using namespace phasetime;
using namespace phasetime::detail;

static void writePageHead(JSONWriter &J, const Table &T) {
  J.key("title").string(terminalSafe(T.Title));
  J.key("nameTitle").string(terminalSafe(T.NameTitle));
  J.key("columns").objects(
      T.Columns,
      [&](const Column &C) {
        J.key("title").string(terminalSafe(C.Title));
        if (C.Type == CellType::Share || C.Type == CellType::DurationAndShare)
          J.key("whole").number(C.Whole);
        J.mark("isChart", C.Type == CellType::Chart);
      },
      JSONWriter::Inline);
}

static void writePageRow(JSONWriter &J, PageNames &Names, const Table &T,
                         const Row &R) {
  // An input is better known by its source file than by its report's.
  bool IsInput = !R.Target.empty() && R.Target == R.Detail;
  J.number(Names(IsInput ? R.Detail : R.Name));
  J.string(IsInput ? "" : terminalSafe(R.Detail));
  for (size_t I = 0; I != R.Cells.size(); ++I) {
    const Cell &C = R.Cells[I];
    if (!C.isTime() || !C.IsKnown)
      J.string(terminalSafe(T.cellText(R, I, TimeUnit::Seconds)));
    else if (C.IsLowerBound)
      J.object([&] { J.key("atLeast").number(C.Integer); });
    else
      J.number(C.Integer);
  }
}

static void writePageTable(JSONWriter &J, PageNames &Names, const Table &T) {
  auto WriteNote = [&](const std::string &Text) {
    J.object([&] { J.key("note").string(terminalSafe(Text)); });
  };
  if (T.Columns.empty())
    return;
  J.object([&] { writePageHead(J, T); });
  if (!T.Caption.empty())
    WriteNote(T.Caption + '.');
  for (const Row &R : T.Rows) {
    auto WriteRow = [&] { writePageRow(J, Names, T, R); };
    if (R.IsTotal)
      J.object([&] { J.key("total").array(WriteRow); });
    else
      J.array(WriteRow);
  }
  for (const std::string &Note : T.Notes)
    WriteNote(Note);
}

void detail::writePageTables(JSONWriter &J, PageNames &Names,
                             const std::vector<Table> &Tables) {
  J.array(
      [&] {
        for (const Table &T : Tables)
          writePageTable(J, Names, T);
      },
      JSONWriter::Lines);
}

void detail::writePageTables(JSONWriter &J, PageNames &Names, const Profile &P,
                             ReportOptions Options) {
  Options.NumSlowest = std::numeric_limits<unsigned>::max();
  std::vector<Table> Tables = reportTables(P, Options);
  // The summary has given the total already.
  Tables.front().Caption.clear();
  Tables.push_back(counterTable(P));
  writePageTables(J, Names, Tables);
}
