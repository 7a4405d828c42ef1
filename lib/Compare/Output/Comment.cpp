//===- Comment.cpp - A verdict as Markdown for a pull request -------------===//

#include "Compare/Output/Verdict.h"
#include "Report/Tables/MarkdownTable.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::detail;
using llvm::ArrayRef;
using llvm::raw_ostream;

// These keep a comment within the 65,536 characters that GitHub allows.
static constexpr size_t MaxMentions = 4;
static constexpr size_t MaxOpenRows = 10;
static constexpr size_t MaxFoldedRows = 100;
static constexpr size_t MaxWarnings = 10;

static void writeRows(const VerdictReport &V, ArrayRef<size_t> Numbers,
                      raw_ostream &OS) {
  if (Numbers.empty())
    return;
  Table Some;
  Some.Columns = V.Cells.Columns;
  for (size_t Number : Numbers)
    Some.Rows.push_back(V.Cells.Rows[Number]);
  MarkdownStyle Style;
  Style.NamesAsCode = true;
  writeMarkdownTables(OS << '\n', {Some}, Style);
}

void compare::writeComment(const VerdictReport &V, raw_ostream &OS) {
  OS << "## " << V.Title << "\n\n**" << verdictWord(V.Status) << "**: ";
  OS << spell(V.Sentence, MaxMentions, markdownCode, markdownSafe) << '\n';
  for (const std::string &Warning :
       ArrayRef<std::string>(V.Warnings).take_front(MaxWarnings))
    OS << "\nWarning: " << markdownCode(Warning) << '\n';

  // Failures come first, then what held up a pass, then the prominent rows.
  std::vector<size_t> Ranked[4], Order;
  for (size_t I = 0; I != V.Rows.size(); ++I) {
    const VerdictRow &Row = V.Rows[I];
    bool HeldUp = V.Status == Verdict::Undecided && Row.Status == V.Status &&
                  Row.Required;
    Ranked[Row.Status == Verdict::Fail ? 0
           : HeldUp                    ? 1
           : Row.Prominent             ? 2
                                       : 3]
        .push_back(I);
  }
  for (const auto &Rank : Ranked)
    llvm::append_range(Order, Rank);
  size_t NumOpen = std::min(Order.size() - Ranked[3].size(), MaxOpenRows);
  ArrayRef<size_t> All = Order, Rest = All.drop_front(NumOpen);
  writeRows(V, All.take_front(NumOpen), OS);
  if (Rest.empty() && V.Cells.Notes.empty())
    return;

  OS << "\n<details><summary>"
     << (Rest.empty() ? "Notes"
                      : plural(Rest.size(), NumOpen ? "more row" : "row"))
     << "</summary>\n";
  writeRows(V, Rest.take_front(MaxFoldedRows), OS);
  if (Rest.size() > MaxFoldedRows)
    OS << "\nLeft out: " << plural(Rest.size() - MaxFoldedRows, "row")
       << ". The other formats have them all.\n";
  for (const std::string &Note : V.Cells.Notes)
    OS << '\n' << markdownSafe(Note) << '\n';
  OS << "\n</details>\n";
}
