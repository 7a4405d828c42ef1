//===- Prefixes.h - Removing what a log puts before each line ---*- C++ -*-===//
//
//   api-1  | Accumulated compiler times
//   api-2  | Accumulated compiler times
//   api-1  |   Total compilation time   :   0.133 s
//
// A prefix is whatever stands before a line that a reader recognises, if the
// lines after it begin alike. Its numbers may change from line to line.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_IMPORT_INPUT_PREFIXES_H
#define PHASETIME_LIB_IMPORT_INPUT_PREFIXES_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <vector>

namespace phasetime::importer {

/// A text without its prefixes, and with the lines of each writer together.
struct UnprefixedText {
  std::string Text;
  /// For each line, the index that it had before.
  std::vector<uint32_t> Origins;
  /// The first line that had a prefix, and the end of those.
  std::pair<size_t, size_t> Prefixed;
};

/// Returns nothing if no report in \p Text has a prefix. \p FindStart returns
/// where in a line the text of a report begins, or npos.
std::optional<UnprefixedText>
removePrefixes(llvm::StringRef Text,
               llvm::function_ref<size_t(llvm::StringRef)> FindStart);

} // namespace phasetime::importer

#endif // PHASETIME_LIB_IMPORT_INPUT_PREFIXES_H
