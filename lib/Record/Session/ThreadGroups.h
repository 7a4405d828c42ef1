//===- ThreadGroups.h - Threads summed by name ------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_SESSION_THREADGROUPS_H
#define PHASETIME_LIB_RECORD_SESSION_THREADGROUPS_H

#include "Profile/Builder.h"
#include "Record/Session/ThreadReader.h"

namespace phasetime::detail {

/// Sums the trees of threads that share a name, in bounded memory. Phases are
/// NameIds.
class ThreadGroups {
public:
  explicit ThreadGroups(size_t MaxNodes) : MaxNodes(MaxNodes) {}

  /// Folds the nodes that there is no room for, as a thread's tree does, and
  /// adds their figures to the phases in \p Side.
  void add(ThreadRecord Thread, SideTotals &Side);

  /// Appends a record for each name.
  void appendTo(std::vector<ThreadRecord> &Threads, bool Alive) const;

  void clear() {
    Groups.clear();
    NumNodes = 0;
  }

private:
  struct Group {
    uint64_t Count = 0;
    TreeBuilder Tree;
  };

  std::map<std::string, Group> Groups;
  size_t NumNodes = 0;
  size_t MaxNodes;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_SESSION_THREADGROUPS_H
