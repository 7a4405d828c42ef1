//===- Verdicts.h - What gate, check and scale share ------------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_COMMANDS_VERDICTS_H
#define PHASETIME_UTILS_PHASETIME_COMMANDS_VERDICTS_H

#include "Compare/Output/Verdict.h"
#include "Compare/Runner.h"
#include "Run/Collector.h"

namespace phasetime::tool {

/// Does the rest of a subcommand that gives a verdict, once that has added its
/// own options. \p Judge fills in the report, and may give a verdict and fail
/// as well. Whatever stops it, no file that -o names is left with the verdict
/// of an earlier day.
llvm::Error
giveVerdict(Invocation &Call, llvm::StringRef Name, llvm::StringRef Title,
            llvm::function_ref<llvm::Error(compare::VerdictReport &)> Judge);

struct RunnerOptions {
  void addOptions(Invocation &Call);

  CollectorOptions Collecting;
  bool AllowNoReport = false;
};

/// Calls \p Use with a runner that runs shell commands in the background, and
/// collects their reports.
llvm::Error
withShellRunner(const RunnerOptions &Options,
                llvm::function_ref<llvm::Error(compare::Runner &)> Use);

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_COMMANDS_VERDICTS_H
