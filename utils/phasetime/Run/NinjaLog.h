//===- NinjaLog.h - The steps that ninja ran --------------------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_RUN_NINJALOG_H
#define PHASETIME_UTILS_PHASETIME_RUN_NINJALOG_H

#include "phasetime/Profile/Profile.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Chrono.h"

namespace phasetime::tool {

/// The .ninja_log files that a command may add to. Create this before the
/// command starts.
class NinjaLogs {
public:
  /// Watches for a log in each of \p Paths.
  explicit NinjaLogs(llvm::ArrayRef<llvm::StringRef> Paths);

  /// Takes a line of the command's output, which may name another folder.
  void read(llvm::StringRef Line);

  /// Finds the steps that the command ran, once it has ended.
  void readLogs(llvm::sys::TimePoint<> Start);

  /// Returns how long the step that made \p Output took, if there was one.
  Figure durationNs(llvm::StringRef Output) const;

  /// Returns the steps, as the subjects that Report/Summary/Build.h describes,
  /// in no order.
  const std::vector<SubjectTotals> &steps() const { return Subjects; }
  uint64_t numCompiles() const;

private:
  struct Log {
    std::string Folder;
    /// What it held before the command started, if that is known.
    std::optional<std::string> Before;
  };

  std::vector<Log> Logs;
  std::vector<SubjectTotals> Subjects;
  llvm::StringMap<uint64_t> Durations;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_RUN_NINJALOG_H
