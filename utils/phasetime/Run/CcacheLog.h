//===- CcacheLog.h - The compiles that ccache answered ----------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_RUN_CCACHELOG_H
#define PHASETIME_UTILS_PHASETIME_RUN_CCACHELOG_H

#include "Process/Workspace.h"

#include <string>
#include <vector>

namespace phasetime::tool {

/// The log of results that ccache 4.4 and later write to $CCACHE_STATSLOG.
class CcacheLog {
public:
  /// Has the ccache of \p Child log to a file in \p Space, unless the user has
  /// named another.
  CcacheLog(ChildOptions &Child, const Workspace &Space);

  /// Reads what has been logged since. Call it once.
  void read();

  struct Call {
    std::string Source;
    bool IsHit = false;
  };

  /// Returns the hits and the misses, in the order in which they ended.
  llvm::ArrayRef<Call> calls() const { return Calls; }
  uint64_t numHits() const;

private:
  std::string Path;
  uint64_t OldSize = 0;
  std::vector<Call> Calls;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_RUN_CCACHELOG_H
