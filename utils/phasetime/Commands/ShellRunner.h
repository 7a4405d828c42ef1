//===- ShellRunner.h - Running the commands of gate and scale ---*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_COMMANDS_SHELLRUNNER_H
#define PHASETIME_UTILS_PHASETIME_COMMANDS_SHELLRUNNER_H

#include "Compare/Runner.h"
#include "Run/Collector.h"

namespace phasetime::tool {

struct RunnerOptions {
  void addOptions(Invocation &Call);

  CollectorOptions Collecting;
  bool AllowNoReport = false;
};

/// Runs shell commands in the background, and collects their reports.
class ShellRunner final : public compare::Runner {
public:
  explicit ShellRunner(RunnerOptions Options);

  /// Must succeed before any command is run.
  llvm::Error open() { return Space.open(); }

  llvm::Expected<std::optional<Profile>>
  run(const compare::RunRequest &Request) override;
  llvm::Expected<Figure>
  countInstructions(const compare::RunRequest &Request) override;
  bool hasCounters() const override;
  bool hasValgrind() const override;
  void progress(const llvm::Twine &Text) override;

private:
  llvm::Error prepare(const compare::RunRequest &Request);

  Workspace Space;
  RunnerOptions Options;
  /// When a log that is no terminal next hears of the progress.
  Deadline NextNote;
  OnceEach Warn;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_COMMANDS_SHELLRUNNER_H
