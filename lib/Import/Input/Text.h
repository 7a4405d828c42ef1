//===- Text.h - Pieces of text that many formats share ----------*- C++ -*-===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_TEXT_H
#define PHASETIME_LIB_IMPORT_INPUT_TEXT_H

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace phasetime::importer {

constexpr int64_t NsPerSecond = 1000000000;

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

inline llvm::StringRef skipBlanks(llvm::StringRef Text) {
  return Text.drop_front(indentOf(Text));
}

/// The consume functions skip blanks, take one item off the front of \p Text,
/// and leave it alone if there is none.
/// @{

bool consumeWord(llvm::StringRef &Text, llvm::StringRef Word);

/// Takes a number such as -1.25, and returns it times \p Scale, a power of ten,
/// exactly. A result of 2^62 or more is no number.
std::optional<int64_t> consumeDecimal(llvm::StringRef &Text, int64_t Scale);

/// A time and its share: "0.0050 ( 50.0%)".
struct Cell {
  int64_t Ns = 0;
  int64_t PerMille = 0;
};
std::optional<Cell> consumeCell(llvm::StringRef &Text,
                                int64_t NsPerUnit = NsPerSecond);

/// @}

/// Returns whether any part of \p Text is the share of a Cell.
bool containsCell(llvm::StringRef Text);

/// Returns whether \p Text, taken for a name, holds part of another table.
bool containsTablePart(llvm::StringRef Text);

/// Returns \p Name without a final " #N".
llvm::StringRef dropInstanceNumber(llvm::StringRef Name);

/// Returns \p Value times \p Scale, rounded, unless that is 2^62 or more.
std::optional<int64_t> scaleAndRound(double Value, int64_t Scale);

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_INPUT_TEXT_H
