//===- Merger.h - Summing many profiles -------------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_PROFILE_MERGER_H
#define PHASETIME_LIB_PROFILE_MERGER_H

#include "Profile/Builder.h"
#include "Profile/RepeatTable.h"
#include "Profile/SubjectSum.h"

#include <functional>

namespace phasetime::detail {

/// Does what merge() does, for any number of profiles, in time proportional to
/// their size and in memory that grows only with their different names, and
/// their entries in Profile::Runs and Profile::SubjectCuts.
class Merger {
public:
  void add(const Profile &P);
  Profile finish() &&;

private:
  struct Thread {
    Thread() { Record.Count = 0; }

    ThreadRecord Record;
    TreeBuilder Tree;
  };

  void addTotals(const Profile &P);
  /// Returns the index in the sum of each of \p P's phases.
  std::vector<PhaseIndex> addPhases(const Profile &P);
  void addUnits(const Profile &P, const std::vector<PhaseIndex> &PhaseMap);
  void addCountersAndGauges(const Profile &P);
  void addLists(const Profile &P);
  /// Makes the slices of the sum at least \p IntervalNs long.
  void widenSeries(uint64_t IntervalNs);

  Profile Sum;
  /// What Profile::TotalCpuNs and the inputs will be, if any part has that
  /// total.
  uint64_t CpuOrWallNs = 0;
  std::vector<InputRecord> SlowestByCpu;

  PhaseTable Phases;
  TreeBuilder Tree;
  std::map<std::string, Thread> Threads;
  /// How many counters and gauges there were when they were last folded.
  size_t NumFolded = 0;
  bool HasUnstatedTimeKind = false;
  SubjectSum Subjects{SubjectSum::Merging};
  RepeatTable Repeats{SubjectSum::Merging.Followed,
                      SubjectSum::Merging.NameBytes};
};

/// Makes \p P one input of a sum, called \p Name. An earlier merge stands for
/// its own inputs.
void makeInput(Profile &P, const std::string &Name);

/// Sums profiles, but leaves a single one whole, with what a merge drops.
class ReportSum {
public:
  /// \p BeforeMerge is done to \p P unless that stays whole.
  void add(Profile P, std::function<void(Profile &)> BeforeMerge = {}) {
    merge();
    Latest = std::move(P);
    Prepare = std::move(BeforeMerge);
    if (All)
      merge();
  }

  /// Merges even a single profile.
  void merge() {
    if (!Latest)
      return;
    if (Prepare)
      Prepare(*Latest);
    (All ? *All : All.emplace()).add(*Latest);
    Latest.reset();
  }

  bool empty() const { return !Latest && !All; }
  Profile finish() && {
    return All ? std::move(*All).finish()
               : std::move(Latest).value_or(Profile());
  }

private:
  std::optional<Profile> Latest;
  std::function<void(Profile &)> Prepare;
  std::optional<Merger> All;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_MERGER_H
