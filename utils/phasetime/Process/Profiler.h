//===- Profiler.h - Running a command for its profile -----------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_PROCESS_PROFILER_H
#define PHASETIME_UTILS_PHASETIME_PROCESS_PROFILER_H

#include "Compare/Runner.h"
#include "Process/Workspace.h"

namespace phasetime::tool {

inline constexpr const char *ReportOptionHelp =
    "A file or directory where the command leaves its report; may be repeated";

/// Runs shell commands. A run's report is the profiles that it writes as
/// PHASETIME_OPTIONS asks and the files that it writes at \p ReportPaths, or,
/// if there are none, whatever report it prints.
class Profiler final : public compare::Runner {
public:
  Profiler(Workspace &Space, std::vector<std::string> ReportPaths);

  llvm::Expected<std::optional<Profile>>
  run(const compare::RunRequest &Request) override;
  llvm::Expected<Figure>
  countInstructions(const compare::RunRequest &Request) override;
  bool hasCounters() const override;
  bool hasValgrind() const override;
  void progress(const llvm::Twine &Text) override;

private:
  llvm::Expected<Profile> readReport(const std::string &Folder,
                                     const compare::RunRequest &Request);

  Workspace &Space;
  std::vector<std::string> ReportPaths;
  /// When a log that is no terminal next hears of the progress.
  Deadline NextNote;
  /// The importer's warnings would otherwise come again with every run.
  std::set<std::string> Warnings;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_PROCESS_PROFILER_H
