//===- Profile.h - Where the time went, as a plain value --------*- C++ -*-===//
//
// The recorder and the importers make a Profile; reports and comparisons read
// one. Later releases may add members, so initialise these types by name.
//
//   Profile Before = snapshot();
//   compileEverything();
//   Profile P = difference(snapshot(), Before);
//   if (const PhaseTotals *Parse = P.find("parse"))
//     record(Parse->SelfNs.value_or(0));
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
enum class Metric { Cpu, Cycles, Instructions, Memory, Latency, Series };

/// A position in Profile::Phases.
using PhaseIndex = uint32_t;

/// The time that one phase spent innermost in one finished unit.
struct UnitShare {
  /// The unit's, as in UnitRecord.
  std::string Name;
  std::string Kind;
  std::string File;
  uint64_t Ns = 0;
  Outcome Result = Outcome::Succeeded;
};

/// A phase and its figures, over all the places where it ran.
struct PhaseTotals : Figures {
  std::string Name;
  /// Empty for a phase in no group.
  std::string Group;
  /// The durations of finished activations, under Metric::Latency.
  std::optional<Histogram> Latency;
  /// The units that spent most in this phase, slowest first.
  std::vector<UnitShare> SlowestUnits;
  /// Under Metric::Series, the self time in each slice of the recording; see
  /// Profile::SeriesIntervalNs. It adds up to SelfNs.
  std::vector<uint64_t> SeriesNs;
  /// The memory that another tool gives for it and the phases inside it.
  Figure InclusiveMemoryBytes;
  /// The CPU time that another tool gives for it and the phases inside it.
  Figure InclusiveCpuNs;
  /// The self time that SelfCpuNs does not cover: that of spans and, in a
  /// merge, of profiles with no CPU times.
  Figure SelfWithoutCpuNs;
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
///
/// Its size is capped. Scopes that found no room are summed in a leaf below the
/// last node on their path that did. That leaf's phase is named "(deeper)", and
/// has no figures in Profile::Phases, where the time counts for the real phase.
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
  /// Why it ended as it did, such as "too large"; empty if the host gave none.
  std::string Reason;
  /// The source file that it came from, if that is known.
  std::string File;
  /// The name of the thread that finished it.
  std::string Thread;
  /// When it began, since the recording did.
  Figure StartNs;
  /// How long it waited before work on it began. Not part of TotalNs.
  Figure QueueWaitNs;
  /// The CPU time of its scopes, under Metric::Cpu.
  Figure CpuNs;
  /// In Profile::SlowForSize, what units of its kind and size usually took.
  Figure UsualNs;
};

/// The units of one kind that ended for one reason.
struct ReasonTotals {
  uint64_t Count = 0;
  /// The time of those among them that did not succeed.
  uint64_t WastedNs = 0;
};

/// When work was done: the time of the units that began in each slice of the
/// recording. A merge lays runs over each other from their starts.
struct UnitActivity {
  static constexpr size_t MaxSlices = 128;
  /// The length of a slice: a power of two, which doubles as the run goes on.
  uint64_t IntervalNs = 1 << 20;
  /// It ends with the last slice in which a unit began.
  std::vector<uint64_t> Ns;
};

/// All the finished units of one kind.
struct UnitTotals {
  /// Has one value a unit, whatever its outcome.
  Histogram Latency;
  uint64_t Failed = 0;
  uint64_t Abandoned = 0;
  Figure InputSize;
  Figure OutputSize;
  Figure CpuNs;
  /// Has one value for each unit that has a UnitRecord::QueueWaitNs.
  Histogram QueueWait;
  std::map<std::string, ReasonTotals, std::less<>> Reasons;
  /// The time of the units that did not succeed, with or without a reason.
  Figure WastedNs;
  /// Covers the units that have a UnitRecord::StartNs.
  UnitActivity ByStart;
};

/// The finished units that share a name, such as a method compiled many times.
struct RepeatedUnit {
  std::string Name;
  std::set<std::string> Kinds;
  uint64_t Count = 0;
  uint64_t TotalNs = 0;
  /// Unless this is 0, the figures are lower bounds: a cut may have left out up
  /// to this many units.
  uint64_t MaxMissing = 0;
};

/// Something that time was spent on, such as a header or a function.
struct SubjectTotals {
  /// Such as "header", "template" or "function", or a host's own word.
  std::string Kind;
  /// As the host gave it. "(others)" sums those of a kind that are not listed,
  /// and has no inclusive time, since they may overlap.
  std::string Name;
  /// The source file that it came from; empty if there were several.
  std::string File;
  Figure Count;
  /// The time spent on it, without and with that of the subjects inside it.
  Figure SelfNs;
  Figure InclusiveNs;
  /// Whether it is local to File, as a static function is. It is then another
  /// subject than those of its name in other files.
  bool IsLocal = false;
  /// Unless this is 0, the figures are lower bounds: a cut may have lowered
  /// each by up to this much.
  uint64_t MaxMissing = 0;
};

/// Says that a profile does not list all its subjects of one kind.
struct SubjectCut {
  std::string Kind;
  /// The source file whose compile had too many, if that is known. The cut hid
  /// nothing that is local to another file.
  std::string File;
  /// The cut hid at most this much of any figure of one subject. Never 0.
  uint64_t MaxMissing = 0;
};

/// Something that a reader must know, such as what was not timed, and why.
struct ProfileNote {
  /// One word, such as "Untimed", "Unseen" or "Truncated".
  std::string Label;
  /// A sentence, with its full stop.
  std::string Text;
  /// The number of merged profiles that had it.
  uint64_t Count = 1;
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

/// A named level that rises and falls, such as the length of a queue.
struct GaugeValue {
  std::string Name;
  std::string Group;
  std::string Description;
  uint64_t Last = 0;
  uint64_t Peak = 0;
  /// Under Metric::Series, the highest level in each slice of the recording.
  std::vector<uint64_t> Series;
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

/// How a scope was misused; see MisuseCounts.
enum class MisuseKind {
  StrayLeave,
  SkippedScope,
  UntimedScope,
  /// A stray leave of a scope that another thread had entered.
  WrongThread
};

/// A phase whose scope was misused, and the thread on which that happened.
struct MisuseRecord {
  MisuseKind Kind = MisuseKind::StrayLeave;
  std::string Phase;
  std::string Group;
  std::string Thread;
};

/// What a timeline event shows.
enum class EventRole {
  /// An activation, from its beginning.
  Activation,
  /// More of an activation that an earlier event began, as after a fiber was
  /// parked.
  Continuation,
  /// Time in which the phase was suspended. It lies in an event of that phase.
  Suspension
};

/// An interval that one thread spent in one phase.
struct TimelineEvent {
  PhaseIndex Phase = 0;
  /// A key of Timeline::ThreadNames.
  uint32_t Thread = 0;
  /// Since the recording began.
  uint64_t StartNs = 0;
  uint64_t DurationNs = 0;
  std::string Detail;
  /// The name of the unit that it worked on, if any.
  std::string Unit;
  EventRole Role = EventRole::Activation;
};

/// The values that a counter or a gauge took.
struct TimelineTrack {
  struct Sample {
    /// Since the recording began.
    uint64_t AtNs = 0;
    uint64_t Value = 0;
  };

  std::string Name;
  std::string Group;
  bool IsGauge = false;
  /// In order of time.
  std::vector<Sample> Samples;
};

/// Activations in time. Those of one thread nest, and are listed as they ended.
struct Timeline {
  std::vector<TimelineEvent> Events;
  std::map<uint32_t, std::string> ThreadNames;
  /// Events that did not fit in the buffers.
  uint64_t Dropped = 0;
  std::vector<TimelineTrack> Tracks;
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
  /// How often the recording had been reset. A profile contains the earlier
  /// ones of its recording that have the same number.
  uint64_t Resets = 0;
};

/// How and where a profile was measured. A merge takes the union of each set,
/// and has each mark that any of its parts has.
struct Provenance {
  /// The formats that it was imported from; empty if PhaseTime recorded it.
  std::set<std::string> Sources;
  /// Such as "tsc", "monotonic" or "step".
  std::set<std::string> Clocks;
  /// "exact" or "sampled".
  std::set<std::string> Modes;
  /// The metrics that were asked for, even those that the machine lacks.
  std::set<Metric> Metrics;
  /// What Metric::Memory counted, such as "hook" or "page-faults".
  std::set<std::string> MemorySources;
  std::set<std::string> CpuModels;
  Figure MinMHz;
  Figure MaxMHz;
  /// The source was an excerpt, so rows are missing.
  bool Partial = false;
  /// The source dropped short events, so there were at least this many.
  bool CountsAreLowerBounds = false;
  /// The source's rows were nested, but no longer show how.
  bool NestingLost = false;
  /// What the times are, where a source's format leaves that in doubt: "wall"
  /// for elapsed time, or "cpu" for CPU time.
  std::set<std::string> TimeKinds;
  /// The step of the source's times, if it is coarse. A merge has the greatest.
  Figure ResolutionNs;
};

/// A file that went into a merged profile.
struct InputRecord {
  std::string Name;
  uint64_t TotalNs = 0;
  /// Its Profile::SourceFile.
  std::string SourceFile;
  /// Its time by the CPU clock, if that differs. It takes the place of TotalNs
  /// in a merge that has a Profile::TotalCpuNs.
  Figure CpuNs = {};
};

/// Where the time went, in one process or many.
struct Profile {
  /// The most entries that Units, SlowForSize and SlowestInputs hold, and the
  /// most repeated units that one recording lists.
  static constexpr size_t MaxSlowest = 100;
  /// The most entries that PhaseTotals::SlowestUnits holds.
  static constexpr size_t MaxSlowestInPhase = 5;
  /// The most subjects of one kind that a recording lists, besides "(others)".
  static constexpr size_t MaxSubjects = 1000;
  /// The most subjects of one kind, and repeated units, that any profile lists.
  static constexpr size_t MaxMerged = 20000;
  /// The most notes with one label.
  static constexpr size_t MaxNotes = 100;
  /// The most slices in a series.
  static constexpr size_t MaxSlices = 256;
  /// The most entries that MisusedPhases holds.
  static constexpr size_t MaxMisusedPhases = 8;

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
  /// The runs that a merged profile holds, so that none is counted twice: for
  /// a hash that identifies each, its ProcessInfo::TakenUnixNs or else 0.
  std::map<uint64_t, uint64_t> Runs;

  /// The CPU time of the whole process, apart from what a reset or a suspension
  /// of the recording left out, summed over merged processes.
  Figure ProcessCpuNs;
  /// The most memory that the process, or any merged one, had resident.
  Figure PeakMemoryBytes;
  /// The file that was being compiled; empty in a merged profile.
  std::string SourceFile;

  /// Sorted by kind, then slowest first, with "(others)" last.
  std::vector<SubjectTotals> Subjects;
  /// The names that more than one unit had, most frequent first.
  std::vector<RepeatedUnit> RepeatedUnits;
  /// There were too many names to follow, so RepeatedUnits may count too few.
  bool RepeatsAreLowerBounds = false;
  /// From a unit log, the units that took far longer than others of their kind
  /// and input size, with the most time lost first.
  std::vector<UnitRecord> SlowForSize;
  /// Finished units that the unit log had no room for.
  uint64_t UnloggedUnits = 0;
  /// Sorted by group, then name.
  std::vector<GaugeValue> Gauges;
  /// The length of a slice in every series. The first slice begins with the
  /// recording, and all series have the same number of slices.
  Figure SeriesIntervalNs;
  /// The first few misuses, sorted.
  std::vector<MisuseRecord> MisusedPhases;

  /// The time for which threads were preempted inside a scope. It is part of no
  /// other figure but ElapsedNs.
  Figure PreemptedNs;
  /// From another tool: TotalNs by the CPU clock, and its total of memory.
  Figure TotalCpuNs;
  Figure TotalMemoryBytes;
  /// In a merged profile, the greatest ElapsedNs of one process.
  Figure LongestElapsedNs;
  /// Sorted by kind, then file. A kind with no entry is listed in full.
  std::vector<SubjectCut> SubjectCuts;
  /// The most units that a name can have had if RepeatedUnits lacks it.
  Figure MaxUnlistedRepeats;
  /// Sorted by label, then text.
  std::vector<ProfileNote> Notes;

  /// Returns the phase with this name and group, or null.
  const PhaseTotals *find(std::string_view Name,
                          std::string_view Group = {}) const;

  /// Returns the summed self time of a group's phases; absent if none has any.
  Figure groupTotalNs(std::string_view Group) const;
};

/// Returns the sum of two profiles. Order and grouping do not matter. A figure
/// is summed over the profiles that have it; threads with one name become one
/// record; a gauge takes its greatest values; series are laid over each other
/// from their starts; the timeline and the process are left out. A subject or
/// a repeated unit that either profile may have cut is marked as a lower bound.
Profile merge(const Profile &A, const Profile &B);

/// Returns what happened between two snapshots of one recording, which must not
/// have been reset between them. An activation counts where it began. Maximum
/// depths are those of \p Later, latency extremes are good to a bucket, and the
/// timeline and the series are left out. A name that had a single unit in
/// \p Earlier keeps that unit among its repeats.
Profile difference(const Profile &Later, const Profile &Earlier);

} // namespace phasetime

#endif // PHASETIME_PROFILE_PROFILE_H
