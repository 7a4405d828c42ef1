//===- Markdown.cpp - GitHub-flavoured Markdown ---------------------------===//

#include "Report/Formats.h"
#include "Report/Tables/Sections.h"

using namespace phasetime;
using namespace phasetime::detail;
using llvm::StringRef;

void MarkdownLayout::note(StringRef Text) {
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
  for (StringRef Title : {Head.NameTitle, Head.DetailTitle}) {
    if (Title.empty())
      continue;
    OS << "| " << Title << ' ';
    Rule += "|:---";
  }
  OS << "|\n" << Rule << "|\n";
}

void MarkdownLayout::drawCell(StringRef Text, std::optional<double>) {
  OS << "| " << markdownSafe(Text) << ' ';
}

void MarkdownLayout::drawName(const RowName &Row) {
  StringRef Emphasis = Row.IsTotal ? "**" : "";
  OS << "| " << Emphasis << markdownSafe(Row.Name) << Emphasis << ' ';
  if (!Head.DetailTitle.empty())
    drawCell(Row.Detail, std::nullopt);
  OS << "|\n";
}

void detail::writeMarkdown(const Profile &P, llvm::raw_ostream &OS,
                           const ReportOptions &Options) {
  MarkdownLayout Out(OS, Options.Unit);
  Sections S(P, Options, Out);
  S.phases();
  S.details();
  S.counters();
}
