//===- NinjaLog.h - The steps that ninja ran --------------------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_RUN_NINJALOG_H
#define PHASETIME_UTILS_PHASETIME_RUN_NINJALOG_H

#include "phasetime/Profile/Profile.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/FileSystem.h"

namespace phasetime::tool {

/// The .ninja_log files that a command may add to. Create this before the
/// command starts.
class NinjaLogs {
public:
  /// Watches the log in \p Folder. Neither need exist yet.
  void watchBeforeStart(llvm::StringRef Folder);
  /// Does the same for a folder that comes to light while the command runs.
  /// Only the times of their outputs then tell new steps from old ones.
  void watch(llvm::StringRef Folder);

  /// Adds the new steps to \p P, as the subjects that Report/Summary/Build.h
  /// describes, in no order. Returns how many of them were compiles.
  uint64_t addNewSteps(Profile &P) const;

private:
  struct Log {
    std::string Folder;
    /// The file as it was before the command started, if there was one.
    std::optional<llvm::sys::fs::UniqueID> OldFile;
    /// How much of it was there then, if that is known.
    std::optional<uint64_t> OldSize;
  };

  const llvm::sys::TimePoint<> Start = std::chrono::system_clock::now();
  std::vector<Log> Logs;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_RUN_NINJALOG_H
