//===- Merger.h - Summing many profiles -------------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_MERGER_H
#define PHASETIME_LIB_PROFILE_MERGER_H

#include "Profile/Builder.h"

namespace phasetime::detail {

/// Does what merge() does, for any number of profiles, in time proportional to
/// their size and in memory that does not grow with their number.
class Merger {
public:
  void add(const Profile &P);
  Profile finish() &&;

private:
  struct Thread {
    uint64_t Count = 0;
    bool Alive = false;
    TreeBuilder Tree;
  };

  void addUnits(const Profile &P, const std::vector<PhaseIndex> &PhaseMap);

  Profile Sum;
  PhaseTable Phases;
  TreeBuilder Tree;
  std::map<std::string, Thread> Threads;
  /// By group and name.
  std::map<std::pair<std::string, std::string>, CounterValue> Counters;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_MERGER_H
