//===- Profiler.h - Running a command for its profile -----------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_PROCESS_PROFILER_H
#define PHASETIME_UTILS_PHASETIME_PROCESS_PROFILER_H

#include "Compare/Runner.h"
#include "Process/Workspace.h"

namespace phasetime::tool {

/// Runs shell commands, and collects their profiles through PHASETIME_OPTIONS.
class Profiler final : public compare::Runner {
public:
  explicit Profiler(Workspace &Space);

  llvm::Expected<std::optional<Profile>>
  run(const compare::RunRequest &Request) override;
  bool hasCounters() const override;
  void progress(const llvm::Twine &Text) override;
  void warn(const llvm::Twine &Text) override;

private:
  Workspace &Space;
  /// When a log that is no terminal next hears of the progress.
  Deadline NextNote;
  std::string UserFlags;
  /// The importer's warnings would otherwise come again with every run.
  std::set<std::string> Warnings;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_PROCESS_PROFILER_H
