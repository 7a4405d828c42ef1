//===- CheckLines.h - FileCheck directives for a report ---------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_UPDATECHECKS_CHECKLINES_H
#define PHASETIME_UTILS_PHASETIME_UPDATECHECKS_CHECKLINES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace phasetime::tool {

/// How the directives will be matched.
struct CheckStyle {
  /// FileCheck's options of these names.
  bool MatchFullLines = false;
  bool StrictWhitespace = false;
  /// Whether the report was asked for its rows in name order.
  bool SortedByName = false;
  /// Folders that differ from one checkout to the next.
  std::vector<std::string> Folders;
};

/// Returns the directives that pin an output, without their prefix: "-NEXT: x".
/// They are exact if \p Again, from a second run, is the same and no real clock
/// shows. Otherwise they hold the names and counts of the reports' phases.
/// It is an error if even those differ between the runs.
llvm::Expected<std::vector<std::string>> makeChecks(llvm::StringRef Output,
                                                    llvm::StringRef Again,
                                                    const CheckStyle &Style);

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_UPDATECHECKS_CHECKLINES_H
