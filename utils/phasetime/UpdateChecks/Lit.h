//===- Lit.h - Having lit run a test ----------------------------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_UPDATECHECKS_LIT_H
#define PHASETIME_UTILS_PHASETIME_UPDATECHECKS_LIT_H

#include "UpdateChecks/CheckLines.h"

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

/// One call of FileCheck on the test's own directives.
struct FileCheckCall {
  /// The number of the RUN line.
  unsigned Line = 0;
  std::vector<std::string> Prefixes;
  CheckStyle Style;
  /// What FileCheck was given, in each of two runs of the test.
  std::string Inputs[2];
  /// For the directives that pin that.
  std::vector<std::string> Checks;
};

/// Runs the test \p File twice, with FileCheck replaced by a script that saves
/// its input. Warns if there is no call to return.
llvm::Expected<std::vector<FileCheckCall>>
recordFileCheckCalls(llvm::StringRef File, const LitOptions &Options);

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_UPDATECHECKS_LIT_H
