//===- FieldLists.h - The fields of each stored type ------------*- C++ -*-===//
//
// Writing JSON, reading it, merging and subtracting all follow from these
// lists, so a new figure is a member in Profile.h and one line here, or in the
// table of Fields.h that its list takes in. The keys are those of
// docs/formats.md, in the order in which they are written.
//
// By default, a field is left out of the JSON if it is absent, zero or empty.
// A merge adds numbers, and a difference subtracts them. A merge also unites
// sets and marks, takes the greater of two strings, and matches maps by key.
// Vectors need more than a rule, so Merger and difference() see to those.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_PROFILE_FIELDLISTS_H
#define PHASETIME_LIB_PROFILE_FIELDLISTS_H

#include "Profile/Fields.h"
#include "Profile/TableWords.h"

namespace phasetime::detail {

/// The values of the first two keys of a stored profile.
inline constexpr const char *StoredFormat = "phasetime";
inline constexpr uint64_t StoredVersion = 1;

namespace field {

/// The keys that stand for no member. A parent and a phase are positions in
/// lists, except that a unit log names each phase, having no such list.
inline constexpr const char *FormatKey = "format", *VersionKey = "version";
inline constexpr const char *ParentKey = "parent", *PhaseKey = "phase";
inline constexpr const char *NameKey = "name", *GroupKey = "group";
/// The keys in the "otherData" of our own trace.
inline constexpr const char *ContentKey = "content", *TreeContent = "tree";
inline constexpr const char *DroppedEventsKey = "dropped_events";
inline constexpr const char *ProfileKey = "profile";
/// The only key in a log's line for the units whose own lines were dropped.
inline constexpr const char *DroppedUnitsKey = "dropped_units";

/// Picks the list for \p T.
template <typename T> struct Of {};

template <typename Fn> void list(Of<Figures>, Fn Field) {
  for (const FigureField &F : FigureFields)
    Field(F.Key, F.Member, F.Kind);
}

/// A function stands for a field that follows from the others, and is not read.
template <typename Fn> void list(Of<Histogram>, Fn Field) {
  Field("count", &Histogram::Count, Required);
  Field("sum_ns", &Histogram::SumNs, Always);
  Field("min_ns", &Histogram::MinNs, Plain);
  for (const Percentile &P : Percentiles)
    if (P.Percent < 100)
      Field(
          P.Key, [&](const Histogram &H) { return H.percentile(P.Percent); },
          Plain);
  Field("max_ns", &Histogram::MaxNs, Plain);
  Field("buckets", &Histogram::Buckets, Always);
}

/// The phase comes first.
template <typename Fn> void list(Of<PhaseDuration>, Fn Field) {
  Field("ns", &PhaseDuration::Ns, Required);
}

template <typename Fn> void list(Of<UnitShare>, Fn Field) {
  Field("name", &UnitShare::Name, Required);
  Field("kind", &UnitShare::Kind, Always);
  Field("file", &UnitShare::File, Plain);
  Field("outcome", &UnitShare::Result, Plain);
  Field("ns", &UnitShare::Ns, Required);
}

template <typename Fn> void list(Of<PhaseTotals>, Fn Field) {
  Field("name", &PhaseTotals::Name, Required);
  Field("group", &PhaseTotals::Group, Always);
  list(Of<Figures>(), Field);
  Field("inclusive_memory_bytes", &PhaseTotals::InclusiveMemoryBytes, Plain);
  Field("inclusive_cpu_ns", &PhaseTotals::InclusiveCpuNs, Plain);
  Field("self_without_cpu_ns", &PhaseTotals::SelfWithoutCpuNs, Plain);
  Field("latency", &PhaseTotals::Latency, Plain);
  Field("slowest_units", &PhaseTotals::SlowestUnits, OneLine);
  Field("series_ns", &PhaseTotals::SeriesNs, Plain);
}

/// The parent and the phase come first.
template <typename Fn> void list(Of<TreeNode>, Fn Field) {
  Field("recursive", &TreeNode::Recursive, Plain);
  list(Of<Figures>(), Field);
}

template <typename Fn> void list(Of<ThreadRecord>, Fn Field) {
  Field("name", &ThreadRecord::Name, Always);
  Field("id", &ThreadRecord::Id, Unmerged);
  Field("count", &ThreadRecord::Count, Always | Level);
  Field("alive", &ThreadRecord::Alive, Always);
  Field("open_unit", &ThreadRecord::OpenUnit, Unmerged);
  Field("open_scopes", &ThreadRecord::OpenScopes, OneLine);
  Field("tree", &ThreadRecord::Tree, Plain);
}

/// The name stays first and the phases last, since that is how the reader of a
/// unit log knows a line that was cut.
template <typename Fn> void list(Of<UnitRecord>, Fn Field) {
  Field("name", &UnitRecord::Name, Required);
  Field("kind", &UnitRecord::Kind, Always);
  Field("outcome", &UnitRecord::Result, Always);
  Field("total_ns", &UnitRecord::TotalNs, Required);
  Field("input_size", &UnitRecord::InputSize, Plain);
  Field("output_size", &UnitRecord::OutputSize, Plain);
  Field("start_ns", &UnitRecord::StartNs, Plain);
  Field("queue_wait_ns", &UnitRecord::QueueWaitNs, Plain);
  Field("cpu_ns", &UnitRecord::CpuNs, Plain);
  Field("usual_ns", &UnitRecord::UsualNs, Plain);
  Field("reason", &UnitRecord::Reason, Plain);
  Field("file", &UnitRecord::File, Plain);
  Field("thread", &UnitRecord::Thread, Plain);
  Field("phases", &UnitRecord::Phases, OneLine);
}

/// A map is stored as a list of objects. These name the member that has the
/// key.
constexpr const char *keyOf(Of<ReasonTotals>) { return "reason"; }
constexpr const char *keyOf(Of<UnitTotals>) { return "kind"; }

template <typename Fn> void list(Of<ReasonTotals>, Fn Field) {
  Field("count", &ReasonTotals::Count, Required);
  Field("wasted_ns", &ReasonTotals::WastedNs, Always);
}

template <typename Fn> void list(Of<UnitActivity>, Fn Field) {
  Field("interval_ns", &UnitActivity::IntervalNs, Required);
  Field("ns", &UnitActivity::Ns, Plain);
}

template <typename Fn> void list(Of<UnitTotals>, Fn Field) {
  Field("failed", &UnitTotals::Failed, Always);
  Field("abandoned", &UnitTotals::Abandoned, Always);
  Field("input_size", &UnitTotals::InputSize, Plain);
  Field("output_size", &UnitTotals::OutputSize, Plain);
  Field("cpu_ns", &UnitTotals::CpuNs, Plain);
  Field("latency", &UnitTotals::Latency, Always);
  Field("queue_wait", &UnitTotals::QueueWait, Plain);
  Field("reasons", &UnitTotals::Reasons, Plain);
  Field("wasted_ns", &UnitTotals::WastedNs, Plain);
  Field("by_start", &UnitTotals::ByStart, Plain);
}

template <typename Fn> void list(Of<RepeatedUnit>, Fn Field) {
  Field("name", &RepeatedUnit::Name, Required);
  Field("kinds", &RepeatedUnit::Kinds, Plain);
  for (const auto &F : RepeatFields)
    Field(F.Key, F.Member, F.Kind);
  Field("max_missing", &RepeatedUnit::MaxMissing, Level);
}

template <typename Fn> void list(Of<SubjectTotals>, Fn Field) {
  Field("kind", &SubjectTotals::Kind, Required);
  Field("name", &SubjectTotals::Name, Required);
  Field("file", &SubjectTotals::File, Plain);
  for (const auto &F : SubjectFields)
    Field(F.Key, F.Member, F.Kind);
  Field("local", &SubjectTotals::IsLocal, Plain);
  Field("max_missing", &SubjectTotals::MaxMissing, Level);
}

template <typename Fn> void list(Of<SubjectCut>, Fn Field) {
  Field("kind", &SubjectCut::Kind, Required);
  Field("file", &SubjectCut::File, Plain);
  Field("max_missing", &SubjectCut::MaxMissing, Required);
}

template <typename Fn> void list(Of<CounterValue>, Fn Field) {
  Field("name", &CounterValue::Name, Required);
  Field("group", &CounterValue::Group, Always);
  Field("description", &CounterValue::Description, Plain);
  Field("value", &CounterValue::Value, Required);
}

template <typename Fn> void list(Of<GaugeValue>, Fn Field) {
  Field("name", &GaugeValue::Name, Required);
  Field("group", &GaugeValue::Group, Always);
  Field("description", &GaugeValue::Description, Plain);
  Field("last", &GaugeValue::Last, Required | Greatest);
  Field("peak", &GaugeValue::Peak, Required | Greatest);
  Field("series", &GaugeValue::Series, Plain);
}

template <typename Fn> void list(Of<MisuseCounts>, Fn Field) {
  for (const MisuseField &F : MisuseFields)
    Field(F.Key, F.Member, Always);
}

template <typename Fn> void list(Of<MisuseRecord>, Fn Field) {
  Field("kind", &MisuseRecord::Kind, Required);
  Field("name", &MisuseRecord::Phase, Required);
  Field("group", &MisuseRecord::Group, Always);
  Field("thread", &MisuseRecord::Thread, Plain);
}

template <typename Fn> void list(Of<InputRecord>, Fn Field) {
  Field("name", &InputRecord::Name, Required);
  Field("total_ns", &InputRecord::TotalNs, Required);
  Field("source_file", &InputRecord::SourceFile, Plain);
  Field("cpu_ns", &InputRecord::CpuNs, Plain);
}

template <typename Fn> void list(Of<ProfileNote>, Fn Field) {
  Field("label", &ProfileNote::Label, Required);
  Field("text", &ProfileNote::Text, Required);
  Field("count", &ProfileNote::Count, Always);
}

template <typename Fn> void list(Of<Provenance>, Fn Field) {
  Field("sources", &Provenance::Sources, Plain);
  Field("clocks", &Provenance::Clocks, Plain);
  Field("modes", &Provenance::Modes, Plain);
  Field("metrics", &Provenance::Metrics, Plain);
  Field("memory_sources", &Provenance::MemorySources, Plain);
  Field("cpu_models", &Provenance::CpuModels, Plain);
  Field("min_mhz", &Provenance::MinMHz, Least);
  Field("max_mhz", &Provenance::MaxMHz, Greatest);
  Field("partial", &Provenance::Partial, Plain);
  Field("counts_are_lower_bounds", &Provenance::CountsAreLowerBounds, Plain);
  Field("nesting_lost", &Provenance::NestingLost, Plain);
  Field("time_kinds", &Provenance::TimeKinds, Plain);
  Field("resolution_ns", &Provenance::ResolutionNs, Greatest);
}

template <typename Fn> void list(Of<ProcessInfo>, Fn Field) {
  Field("id", &ProcessInfo::Id, Always);
  Field("program", &ProcessInfo::Program, Always);
  Field("host", &ProcessInfo::HostName, Always);
  Field("start_unix_ns", &ProcessInfo::StartUnixNs, Always);
  Field("taken_unix_ns", &ProcessInfo::TakenUnixNs, Always);
  Field("interval_ns", &ProcessInfo::IntervalNs, Plain);
  Field("finished", &ProcessInfo::Finished, Always);
  Field("resets", &ProcessInfo::Resets, Plain);
}

/// An entry of Profile::Runs.
using StoredRun = std::pair<uint64_t, uint64_t>;
template <typename Fn> void list(Of<StoredRun>, Fn Field) {
  Field("id", &StoredRun::first, Required);
  Field("taken_unix_ns", &StoredRun::second, Always);
}

/// The phases come before all that refers to them. The timeline is not stored.
template <typename Fn> void list(Of<Profile>, Fn Field) {
  Field("total_ns", &Profile::TotalNs, Always);
  Field("elapsed_ns", &Profile::ElapsedNs, Plain);
  Field("longest_elapsed_ns", &Profile::LongestElapsedNs, Greatest);
  Field("preempted_ns", &Profile::PreemptedNs, Whole);
  Field("total_cpu_ns", &Profile::TotalCpuNs, Whole);
  Field("total_memory_bytes", &Profile::TotalMemoryBytes, Whole);
  Field("overhead_ns", &Profile::OverheadNs, Whole);
  Field("samples", &Profile::Samples, Plain);
  Field("process_cpu_ns", &Profile::ProcessCpuNs, Whole);
  Field("peak_memory_bytes", &Profile::PeakMemoryBytes, Greatest);
  Field("series_interval_ns", &Profile::SeriesIntervalNs,
        Greatest | OfAllThreads);
  Field("source_file", &Profile::SourceFile, Unmerged | OfSource);
  Field("origin", &Profile::Origin, Always | OfSource);
  Field("process", &Profile::Process, Unmerged | OfSource);
  Field("phases", &Profile::Phases, Required);
  Field("tree", &Profile::Tree, Plain);
  Field("threads", &Profile::Threads, Plain);
  Field("units", &Profile::Units, Always | OfAllThreads);
  Field("slow_for_size", &Profile::SlowForSize, Whole);
  Field("unit_kinds", &Profile::UnitKinds, OfAllThreads);
  Field("repeated_units", &Profile::RepeatedUnits, OfAllThreads);
  Field("max_unlisted_repeats", &Profile::MaxUnlistedRepeats,
        Unmerged | OfAllThreads);
  Field("repeats_are_lower_bounds", &Profile::RepeatsAreLowerBounds,
        OfAllThreads);
  Field("unlogged_units", &Profile::UnloggedUnits, OfAllThreads | OfSource);
  Field("subjects", &Profile::Subjects, Whole);
  Field("subject_cuts", &Profile::SubjectCuts, Whole);
  Field("counters", &Profile::Counters, OfAllThreads);
  Field("gauges", &Profile::Gauges, OfAllThreads);
  Field("misuse", &Profile::Misuse, Plain);
  Field("misused_phases", &Profile::MisusedPhases, Plain);
  Field("num_inputs", &Profile::NumInputs, Level | Whole);
  Field("slowest_inputs", &Profile::SlowestInputs, Whole);
  Field("runs", &Profile::Runs, Greatest | OfSource);
  Field("notes", &Profile::Notes, OfSource);
}

// What a merge does to each type of field.

void combine(uint64_t &To, uint64_t From, unsigned Traits);
void combine(std::string &To, const std::string &From, unsigned);
void combine(Histogram &To, const Histogram &From, unsigned);
void combine(UnitActivity &To, const UnitActivity &From, unsigned);
inline void combine(bool &To, bool From, unsigned) { To |= From; }
inline void combine(std::optional<ProcessInfo> &,
                    const std::optional<ProcessInfo> &, unsigned) {}
template <typename T>
void combine(std::vector<T> &, const std::vector<T> &, unsigned) {}
template <typename T>
void combine(std::set<T> &To, const std::set<T> &From, unsigned) {
  To.insert(From.begin(), From.end());
}
template <typename T>
void combine(std::optional<T> &To, const std::optional<T> &From,
             unsigned Traits) {
  if (To && From)
    combine(*To, *From, Traits);
  else if (From)
    To = From;
}
template <typename... Ts>
void combine(std::map<Ts...> &To, const std::map<Ts...> &From, unsigned Traits);

/// Combines each field of \p From into \p To.
template <typename T>
void combine(T &To, const T &From, unsigned /*Traits*/ = Plain) {
  list(Of<T>(), [&](std::string_view, auto Member, unsigned Traits) {
    if (!(Traits & Unmerged))
      combine(To.*Member, From.*Member, Traits);
  });
}

template <typename... Ts>
void combine(std::map<Ts...> &To, const std::map<Ts...> &From,
             unsigned Traits) {
  for (const auto &[Key, Value] : From)
    combine(To[Key], Value, Traits);
}

} // namespace field
} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_FIELDLISTS_H
