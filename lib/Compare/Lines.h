//===- Lines.h - The lines of a file of settings ----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_LINES_H
#define PHASETIME_LIB_COMPARE_LINES_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"

#include <vector>

namespace phasetime::compare {

struct PlacedLine {
  /// Without the blanks at its ends.
  llvm::StringRef Text;
  /// "FILE:LINE".
  std::string Place;
};

/// Returns the lines of \p Text that are neither blank nor comments.
inline std::vector<PlacedLine> linesOf(llvm::StringRef Text,
                                       llvm::StringRef FileName) {
  std::vector<PlacedLine> Lines;
  unsigned Number = 0;
  for (llvm::StringRef Line : llvm::split(Text, '\n')) {
    ++Number;
    Line = Line.trim();
    if (!Line.empty() && Line[0] != '#')
      Lines.push_back({Line, (FileName + ":" + llvm::Twine(Number)).str()});
  }
  return Lines;
}

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_LINES_H
