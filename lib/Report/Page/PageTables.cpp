//===- PageTables.cpp - A report's tables, as a page's data ---------------===//

#include "Report/Page/PageTables.h"
#include "Report/Tables/Sections.h"

#include <limits>
#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

namespace {

class DataLayout final : public Layout {
public:
  DataLayout(TextStream OS, TimeUnit Unit, JSONWriter &J, PageNames &Names)
      : Layout(OS, Unit), J(J), Names(Names) {}

  void note(std::string_view Text) override {
    J.object([&] { J.key("note").string(terminalSafe(Text)); });
  }

private:
  void drawHead() override;
  void drawCell(std::string_view Text, std::optional<double> Value) override;
  void drawName(const RowName &Row) override;

  struct Cell {
    std::string Text;
    /// Set in place of the text for a time, to which the page gives a unit.
    std::optional<double> Ns;
  };

  JSONWriter &J;
  PageNames &Names;
  /// The row so far. Its name comes last, but is written first.
  std::vector<Cell> Cells;
  bool IsFirst = true;
};

} // namespace

void DataLayout::drawHead() {
  J.object([&] {
    J.key("title").string(terminalSafe(Head.Title));
    J.key("nameTitle").string(terminalSafe(Head.NameTitle));
    J.key("columns").objects(
        Head.Columns,
        [&](const Column &C) {
          J.key("title").string(terminalSafe(C.Title));
          if (C.Type == Column::Share)
            J.key("whole").number(C.Whole);
          J.mark("isChart", C.Type == Column::Chart);
        },
        JSONWriter::Inline);
  });
  // The findings have given the total already.
  if (!std::exchange(IsFirst, false) && !Head.Summary.empty())
    note(Head.Summary + '.');
}

void DataLayout::drawCell(std::string_view Text, std::optional<double> Value) {
  if (Value && Head.Columns[NextColumn].Type != Column::Plain)
    Cells.push_back({"", Value});
  else
    Cells.push_back({terminalSafe(Text)});
}

void DataLayout::drawName(const RowName &Row) {
  auto WriteRow = [&] {
    // An input is better known by its source file than by its report's.
    bool IsInput = Head.DetailTitle == "Source" && !Row.Detail.empty();
    J.number(Names(IsInput ? Row.Detail : Row.Name));
    J.string(IsInput ? "" : terminalSafe(Row.Detail));
    for (const Cell &C : Cells) {
      if (C.Ns)
        J.number(NumberText(*C.Ns, 0));
      else
        J.string(C.Text);
    }
  };
  if (Row.IsTotal)
    J.object([&] { J.key("total").array(WriteRow); });
  else
    J.array(WriteRow);
  Cells.clear();
}

void detail::writePageTables(JSONWriter &J, PageNames &Names, const Profile &P,
                             ReportOptions Options) {
  Options.NumSlowest = std::numeric_limits<unsigned>::max();
  std::string Unused;
  DataLayout Out(Unused, Options.Unit, J, Names);
  Sections S(P, Options, Out);
  J.array(
      [&] {
        S.phases();
        S.details();
        S.counters();
      },
      JSONWriter::Lines);
}
