//===- PhaseFilter.h - Which scopes are timed -------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_PHASEFILTER_H
#define PHASETIME_LIB_RECORD_PHASEFILTER_H

#include "Record/Names.h"

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace phasetime::detail {

/// Groups switched on or off. Threads share one, and a change makes a new one.
struct GroupFilter {
  std::map<std::string, bool, std::less<>> Groups;
  bool Others = true;

  /// Returns a shared copy of \p Filter, or null if it leaves every group on.
  static std::shared_ptr<const GroupFilter> share(GroupFilter Filter);
};

/// One thread's answers to whether a phase is timed.
class PhaseFilter {
public:
  /// \p Root must outlive the filter.
  explicit PhaseFilter(std::string_view Root) : Root(Root) {}

  /// Takes null if every group is on.
  void setGroups(std::shared_ptr<const GroupFilter> New);
  const std::shared_ptr<const GroupFilter> &groups() const { return Groups; }

  bool admits(NameId Phase, bool AtTopLevel) {
    if (AtTopLevel && !Root.empty() && Names::entry(Phase).Name != Root)
      return false;
    return !Groups || admitsGroupOf(Phase);
  }

private:
  bool admitsGroupOf(NameId Phase);

  enum Answer : uint8_t { Unknown, Yes, No };

  std::string_view Root;
  std::shared_ptr<const GroupFilter> Groups;
  /// By NameId.
  std::vector<Answer> Answers;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_PHASEFILTER_H
