//===- Summary.cpp - The findings on one screen ---------------------------===//

#include "Profile/Fields.h"
#include "Report/Formats.h"
#include "Report/Rows.h"
#include "Report/Shorten.h"
#include "Report/Summary/Build.h"
#include "Report/Summary/Facts.h"
#include "Report/Summary/Findings.h"
#include "Report/Text.h"

using namespace phasetime;
using namespace phasetime::detail;

static constexpr size_t ScreenLines = 50, ScreenColumns = 100;

namespace {

/// Draws the parts of a summary, and knows how many lines each will take.
class Screen {
public:
  Screen(const Profile &P, TextBuffer &OS, const ReportOptions &Options)
      : P(P), OS(OS), Options(Options) {}

  void draw();

private:
  /// Returns how many lines it took.
  size_t drawFacts();
  void drawList(const FindingList &List);
  void drawAdvice(const std::vector<FindingList> &Lists);
  std::string countText(const Figure &Count) const;
  /// Writes \p Text, in the colour or weight \p Code if colours are on.
  void styled(std::string_view Code, std::string_view Text);

  static constexpr std::string_view Bold = "1", Faint = "2", Red = "1;31",
                                    Cyan = "36";
  /// A time and its percentage, after the margin.
  static constexpr size_t TimeWidth = 3 + 8 + 9;

  const Profile &P;
  TextBuffer &OS;
  const ReportOptions &Options;
  /// With its margin; 0 if no list has counts.
  size_t CountWidth = 0;
};

} // namespace

/// Drops rows until \p Lists take at most \p Room lines. The longest list gives
/// way first, and of two such the later.
static void fitLists(std::vector<FindingList> &Lists, size_t Room) {
  auto LinesOf = [](const Finding &Row) { return Row.slowestUnit() ? 2 : 1; };
  size_t Lines = 0;
  for (const FindingList &List : Lists) {
    Lines += 2;
    for (const Finding &Row : List.Rows)
      Lines += LinesOf(Row);
  }
  while (Lines > Room) {
    auto Longest =
        std::max_element(Lists.rbegin(), Lists.rend(), [](auto &A, auto &B) {
          return A.Rows.size() < B.Rows.size();
        });
    Lines -= LinesOf(Longest->Rows.back());
    Longest->Rows.pop_back();
  }
}

void Screen::styled(std::string_view Code, std::string_view Text) {
  if (Options.Color)
    OS << "\033[" << Code << 'm' << Text << "\033[0m";
  else
    OS << Text;
}

size_t Screen::drawFacts() {
  // With these, every list still has room for a row.
  constexpr size_t MaxLines = 13, Room = ScreenColumns - 4;
  size_t Lines = 0;
  for (const std::string &Fact : stateFacts(P, Options)) {
    std::string Text = terminalSafe(Fact), Rest;
    if (Text.size() > Room + 2) {
      // Break between two clauses or, failing that, two words. Every fact has
      // a space after its first word.
      size_t Break = Text.rfind("; ", Room + 1) + 1;
      if (!Break || Text.size() - Break > Room)
        Break = Text.rfind(' ', Room + 2);
      Rest = shorten(Text.substr(Break + 1), Room);
      Text.resize(Break);
    }
    if (Lines + 2 > MaxLines)
      break;
    size_t WordSize = Text.find(':') + 1;
    OS.indent(2);
    styled(Bold, Text.substr(0, WordSize));
    OS << Text.substr(WordSize) << '\n';
    if (!Rest.empty())
      OS.indent(4) << Rest << '\n';
    Lines += Rest.empty() ? 1 : 2;
  }
  return Lines;
}

std::string Screen::countText(const Figure &Count) const {
  if (!Count)
    return "";
  return (P.Origin.CountsAreLowerBounds ? ">=" : "") + std::to_string(*Count);
}

/// Returns what follows a function's name: " [main.cpp]".
static std::string fileSuffix(std::string_view File) {
  constexpr size_t MaxSize = 24;
  if (File.empty())
    return "";
  File.remove_prefix(File.find_last_of("/\\") + 1);
  return " [" + shorten(terminalSafe(File), MaxSize) + ']';
}

void Screen::drawList(const FindingList &List) {
  const size_t NameColumn = TimeWidth + CountWidth + 2;
  const size_t Room = ScreenColumns - NameColumn;
  std::string Head = "   ------Time-------";
  if (CountWidth)
    Head.append(CountWidth - 9, ' ')
        .append(List.Rows.front().Count ? "--Count--" : "         ");
  OS << '\n';
  styled(Bold, Head + "  --- " + shorten(terminalSafe(List.Title), Room - 8) +
                   " ---");
  OS << '\n';

  std::vector<std::string> Names;
  size_t SuffixSize = 0;
  // A profile of one file need not repeat its name.
  auto SuffixOf = [&](const Finding &Row) {
    return Row.File == P.SourceFile ? "" : fileSuffix(Row.File);
  };
  for (const Finding &Row : List.Rows) {
    Names.push_back(terminalSafe(Row.Name));
    SuffixSize = std::max(SuffixSize, SuffixOf(Row).size());
  }
  Names = shortenApart(Names, Room - SuffixSize);

  for (size_t I = 0; I != Names.size(); ++I) {
    const Finding &Row = List.Rows[I];
    double Percent = percentOf(std::min(Row.Ns, List.WholeNs), List.WholeNs);
    std::string Share(NumberText(Percent, 1));
    std::string Time = formatDuration(Row.Ns) + " (" +
                       std::string(5 - Share.size(), ' ') + Share + "%)";
    std::string Count = countText(Row.Count);
    OS.indent(TimeWidth - Time.size());
    if (Percent >= 10)
      styled(Red, Time);
    else
      OS << Time;
    OS.indent(CountWidth - Count.size()) << Count << "  " << Names[I];
    if (std::string Suffix = SuffixOf(Row); !Suffix.empty())
      styled(Faint, Suffix);
    OS << '\n';

    if (const UnitShare *Unit = Row.slowestUnit()) {
      std::string Lead = "  " + formatDuration(Unit->Ns) + " in ";
      OS.indent(NameColumn);
      styled(Faint,
             Lead + shorten(terminalSafe(demangled(orUnnamed(Unit->Name))),
                            Room - Lead.size()));
      OS << '\n';
    }
  }
}

/// Returns the options of `phasetime show` that tell more of the top finding,
/// or nothing if they cannot be typed in \p Room columns.
static std::string optionsToDig(const std::vector<FindingList> &Lists,
                                size_t Room) {
  // A phase such as parsing has no units, but a header or a template may
  // explain a good part of it.
  const FindingList *Top = &Lists.front();
  uint64_t NsToBeat = Top->Rows.front().Ns / 10;
  if (!Top->Rows.front().slowestUnit()) {
    for (const FindingList &List : Lists) {
      if (List.SubjectKind.empty() || List.SubjectKind == build::DelayKind ||
          List.Rows.front().Ns <= NsToBeat)
        continue;
      Top = &List;
      NsToBeat = List.Rows.front().Ns;
    }
  }

  const Finding &Row = Top->Rows.front();
  const std::string &Name = Row.Phase ? Row.Phase->Name : Row.Name;
  if (Name.empty() || Name.find('\'') != Name.npos ||
      terminalSafe(Name) != Name || (!Row.Phase && Top->SubjectKind.empty()))
    return "";
  std::string Option = Row.Phase ? "--phase='" : "--subject='";
  // A function goes through hundreds of passes.
  if (Top->SubjectKind == FunctionKind)
    Option.insert(0, "--fold=2 ");
  if (Option.size() + Name.size() < Room)
    return Option + Name + '\'';
  // A wildcard stands for the folders of a path.
  size_t Slash = Name.rfind('/');
  if (Slash != Name.npos && Option.size() + 1 + Name.size() - Slash < Room)
    return Option + '*' + Name.substr(Slash) + '\'';
  return "";
}

void Screen::drawAdvice(const std::vector<FindingList> &Lists) {
  constexpr std::string_view Show = "phasetime show ", Break = " \\";
  constexpr size_t Margin = 4, Room = ScreenColumns - Margin;
  std::string Input = terminalSafe(Options.Source);
  OS << "\n  To dig in";
  if (Input.empty()) {
    Input = "p.json";
    OS << ", rerun with -time-phases-format=json -time-phases-output=p.json, "
          "and then";
  } else if (Input.size() > Room) {
    Input = "INPUT...";
  }
  OS << ":\n";

  std::string Dig = optionsToDig(Lists, Room - Show.size() - Break.size());
  std::string Line =
      std::string(Show) + (Dig.empty() ? "--format=html -o report.html" : Dig);
  OS.indent(Margin);
  if (Line.size() + Input.size() < Room)
    styled(Cyan, Line + ' ' + Input);
  else
    styled(Cyan, Line.append(Break) + '\n' + std::string(Margin, ' ') + Input);
  OS << '\n';
}

void Screen::draw() {
  constexpr size_t BannerLines = 3, AdviceLines = 4;
  writeBanner(OS, "Phase timing summary");
  size_t FactLines = drawFacts();
  std::vector<FindingList> Lists =
      findSlowest(P, std::clamp<size_t>(Options.NumSlowest, 1, ScreenLines));
  fitLists(Lists, ScreenLines - BannerLines - FactLines - AdviceLines);

  for (const FindingList &List : Lists)
    for (const Finding &Row : List.Rows)
      if (Row.Count)
        CountWidth =
            std::max({CountWidth, size_t(12), countText(Row.Count).size() + 2});
  for (const FindingList &List : Lists)
    drawList(List);
  if (!Lists.empty() && !P.Phases.empty())
    drawAdvice(Lists);
}

void detail::writeSummary(const Profile &P, TextBuffer &OS,
                          const ReportOptions &Options) {
  Screen(P, OS, Options).draw();
}
