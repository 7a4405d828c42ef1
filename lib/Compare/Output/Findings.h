//===- Findings.h - A verdict, and the rows behind it -----------*- C++ -*-===//
//
// The gate, the budgets and the growth check each describe their result in this
// one form, and every format for CI is written from it.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_COMPARE_OUTPUT_FINDINGS_H
#define PHASETIME_LIB_COMPARE_OUTPUT_FINDINGS_H

#include "Compare/Verdict.h"
#include "Report/JSONWriter.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

#include <functional>

namespace phasetime::compare {

/// A figure whose history is worth keeping.
struct Sample {
  /// What was measured. It stays the same from commit to commit.
  std::string Name;
  /// "ns", "bytes", "instructions", "count", "percent" or "exponent".
  llvm::StringRef Unit;
  double Value = 0;
};

/// One thing that was judged.
struct Finding {
  std::string Name;
  Verdict Status = Verdict::Pass;
  /// Whether the whole can pass only if this does.
  bool Required = true;
  /// Whether a short report shows it even if it passes.
  bool Prominent = false;
  /// One for each of Findings::Columns.
  std::vector<std::string> Cells;
  std::vector<Sample> Samples;
  /// Writes the members of its JSON object, except "verdict".
  std::function<void(detail::JSONWriter &)> WriteMembers;
};

struct Findings {
  /// The subcommand, and a heading.
  llvm::StringRef Command;
  llvm::StringRef Title;
  Verdict Status = Verdict::Undecided;

  /// The verdict's sentence is Lead, then each of the Culprits, then Tail. Only
  /// a culprit's name may hold text from a user.
  struct Culprit {
    std::string Name;
    std::string Detail;
  };
  std::string Lead;
  std::vector<Culprit> Culprits;
  std::string Tail;

  std::vector<llvm::StringRef> Columns;
  /// Of those that fail, the worst comes first.
  std::vector<Finding> Rows;
  std::vector<std::string> Notes;
  std::vector<std::string> Warnings;

  /// What the text format has above the verdict.
  std::string Table;
  /// Writes any more members of the JSON object.
  std::function<void(detail::JSONWriter &)> WriteMembers;
};

enum class FindingsFormat {
  Table,
  Markdown,
  JSON,
  JUnit,
  GitHubBenchmark,
  Bencher
};
inline constexpr const char *FindingsFormatNames[] = {
    "table", "markdown", "json", "junit", "github-benchmark", "bencher"};

void writeFindings(const Findings &F, FindingsFormat Format,
                   llvm::raw_ostream &OS);

/// Returns "FAIL: slower: ...", as one line that is safe for a terminal.
std::string verdictLine(const Findings &F);

/// Writes a JSON member that gives \p Fraction as a percentage.
void writePercent(detail::JSONWriter &J, llvm::StringRef Key, double Fraction);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_OUTPUT_FINDINGS_H
