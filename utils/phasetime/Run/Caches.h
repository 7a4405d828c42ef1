//===- Caches.h - The compiles that caches answered -------------*- C++ -*-===//
//
// A cache stores what a compiler printed, and prints it again on a hit.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_UTILS_PHASETIME_RUN_CACHES_H
#define PHASETIME_UTILS_PHASETIME_RUN_CACHES_H

#include "Process/Workspace.h"

namespace phasetime::tool {

/// What ccache, sccache and cargo did for one run of a command.
class Caches {
public:
  /// Has the ccache of \p Child log to a file in \p Space, unless the user has
  /// named another. \p CommandPaths must outlive this.
  Caches(ChildOptions &Child, const Workspace &Space,
         llvm::ArrayRef<llvm::StringRef> CommandPaths);

  /// Call this once, after the command that began at \p Began, and before the
  /// rest.
  void read(llvm::sys::TimePoint<> Began);

  struct Call {
    std::string Source;
    bool IsHit = false;
  };

  /// Returns ccache's hits and misses, in the order in which they ended.
  llvm::ArrayRef<Call> ccacheCalls() const { return Calls; }
  uint64_t numCcacheHits() const;

  /// Returns how long the command had run at each hit in sccache's folder, in
  /// order. Some may be those of another command.
  std::vector<uint64_t> findSccacheHits() const;

  /// Calls \p Visit on the rows of each report that cargo stored earlier. It
  /// looks in the target folders that the command and cargo's variables
  /// suggest.
  void forEachStoredByCargo(
      llvm::function_ref<void(llvm::ArrayRef<llvm::StringRef> Rows)> Visit)
      const;

private:
  const llvm::ArrayRef<llvm::StringRef> CommandPaths;
  llvm::sys::TimePoint<> Start;
  std::string LogPath;
  uint64_t OldLogSize = 0;
  std::vector<Call> Calls;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_RUN_CACHES_H
