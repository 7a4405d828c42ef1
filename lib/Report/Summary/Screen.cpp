//===- Screen.cpp - The summary on one screen -----------------------------===//

#include "Profile/TableWords.h"
#include "Report/Formats.h"
#include "Report/Summary/Summarizer.h"
#include "Report/Tables/TextTable.h"

using namespace phasetime;
using namespace phasetime::detail;

static constexpr size_t ScreenLines = 50;

/// Drops rows until \p Lists take at most \p Room lines. The longest list gives
/// way first, and of two such the later.
static void fitLists(std::vector<Table> &Lists, size_t Room) {
  constexpr size_t HeadLines = 2;
  auto LinesOf = [](const Row &R) { return R.Leader ? 2 : 1; };
  size_t Lines = 0;
  for (const Table &List : Lists) {
    Lines += HeadLines;
    for (const Row &R : List.Rows)
      Lines += LinesOf(R);
  }
  while (Lines > Room) {
    auto Longest =
        std::max_element(Lists.rbegin(), Lists.rend(), [](auto &A, auto &B) {
          return A.Rows.size() < B.Rows.size();
        });
    Lines -= LinesOf(Longest->Rows.back());
    Longest->Rows.pop_back();
    if (Longest->Rows.empty()) {
      Lines -= HeadLines;
      Lists.pop_back();
    }
  }
}

/// Gives each list a blank column where others have a time or a count, so that
/// the names line up.
static void alignLists(std::vector<Table> &Lists) {
  constexpr size_t Widths[] = {17, 9};
  auto HasTime = [](const Table &T) { return T.Columns[0].Title == TimeTitle; };
  bool HasSecond = false;
  for (const Table &T : Lists)
    HasSecond |= T.Columns.size() > HasTime(T);
  for (Table &T : Lists) {
    if (HasSecond && T.Columns.size() == 1) {
      size_t Missing = HasTime(T);
      T.Columns.emplace(T.Columns.begin() + Missing);
      for (Row &R : T.Rows)
        R.Cells.emplace(R.Cells.begin() + Missing);
    }
    for (size_t I = 0; I != T.Columns.size(); ++I)
      T.Columns[I].MinWidth = Widths[I];
  }
}

static void writeAdvice(TextStream OS, const Summarizer &Source,
                        std::string Input, const TextStyle &Style) {
  constexpr std::string_view Show = "phasetime show ", Break = " \\";
  constexpr size_t Indent = 4, Room = ScreenWidth - Indent;
  OS << "\n  To dig in";
  if (Input.empty()) {
    Input = "p.json";
    OS << ", rerun with -time-phases-format=json -time-phases-output=p.json, "
          "and then";
  } else if (Input.size() > Room) {
    Input = "INPUT...";
  }
  OS << ":\n";

  std::string Dig = Source.optionsToDig(Room - Show.size() - Break.size());
  std::string Line =
      std::string(Show) + (Dig.empty() ? "--format=html -o report.html" : Dig);
  if (Line.size() + Input.size() < Room)
    Line += ' ';
  else
    Line.append(Break).append("\n").append(Indent, ' ');
  writeInked(OS.indent(Indent), Line + Input, Ink::Cyan, Style);
  OS << '\n';
}

void detail::writeSummary(const Profile &P, TextStream OS,
                          const ReportOptions &Options) {
  constexpr size_t BannerLines = 3, AdviceLines = 4;
  constexpr size_t MaxFactLines = 16, LinesForAFact = 2;
  TextStyle Style;
  Style.Width = ScreenWidth;
  Style.Color = Options.Color;
  Summarizer Source(P, Options,
                    std::clamp<size_t>(Options.NumSlowest, 1, ScreenLines));
  Summary S = Source.build();

  writeBanner(OS, "Phase timing summary");
  size_t FactLines = 0;
  for (const std::string &Fact : S.Facts)
    if (FactLines + LinesForAFact <= MaxFactLines)
      FactLines += writeSentence(OS, Fact, Style, LinesForAFact);
  if (S.Lists.empty())
    return;
  fitLists(S.Lists, ScreenLines - BannerLines - FactLines - AdviceLines);
  alignLists(S.Lists);
  writeTextTables(OS << '\n', S.Lists, Style);
  if (!P.Phases.empty())
    writeAdvice(OS, Source, terminalSafe(Options.Source), Style);
}
