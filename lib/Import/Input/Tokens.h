//===- Tokens.h - Pieces of text that many formats share --------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_TOKENS_H
#define PHASETIME_LIB_IMPORT_INPUT_TOKENS_H

#include "Profile/TableWords.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace phasetime::importer {

constexpr int64_t NsPerSecond = 1000000000;
/// Two numbers below this can be added or subtracted freely.
constexpr int64_t NumberLimit = int64_t(1) << 62;

inline bool startsWith(llvm::StringRef Text, llvm::StringRef Prefix) {
  return Text.consume_front(Prefix);
}

inline bool endsWith(llvm::StringRef Text, llvm::StringRef Suffix) {
  return Text.consume_back(Suffix);
}

/// Returns the number of spaces and tabs that \p Text begins with.
inline size_t indentOf(llvm::StringRef Text) {
  size_t I = 0;
  while (I != Text.size() && (Text[I] == ' ' || Text[I] == '\t'))
    ++I;
  return I;
}

/// Returns the columns that the blanks at the front of \p Rest take on a
/// screen. \p Rest is the end of \p Line.
size_t widthOfBlanks(llvm::StringRef Line, llvm::StringRef Rest);

inline llvm::StringRef skipBlanks(llvm::StringRef Text) {
  return Text.drop_front(indentOf(Text));
}

/// Takes lines off \p Text up to one that is not blank, and returns that one
/// without its final blanks; or an empty string at the end.
llvm::StringRef takeLineFrom(llvm::StringRef &Text);

/// The consume functions skip blanks, take one item off the front of \p Text,
/// and leave it alone if there is none.
/// @{

bool consumeWord(llvm::StringRef &Text, llvm::StringRef Word);

/// Takes a number such as -1.25 or -1,25, and returns it times \p Scale, a
/// power of ten, exactly. A result of 2^62 or more is no number.
std::optional<int64_t> consumeDecimal(llvm::StringRef &Text, int64_t Scale);

/// Takes a number of seconds that has exactly \p NumDecimals decimals, and
/// returns it in nanoseconds. A time below zero counts as zero.
std::optional<uint64_t> consumeSeconds(llvm::StringRef &Text,
                                       unsigned NumDecimals);

/// Takes a share such as "( 50.0%)", and returns it in thousandths.
std::optional<int64_t> consumeShare(llvm::StringRef &Text);

/// A time and its share: "0.0050 ( 50.0%)".
struct TimeAndShare {
  int64_t Ns = 0;
  int64_t PerMille = 0;
};
std::optional<TimeAndShare> consumeCell(llvm::StringRef &Text,
                                        int64_t NsPerUnit = NsPerSecond);

/// @}

/// Returns where in \p Text the first TimeAndShare begins, or npos.
size_t findCell(llvm::StringRef Text);

inline bool containsCell(llvm::StringRef Text) {
  return findCell(Text) != llvm::StringRef::npos;
}

/// Returns how many cells of seconds, as LLVM and MLIR print them, \p Text
/// begins with.
unsigned countCells(llvm::StringRef Text);

/// The bytes of a hyphen, and of the dashes that a web page makes of several.
constexpr llvm::StringLiteral Dashes = "-\xE2\x80\x93\x94";

/// Returns where the first or the last line of a banner begins, or npos.
size_t findRule(llvm::StringRef Line);
/// Returns whether \p Line is such a rule. It may be cut short, or follow part
/// of another job's row.
bool isRule(llvm::StringRef Line);

/// Returns whether \p Line names the columns of a table of LLVM's or MLIR's.
bool isColumnHeading(llvm::StringRef Line);

/// Returns whether \p Line states a total as MLIR does, with no wall-clock
/// time.
inline bool isTotalOfMLIR(llvm::StringRef Line) {
  return Line.contains(detail::TotalCaption) && !Line.contains('(');
}

/// Returns whether \p Line stands for rows that someone cut out, as "[...]".
/// Among a table's rows, such a line may have words of the user's own.
bool isElision(llvm::StringRef Line, bool IsAmongRows = true);

/// Returns whether \p Text, taken for a name, holds part of another table.
bool containsTablePart(llvm::StringRef Text);

/// Returns \p Name without a final " #N".
llvm::StringRef dropInstanceNumber(llvm::StringRef Name);

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_INPUT_TOKENS_H
