//===- CcacheLog.h - The compiles that ccache answered ----------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_RUN_CCACHELOG_H
#define PHASETIME_UTILS_PHASETIME_RUN_CCACHELOG_H

#include "Process/Child.h"
#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace phasetime::tool {

/// The log of results that ccache 4.4 and later write to $CCACHE_STATSLOG.
class CcacheLog {
public:
  /// Has the ccache of \p Child log to \p DefaultPath, unless the user has
  /// named another file.
  CcacheLog(ChildOptions &Child, const std::string &DefaultPath);

  /// Reads what has been logged since. Call it once.
  void read();

  uint64_t numHits() const { return NumHits; }
  uint64_t numCompiles() const { return NumHits + NumMisses; }

  /// Returns whether \p Source was a hit that no earlier call has taken. It
  /// may lack leading folders, and have another extension.
  bool takeHit(llvm::StringRef Source);

private:
  std::string Path;
  uint64_t OldSize = 0, NumHits = 0, NumMisses = 0;
  /// The folders of the sources that were hits, by their names' stems.
  llvm::StringMap<std::vector<std::string>> HitFolders;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_RUN_CCACHELOG_H
