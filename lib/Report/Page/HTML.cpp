//===- HTML.cpp - One self-contained page ---------------------------------===//
//
// The tables are plain HTML. Page/report.js makes them sortable and draws the
// charts from the JSON that this embeds.
//
//===----------------------------------------------------------------------===//

#include "Report/Formats.h"
#include "Report/JSONWriter.h"
#include "Report/Stacks.h"
#include "Report/Tables/Sections.h"
#include "llvm/ADT/StringRef.h"

using namespace phasetime;
using namespace phasetime::detail;
using llvm::StringRef;

// Defines PageStyle and PageScript.
#include "Page.inc"

static std::string htmlSafe(StringRef Name) {
  std::string Result;
  for (char C : terminalSafe(Name)) {
    if (StringRef("<>&\"'").contains(C))
      Result += "&#" + std::to_string(C) + ";";
    else
      Result += C;
  }
  return Result;
}

namespace {

class HTMLLayout final : public Layout {
public:
  using Layout::Layout;

  void endTable() override { OS << "</table></div></section>\n"; }

  void note(std::string_view Text) override {
    OS << "<p class=\"note\">" << htmlSafe(Text) << "</p>\n";
  }

private:
  void drawHead() override {
    OS << "<section><h2>" << Head.Title << "</h2>\n";
    if (!Head.Summary.empty())
      OS << "<p>" << Head.Summary << "</p>\n";
    OS << "<div class=\"table\"><table><thead><tr>";
    for (const Column &C : Head.Columns)
      OS << "<th>" << C.Title << "</th>";
    for (StringRef Title : {Head.NameTitle, Head.DetailTitle})
      if (!Title.empty())
        OS << "<th class=\"name\">" << Title << "</th>";
    OS << "</tr></thead><tbody>\n";
  }

  void drawCell(std::string_view Text, std::optional<double> Value) override {
    Cells << "<td";
    if (Value)
      Cells << " data-value=\"" << NumberText(*Value, *Value < 1 ? 3 : 0)
            << '"';
    Cells << '>' << htmlSafe(Text) << "</td>";
  }

  void drawName(const RowName &Row) override {
    OS << (Row.IsTotal ? "<tfoot><tr>" : "<tr>") << Cells.take()
       << "<td class=\"name\">" << htmlSafe(Row.Name) << "</td>";
    if (!Head.DetailTitle.empty())
      OS << "<td class=\"name\">" << htmlSafe(Row.Detail) << "</td>";
    OS << "</tr>\n";
  }

  /// The row so far; only its name tells which part of the table it is in.
  TextBuffer Cells;
};

} // namespace

static void writeDistributions(JSONWriter &J, const Profile &P) {
  J.key("kinds").objects(P.UnitKinds, [&](const auto &Entry) {
    const Histogram &H = Entry.second.Latency;
    J.key("name").string(terminalSafe(orUnnamed(Entry.first)));
    // Each bar is [least ns, greatest ns, count], and half an octave wide.
    constexpr unsigned Step = Histogram::BucketsPerOctave / 2;
    std::map<unsigned, uint64_t> Bars;
    for (auto [Bucket, Count] : H.Buckets)
      Bars[Bucket / Step] += Count;
    J.key("bars").array([&] {
      if (Bars.empty())
        return;
      for (unsigned I = Bars.begin()->first; I <= Bars.rbegin()->first; ++I)
        J.array([&] {
          J.number(Histogram::lowerBound(I * Step));
          J.number(Histogram::upperBound(I * Step + Step - 1));
          J.number(Bars[I]);
        });
    });
  });
}

static void writeFlameGraph(JSONWriter &J, const Profile &P) {
  PhaseLabels Labels(P);
  J.key("names").array([&] {
    for (PhaseIndex I = 0; I != P.Phases.size(); ++I)
      J.string(terminalSafe(Labels[I]));
  });
  J.key("nodes").objects(flameTree(P), [&](const TreeNode &N) {
    if (N.Parent != TreeNode::NoParent)
      J.key("parent").number(N.Parent);
    J.key("phase").number(N.Phase);
    J.key("self").number(*N.SelfNs);
    J.key("total").number(*N.InclusiveNs);
    J.optional("count", N.Count);
    J.optional("open", N.OpenCount);
  });
}

static void writeChartData(TextStream OS, const Profile &P) {
  TextBuffer Data;
  JSONWriter J(Data);
  J.object([&] {
    writeFlameGraph(J, P);
    writeDistributions(J, P);
  });
  // With no '<', no name can end the script element.
  OS << "<script type=\"application/json\" id=\"data\">";
  for (char C : Data.str()) {
    if (C == '<')
      OS << "\\u003c";
    else
      OS << C;
  }
  OS << "</script>\n";
}

void detail::writeHTML(const Profile &P, TextBuffer &OS,
                       const ReportOptions &Options) {
  std::string Title = "PhaseTime report";
  if (P.Process)
    Title += ": " + htmlSafe(P.Process->Program);

  OS << R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; )"
     << R"(style-src 'unsafe-inline'; script-src 'unsafe-inline'">)"
     << "\n<title>" << Title << "</title>\n<style>\n"
     << PageStyle << "</style></head>\n<body><header><h1>" << Title
     << "</h1></header><main>\n";

  HTMLLayout Out(OS, Options.Unit);
  Sections S(P, Options, Out);
  S.phases();
  S.details();
  S.counters();

  OS << "</main>\n";
  writeChartData(OS, P);
  OS << "<script>\n" << PageScript << "</script></body></html>\n";
}
