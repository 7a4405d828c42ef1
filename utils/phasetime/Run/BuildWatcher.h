//===- BuildWatcher.h - What a build's output and logs tell -----*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_RUN_BUILDWATCHER_H
#define PHASETIME_UTILS_PHASETIME_RUN_BUILDWATCHER_H

#include "Process/Workspace.h"
#include "Run/CcacheLog.h"
#include "Run/CompileLines.h"
#include "Run/NinjaLog.h"

namespace phasetime::tool {

/// Gathers all that a command tells of its compiles, other than the profiles
/// that its processes write. Call the members in the order of their listing.
class BuildWatcher {
public:
  /// Prepares for \p Child, and sets variables for the build tools in it.
  BuildWatcher(ChildOptions &Child, const Workspace &Space);

  /// Takes a line of the command's output.
  void read(llvm::StringRef Line);

  /// Writes the reports that GCC and rustc printed to \p Folder, as profiles.
  /// A report that cannot be read gets a warning.
  llvm::Error saveReports(llvm::StringRef Folder);

  /// Adds the build's steps and the counts of its compiles to \p Sum, which
  /// holds the profiles of \p NumTimed source files. Returns how many compiles
  /// were not timed, cache hits apart.
  uint64_t describe(Profile &Sum, uint64_t NumTimed) const;

private:
  void readGCCReport(llvm::StringRef Line);
  void spool(llvm::StringRef Name, llvm::StringRef Text);

  const Workspace &Space;
  CompileList Compiles;
  NinjaLogs Ninja;
  CcacheLog Ccache;
  uint64_t NumOtherLLVM = 0;
  /// The timed compiles that have no profile with their source file's name.
  uint64_t NumExtraTimed = 0;

  /// The tables that GCC is printing. Those of parallel compiles can mix.
  std::string GCCText;
  unsigned NumOpenTables = 0, NumTables = 0;
  struct GCCReport {
    /// How many sources the build had named before it.
    size_t NumNamed;
    unsigned NumTables;
  };
  /// The finished reports. Their text waits in the workspace.
  std::vector<GCCReport> GCCReports;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_RUN_BUILDWATCHER_H
