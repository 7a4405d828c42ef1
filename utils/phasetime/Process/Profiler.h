//===- Profiler.h - Running a command for its profile -----------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_PROCESS_PROFILER_H
#define PHASETIME_UTILS_PHASETIME_PROCESS_PROFILER_H

#include "Process/Workspace.h"
#include "phasetime/Profile/Profile.h"

namespace phasetime::tool {

/// Runs shell commands, and collects their profiles through PHASETIME_OPTIONS.
class Profiler {
public:
  explicit Profiler(const Workspace &Space);

  /// Sets flags that the user's own PHASETIME_OPTIONS may override.
  void setDefaultFlags(std::string Flags) { DefaultFlags = std::move(Flags); }

  /// Returns the sum of the profiles of all the processes that \p Command
  /// starts, or nothing if it was killed at \p Limit. It is an error, which
  /// begins with \p What, if the command fails or times no phase.
  llvm::Expected<std::optional<Profile>> run(const std::string &Command,
                                             const llvm::Twine &What,
                                             Deadline Limit = Deadline::max());

private:
  const Workspace &Space;
  std::string DefaultFlags;
  std::string UserFlags;
  /// The importer's warnings would otherwise come again with every run.
  std::set<std::string> Warnings;
};

/// Returns whether metrics should be done without. They cost system calls at
/// every probe, and where scopes are short those drown the work.
inline bool probesCostTooMuch(const Profile &P) {
  return P.OverheadNs.value_or(0) > P.TotalNs / 4;
}

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_PROCESS_PROFILER_H
