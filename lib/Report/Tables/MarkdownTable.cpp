//===- MarkdownTable.cpp - Tables as GitHub-flavoured Markdown ------------===//

#include "Report/Tables/MarkdownTable.h"
#include "Report/Rows.h"
#include "Report/Shorten.h"

#include <utility>

using namespace phasetime;
using namespace phasetime::detail;

std::string detail::markdownSafe(std::string_view Name) {
  std::string Result;
  char Previous = 0;
  for (char C : terminalSafe(Name)) {
    // A space of no width keeps GitHub and GitLab from linking "@someone",
    // "#12", "!12" or an address.
    bool IsDigit = C >= '0' && C <= '9';
    bool MayBeAddress = (Previous == ':' && C == '/') ||
                        (C == '.' && Result.size() >= 3 &&
                         !Result.compare(Result.size() - 3, 3, "www"));
    if (Previous == '@' || MayBeAddress ||
        (IsDigit && (Previous == '#' || Previous == '!')))
      Result += "&#8203;";
    Previous = C;
    // Entities, unlike backslashes, hide a tag from every dialect.
    if (C == '<')
      Result += "&lt;";
    else if (C == '>')
      Result += "&gt;";
    else if (C == '&')
      Result += "&amp;";
    else if (std::string_view("\\`*_[]|~$").find(C) != std::string_view::npos)
      Result += {'\\', C};
    else
      Result += C;
  }
  return Result;
}

std::string detail::markdownCode(std::string_view Name) {
  constexpr size_t MaxSize = 150;
  std::string Text = shorten(terminalSafe(Name), MaxSize);
  std::string Fence = "`";
  while (Text.find(Fence) != Text.npos)
    Fence += '`';
  const char *Padding = Fence.size() > 1 || Text.empty() ? " " : "";
  return Fence + Padding + Text + Padding + Fence;
}

static std::string markdownName(const Table &T, const Row &R,
                                const MarkdownStyle &Style) {
  std::string Name = qualified(R.Name, T.ShowsFiles ? R.File : "");
  if (!Style.NamesAsCode)
    return R.IsTotal ? "**" + markdownSafe(Name) + "**" : markdownSafe(Name);
  // A bar ends a cell even inside a code span.
  return backslashed(markdownCode(Name), "|");
}

static void writeMarkdownGrid(TextStream OS, const Table &T,
                              const MarkdownStyle &Style) {
  // Figure(I) gives the text in column I.
  auto WriteLine = [&](auto Figure, const std::string &Name,
                       const std::string &Detail, std::string_view Space) {
    auto Put = [&](const std::string &Text) {
      OS << '|' << Space << Text << Space;
    };
    if (Style.NamesAsCode)
      Put(Name);
    for (size_t I = 0; I != T.Columns.size(); ++I)
      Put(Figure(I));
    if (!Style.NamesAsCode)
      Put(Name);
    if (!T.DetailTitle.empty())
      Put(Detail);
    OS << "|\n";
  };
  WriteLine([&](size_t I) { return markdownSafe(T.Columns[I].Title); },
            markdownSafe(T.NameTitle), markdownSafe(T.DetailTitle), " ");
  WriteLine([](size_t) { return "---:"; }, ":---", ":---", "");
  for (const Row &R : T.Rows)
    WriteLine(
        [&](size_t I) { return markdownSafe(T.cellText(R, I, Style.Unit)); },
        markdownName(T, R, Style), markdownSafe(R.Detail), " ");
}

void detail::writeMarkdownTables(TextStream OS,
                                 const std::vector<Table> &Tables,
                                 const MarkdownStyle &Style) {
  std::string_view Separator, Heading = "## ";
  for (const Table &T : Tables) {
    if (!T.Columns.empty()) {
      OS << std::exchange(Separator, "\n");
      if (!T.Title.empty())
        OS << std::exchange(Heading, "### ") << markdownSafe(T.Title) << "\n\n";
      if (!T.Caption.empty())
        OS << markdownSafe(T.Caption) << "\n\n";
      writeMarkdownGrid(OS, T, Style);
    }
    for (const std::string &Note : T.Notes)
      OS << std::exchange(Separator, "\n") << markdownSafe(Note) << '\n';
  }
}
