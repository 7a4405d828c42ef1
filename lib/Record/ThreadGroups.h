//===- ThreadGroups.h - Threads summed by name ------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_THREADGROUPS_H
#define PHASETIME_LIB_RECORD_THREADGROUPS_H

#include "Profile/Builder.h"

namespace phasetime::detail {

/// Sums the trees of threads that share a name, in bounded memory. Phases are
/// NameIds.
class ThreadGroups {
public:
  void add(const ThreadRecord &Thread);

  /// Appends a record for each name.
  void appendTo(std::vector<ThreadRecord> &Threads, bool Alive) const;

private:
  struct Group {
    uint64_t Count = 0;
    TreeBuilder Tree;
  };

  std::map<std::string, Group> Groups;
  size_t NumNodes = 0;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_THREADGROUPS_H
