//===- Profile.h - Where the time went, as a plain value --------*- C++ -*-===//
//
// The recorder and the importers make a Profile; reports and comparisons read
// one. Later releases may add members, so initialise these types by name.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_PROFILE_PROFILE_H
#define PHASETIME_PROFILE_PROFILE_H

#include "phasetime/Profile/Histogram.h"
#include "phasetime/Profile/Outcome.h"

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace phasetime {

/// A measured value. One that was not measured is absent, never zero.
using Figure = std::optional<uint64_t>;

/// What is known about a phase, or about one place in the call tree. Each is
/// measured per thread and summed over threads.
struct Figures {
  /// Activations begun, recursive ones included.
  Figure Count;
  /// Activations begun while the same phase was already open.
  Figure RecursiveCount;
  /// Most activations open at once on one thread: a maximum, not a sum.
  Figure MaxDepth;
  /// Time spent innermost and not suspended.
  Figure SelfNs;
  /// Time in which at least one activation was open and not suspended, plus
  /// the work that it handed to other threads.
  Figure InclusiveNs;
  /// Time spent innermost and suspended.
  Figure SuspendedNs;
  /// What the thread used during the self time; see Metric.
  Figure SelfCpuNs;
  Figure SelfCycles;
  Figure SelfInstructions;
  Figure SelfMemoryBytes;
  /// Activations still open when the profile was taken; absent if none were.
  Figure OpenCount;
};

/// An optional measurement, beyond counts and wall time.
enum class Metric { Cpu, Cycles, Instructions, Memory, Latency };

/// A position in Profile::Phases.
using PhaseIndex = uint32_t;

/// A phase and its figures, over all the places where it ran.
struct PhaseTotals : Figures {
  std::string Name;
  /// Empty for a phase in no group.
  std::string Group;
  /// The durations of finished activations, under Metric::Latency.
  std::optional<Histogram> Latency;
};

/// A place in a call tree. A phase stands at most once on a path: a re-entry
/// is a leaf marked Recursive, and what it calls stands beside that leaf.
struct TreeNode : Figures {
  static constexpr uint32_t NoParent = ~uint32_t(0);
  uint32_t Parent = NoParent;
  PhaseIndex Phase = 0;
  bool Recursive = false;
};

/// A call tree in preorder, siblings in the order of Profile::Phases.
using CallTree = std::vector<TreeNode>;

/// A phase and a duration.
struct PhaseDuration {
  PhaseIndex Phase = 0;
  uint64_t Ns = 0;
};

/// One finished unit of work, such as the compilation of a function.
struct UnitRecord {
  /// As the host gave it, so not demangled.
  std::string Name;
  std::string Kind;
  Outcome Result = Outcome::Succeeded;
  uint64_t TotalNs = 0;
  Figure InputSize;
  Figure OutputSize;
  /// The time that each phase spent innermost in this unit, longest first.
  std::vector<PhaseDuration> Phases;
};

/// All the finished units of one kind.
struct UnitTotals {
  /// Has one value a unit, whatever its outcome.
  Histogram Latency;
  uint64_t Failed = 0;
  uint64_t Abandoned = 0;
  Figure InputSize;
  Figure OutputSize;
};

/// One live thread or, where Count is above 1, several that share a name.
struct ThreadRecord {
  std::string Name;
  /// The operating system's id, for a single live thread.
  Figure Id;
  uint64_t Count = 1;
  bool Alive = false;
  /// This thread's part of Profile::Tree.
  CallTree Tree;
  /// The open scopes, outermost first, each with the time since it began.
  std::vector<PhaseDuration> OpenScopes;
  /// The name of the unit that it is working on, if any.
  std::string OpenUnit;
};

/// A named count.
struct CounterValue {
  std::string Name;
  std::string Group;
  std::string Description;
  uint64_t Value = 0;
};

/// How often the host broke the rules. Each has a defined result.
struct MisuseCounts {
  /// Leaves, suspends and resumes that matched no open scope. Ignored.
  uint64_t StrayLeaves = 0;
  /// Scopes closed because an enclosing scope, or their thread or fiber,
  /// ended first: an out-of-order leave, or a longjmp.
  uint64_t SkippedScopes = 0;
  /// Scopes that began before timing was switched on. Not timed.
  uint64_t UntimedScopes = 0;
  /// Times that the clock ran backward. The interval counts as zero.
  uint64_t ClockSteps = 0;

  uint64_t total() const {
    return StrayLeaves + SkippedScopes + UntimedScopes + ClockSteps;
  }
};

/// One activation, or one stretch of it on a fiber.
struct TimelineEvent {
  PhaseIndex Phase = 0;
  /// A key of Timeline::ThreadNames.
  uint32_t Thread = 0;
  /// Since the recording began.
  uint64_t StartNs = 0;
  uint64_t DurationNs = 0;
  std::string Detail;
};

/// Activations in time. Those of one thread nest, and are listed as they ended.
struct Timeline {
  std::vector<TimelineEvent> Events;
  std::map<uint32_t, std::string> ThreadNames;
  /// Events that did not fit in the buffers.
  uint64_t Dropped = 0;
};

/// The process that a profile was taken in.
struct ProcessInfo {
  uint64_t Id = 0;
  std::string Program;
  std::string HostName;
  /// When the recording began and when this profile was taken.
  uint64_t StartUnixNs = 0;
  uint64_t TakenUnixNs = 0;
  /// How often the process publishes, if it does.
  Figure IntervalNs;
  /// Whether this is the recording's last profile.
  bool Finished = false;
};

/// How and where a profile was measured. A merge takes the union of each set.
struct Provenance {
  /// The formats that it was imported from; empty if PhaseTime recorded it.
  std::set<std::string> Sources;
  /// Such as "tsc", "monotonic" or "step".
  std::set<std::string> Clocks;
  /// "exact" or "sampled".
  std::set<std::string> Modes;
  /// The metrics that were asked for, even those that the machine lacks.
  std::set<Metric> Metrics;
  /// What Metric::Memory counted: "hook" or "page-faults".
  std::set<std::string> MemorySources;
  std::set<std::string> CpuModels;
  Figure MinMHz;
  Figure MaxMHz;
};

/// A file that went into a merged profile.
struct InputRecord {
  std::string Name;
  uint64_t TotalNs = 0;
};

/// Where the time went, in one process or many.
struct Profile {
  /// The most entries that Units and SlowestInputs hold.
  static constexpr size_t MaxSlowest = 100;

  /// The time accounted for, with nothing counted twice. In a recorded profile
  /// this is the summed self time; another tool's rows may overlap.
  uint64_t TotalNs = 0;
  /// Wall-clock time from start to end, summed over merged processes.
  Figure ElapsedNs;
  /// An estimate of how much of TotalNs the probes themselves took.
  Figure OverheadNs;
  /// The number of ticks of the sampler, in sampled mode.
  Figure Samples;

  /// Sorted by name, then group.
  std::vector<PhaseTotals> Phases;
  /// Empty if the source was a flat table.
  CallTree Tree;
  /// Sorted by name; empty under the step clock.
  std::vector<ThreadRecord> Threads;
  /// The slowest finished units, slowest first.
  std::vector<UnitRecord> Units;
  /// All finished units, by kind.
  std::map<std::string, UnitTotals> UnitKinds;
  /// Sorted by group, then name.
  std::vector<CounterValue> Counters;
  MisuseCounts Misuse;
  std::optional<Timeline> Trace;

  Provenance Origin;
  /// Set in the reports of a Recording, except under the step and manual
  /// clocks.
  std::optional<ProcessInfo> Process;
  /// The number of files merged, and the slowest of them, slowest first.
  uint64_t NumInputs = 0;
  std::vector<InputRecord> SlowestInputs;

  /// Returns the phase with this name and group, or null.
  const PhaseTotals *find(std::string_view Name,
                          std::string_view Group = {}) const;

  /// Returns the summed self time of a group's phases; absent if none has any.
  Figure groupTotalNs(std::string_view Group) const;
};

/// Returns the sum of two profiles. Order and grouping do not matter. A figure
/// is summed over the profiles that have it; threads with one name become one
/// record; the timeline and the process are left out.
Profile merge(const Profile &A, const Profile &B);

/// Returns what happened between two snapshots of one recording, which must not
/// have been reset between them. An activation counts where it began. Maximum
/// depths are those of \p Later, latency extremes are good to a bucket, and the
/// timeline is left out.
Profile difference(const Profile &Later, const Profile &Earlier);

} // namespace phasetime

#endif // PHASETIME_PROFILE_PROFILE_H
