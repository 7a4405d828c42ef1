//===- Markdown.cpp - GitHub-flavoured Markdown ---------------------------===//

#include "Report/Formats.h"
#include "Report/Tables/Sections.h"

#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

void MarkdownLayout::note(std::string_view Text) {
  OS << '\n' << markdownSafe(Text) << '\n';
}

void MarkdownLayout::drawHead() {
  OS << (std::exchange(IsFirst, false) ? "## " : "\n### ") << Head.Title
     << "\n\n";
  if (!Head.Summary.empty())
    OS << Head.Summary << "\n\n";
  std::string Rule;
  for (const Column &C : Head.Columns) {
    OS << "| " << C.Title << ' ';
    Rule += "|---:";
  }
  for (std::string_view Title : {Head.NameTitle, Head.DetailTitle}) {
    if (Title.empty())
      continue;
    OS << "| " << Title << ' ';
    Rule += "|:---";
  }
  OS << "|\n" << Rule << "|\n";
}

void MarkdownLayout::drawCell(std::string_view Text, std::optional<double>) {
  OS << "| " << markdownSafe(Text) << ' ';
}

void MarkdownLayout::drawName(const RowName &Row) {
  std::string_view Emphasis = Row.IsTotal ? "**" : "";
  OS << "| " << Emphasis << markdownSafe(Row.Name) << Emphasis << ' ';
  if (!Head.DetailTitle.empty())
    drawCell(Row.Detail, std::nullopt);
  OS << "|\n";
}

void detail::writeMarkdown(const Profile &P, TextBuffer &OS,
                           const ReportOptions &Options) {
  MarkdownLayout Out(OS, Options.Unit);
  Sections S(P, Options, Out);
  S.phases();
  S.details();
  S.counters();
}
