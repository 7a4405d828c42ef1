//===- Markdown.cpp - GitHub-flavoured Markdown ---------------------------===//

#include "Report/Formats.h"
#include "Report/Sections.h"

using namespace phasetime;
using namespace phasetime::detail;
using llvm::StringRef;

namespace {

class MarkdownLayout final : public Layout {
public:
  using Layout::Layout;

  void note(StringRef Text) override {
    OS << '\n' << markdownSafe(Text) << '\n';
  }

private:
  void drawHead() override {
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

  void drawCell(StringRef Text, std::optional<double>) override {
    OS << "| " << markdownSafe(Text) << ' ';
  }

  void drawName(const RowName &Row) override {
    StringRef Emphasis = Row.IsTotal ? "**" : "";
    OS << "| " << Emphasis << markdownSafe(Row.Name) << Emphasis << ' ';
    if (!Head.DetailTitle.empty())
      drawCell(Row.Detail, std::nullopt);
    OS << "|\n";
  }

  bool IsFirst = true;
};

} // namespace

void detail::writeMarkdown(const Profile &P, llvm::raw_ostream &OS,
                           const ReportOptions &Options) {
  MarkdownLayout Out(OS, Options.Unit);
  Sections S(P, Options, Out);
  S.phases();
  S.details();
  S.counters();
}
