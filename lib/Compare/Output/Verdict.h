//===- Verdict.h - A verdict, and the rows behind it ------------*- C++ -*-===//
//
// The gate, the budgets and the growth check each describe their result in this
// one form, and every format for CI is written from it.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_COMPARE_OUTPUT_VERDICT_H
#define PHASETIME_LIB_COMPARE_OUTPUT_VERDICT_H

#include "Compare/Stats/Statistics.h"
#include "Profile/Fields.h"
#include "Report/JSONWriter.h"
#include "Report/Tables/Table.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

#include <functional>

namespace phasetime::compare {

/// From best to worst, so that the verdict on a whole is the greatest of those
/// on its parts. Error stands for no verdict, when nothing could be judged.
enum class Verdict { Pass, Undecided, Fail, Error };

/// Returns the word that JSON has for a verdict.
const char *nameOf(Verdict V);

/// A figure whose history is worth keeping.
struct HistoryPoint {
  /// What was measured. It stays the same from commit to commit.
  std::string Name;
  /// "ns", "bytes", "instructions", "count", "percent" or "exponent".
  llvm::StringRef Unit;
  double Value = 0;
};

/// One thing that was judged.
struct VerdictRow {
  Verdict Status = Verdict::Pass;
  /// Whether the whole can pass only if this does.
  bool Required = true;
  /// Whether a short report shows it even if it passes.
  bool Prominent = false;
  std::vector<HistoryPoint> History;
  /// Writes the members of its JSON object, except "verdict".
  std::function<void(detail::JSONWriter &)> WriteMembers;
};

/// A part of a verdict's sentence: some words, and then a list of names, each
/// with more words. Only a name may hold text from a user.
struct Clause {
  struct Mention {
    std::string Name;
    std::string Remark;
  };
  std::string Lead;
  std::vector<Mention> Mentions = {};
  const char *Separator = "; ";
};

struct VerdictReport {
  /// The subcommand, and a heading.
  llvm::StringRef Command;
  llvm::StringRef Title;
  Verdict Status = Verdict::Error;
  std::vector<Clause> Sentence;

  /// In the order of the table.
  std::vector<VerdictRow> Rows;
  /// The name and the cells of each of those, and notes on them.
  detail::Table Cells = detail::Table();
  std::vector<std::string> Warnings;

  /// What the text format has above the verdict.
  std::vector<detail::Table> Tables;
  std::vector<std::string> Lines;
  /// Writes any more members of the JSON object.
  std::function<void(detail::JSONWriter &)> WriteMembers;
};

enum class VerdictFormat {
  Table,
  Markdown,
  JSON,
  JUnit,
  GitHubBenchmark,
  Bencher
};
inline constexpr const char *VerdictFormatNames[] = {
    "table", "markdown", "json", "junit", "github-benchmark", "bencher"};

void writeVerdict(const VerdictReport &V, VerdictFormat Format,
                  llvm::raw_ostream &OS);

/// These are the formats that have files of their own.
void writeComment(const VerdictReport &V, llvm::raw_ostream &OS);
void writeJUnit(const VerdictReport &V, llvm::raw_ostream &OS);

/// Returns the word that begins a verdict's sentence, such as "FAIL".
std::string verdictWord(Verdict V);

using Escape = std::string (*)(std::string_view);

/// Returns \p Sentence with at most \p MaxMentions in each clause.
std::string spell(const std::vector<Clause> &Sentence, size_t MaxMentions,
                  Escape ForName, Escape ForRemark);

/// Returns "FAIL: slower: ...", as one line that is safe for a terminal.
std::string verdictLine(const VerdictReport &V);

/// Writes the JSON that \p Command gives: its format, version and other
/// members.
void writeDocument(llvm::raw_ostream &OS, llvm::StringRef Command,
                   llvm::function_ref<void(detail::JSONWriter &)> WriteMembers);

/// Draws \p Tables for a screen, each column as wide as its widest cell.
void writeSnugTables(std::vector<detail::Table> Tables, llvm::raw_ostream &OS);

/// Returns "2.5%" for 0.025, with no more digits than it takes.
std::string formatFraction(double Fraction);
/// Returns a growth with its bounds: "+2.5% [+1.0%, +4.1%]".
std::string formatEstimate(const Interval &Growth);

/// Writes a JSON member that gives \p Fraction as a percentage.
void writePercent(detail::JSONWriter &J, llvm::StringRef Key, double Fraction);
/// Writes the three members that give a growth and its bounds.
void writeEstimate(detail::JSONWriter &J, const Interval &Growth);

using detail::roundToInteger;

/// Adds a cell that holds "ns", "bytes", or else a plain number.
detail::Table &addAmount(detail::Table &T, std::string_view Column,
                         std::optional<double> Value, llvm::StringRef Unit);
/// Returns such an amount for a sentence. Another \p Unit must be a plural.
std::string formatAmount(uint64_t Amount, llvm::StringRef Unit);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_OUTPUT_VERDICT_H
