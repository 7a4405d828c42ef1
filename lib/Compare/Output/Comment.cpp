//===- Comment.cpp - Findings as Markdown for a pull request --------------===//

#include "Compare/Output/Writers.h"
#include "Report/Tables/MarkdownTable.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

using namespace phasetime;
using namespace phasetime::compare;
using llvm::ArrayRef;
using llvm::raw_ostream;
using llvm::StringRef;
using phasetime::detail::markdownSafe;
using phasetime::detail::plural;

// These keep a comment within the 65,536 characters that GitHub allows.
static constexpr size_t MaxCulprits = 3;
static constexpr size_t MaxOpenRows = 10;
static constexpr size_t MaxFoldedRows = 100;
static constexpr size_t MaxWarnings = 10;
static constexpr size_t MaxNameBytes = 150;

/// Returns \p Name as a code span: the one place where no forge makes a link of
/// "@someone", "#12" or an address.
static std::string codeSpan(StringRef Name) {
  std::string Text = phasetime::detail::terminalSafe(Name);
  if (Text.size() > MaxNameBytes) {
    size_t End = MaxNameBytes;
    // Cut between two characters of UTF-8.
    while ((Text[End] & 0xC0) == 0x80)
      --End;
    Text.replace(End, std::string::npos, "...");
  }
  std::string Fence = "`";
  while (StringRef(Text).contains(Fence))
    Fence += '`';
  const char *Gap = Fence.size() > 1 || Text.empty() ? " " : "";
  return Fence + Gap + Text + Gap + Fence;
}

static void writeTable(const Findings &F, ArrayRef<const Finding *> Rows,
                       raw_ostream &OS) {
  OS << "\n| Name |";
  for (StringRef Column : F.Columns)
    OS << ' ' << Column << " |";
  OS << "\n|:---|";
  for (size_t I = 0; I != F.Columns.size(); ++I)
    OS << "---:|";
  for (const Finding *Row : Rows) {
    OS << "\n| ";
    // A bar ends a cell even inside a code span.
    for (char C : codeSpan(Row->Name))
      OS << (C == '|' ? "\\" : "") << C;
    for (const std::string &Cell : Row->Cells)
      OS << " | " << markdownSafe(Cell);
    OS << " |";
  }
  OS << '\n';
}

static void writeVerdict(const Findings &F, raw_ostream &OS) {
  OS << "**" << StringRef(nameOf(F.Status)).upper() << "**: " << F.Lead;
  for (size_t I = 0; I != std::min(F.Culprits.size(), MaxCulprits); ++I)
    OS << (I ? "; " : " ") << codeSpan(F.Culprits[I].Name) << ' '
       << markdownSafe(F.Culprits[I].Detail);
  if (F.Culprits.size() > MaxCulprits)
    OS << "; and " << F.Culprits.size() - MaxCulprits << " more";
  OS << F.Tail << '\n';
}

void compare::writeComment(const Findings &F, raw_ostream &OS) {
  OS << "## " << F.Title << "\n\n";
  writeVerdict(F, OS);
  for (const std::string &Warning :
       ArrayRef<std::string>(F.Warnings).take_front(MaxWarnings))
    OS << "\nWarning: " << codeSpan(Warning) << '\n';

  // Failures come first, then what held up a pass, then the prominent rows.
  std::vector<const Finding *> Ranked[4], Rows;
  for (const Finding &Row : F.Rows)
    Ranked[Row.Status == Verdict::Fail ? 0
           : Row.Status == F.Status && Row.Required &&
                   F.Status == Verdict::Undecided
               ? 1
           : Row.Prominent ? 2
                           : 3]
        .push_back(&Row);
  for (const auto &Rank : Ranked)
    llvm::append_range(Rows, Rank);
  size_t NumOpen = std::min(Rows.size() - Ranked[3].size(), MaxOpenRows);
  ArrayRef<const Finding *> All = Rows, Rest = All.drop_front(NumOpen);
  if (NumOpen)
    writeTable(F, All.take_front(NumOpen), OS);
  if (Rest.empty() && F.Notes.empty())
    return;

  OS << "\n<details><summary>"
     << (Rest.empty() ? "Notes"
                      : plural(Rest.size(), NumOpen ? "more row" : "row"))
     << "</summary>\n";
  if (!Rest.empty())
    writeTable(F, Rest.take_front(MaxFoldedRows), OS);
  if (Rest.size() > MaxFoldedRows)
    OS << "\nLeft out: " << plural(Rest.size() - MaxFoldedRows, "row")
       << ". The other formats have them all.\n";
  for (const std::string &Note : F.Notes)
    OS << '\n' << markdownSafe(Note) << '\n';
  OS << "\n</details>\n";
}
