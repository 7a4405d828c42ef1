//===- FileCheckCalls.h - Recording and pinning a test's output -*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_UPDATECHECKS_FILECHECKCALLS_H
#define PHASETIME_UTILS_PHASETIME_UPDATECHECKS_FILECHECKCALLS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace phasetime::tool {

struct LitOptions {
  /// The lit to run; if empty, one is looked for.
  std::string Program;
  /// The folder of the suite's lit.site.cfg.py; if empty, lit finds the suite
  /// from the test's path.
  std::string Site;
  /// Folders to search for programs first.
  std::vector<std::string> Path;
  /// More substitutions, each as "FROM=TO".
  std::vector<std::string> Substitutions;
};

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

/// One call of FileCheck on the test's own directives.
struct FileCheckCall {
  /// The number of the RUN line.
  unsigned Line = 0;
  std::vector<std::string> Prefixes;
  CheckStyle Style;
  /// What FileCheck was given, in each of two runs of the test.
  std::string Inputs[2];
  /// The directives that pin that, without their prefix: "-NEXT: x".
  std::vector<std::string> Checks;
};

/// Runs the test \p File twice, with FileCheck replaced by a script that saves
/// its input. Warns if there is no call to return.
llvm::Expected<std::vector<FileCheckCall>>
recordFileCheckCalls(llvm::StringRef File, const LitOptions &Options);

/// Sets the checks of \p Call. They are exact if its inputs are the same and no
/// real clock shows. Otherwise they hold the names and counts of the reports'
/// phases. It is an error if even those differ between the runs.
llvm::Error makeChecks(FileCheckCall &Call);

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_UPDATECHECKS_FILECHECKCALLS_H
