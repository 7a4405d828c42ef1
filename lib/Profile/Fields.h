//===- Fields.h - Names and arithmetic of a profile's fields ----*- C++ -*-===//
//
// Code that treats all figures alike loops over these tables. The keys are
// those of the stored format, which FieldLists.h has in full.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_PROFILE_FIELDS_H
#define PHASETIME_LIB_PROFILE_FIELDS_H

#include "Profile/Sources.h"
#include "Profile/Words.h"
#include "phasetime/Profile/Profile.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace phasetime::detail {

namespace field {
/// The ways in which a field can differ from the default of FieldLists.h.
enum Trait : unsigned {
  Plain = 0,
  /// It is always written.
  Always = 1 << 0,
  /// It is always written, and a file that lacks it is refused.
  Required = 1 << 1,
  /// This list is written on one line, and not an element to a line.
  OneLine = 1 << 2,
  /// A merge takes the greatest or the least, and a difference keeps the later.
  Greatest = 1 << 3,
  Least = 1 << 4,
  /// A merge adds it, and a difference keeps the later.
  Level = 1 << 5,
  /// A merge leaves it out, and a difference keeps the later.
  Unmerged = 1 << 6,
  /// It holds only for a whole profile, so a filter drops it.
  Whole = 1 << 7,
  /// It is not known by thread, so a filter of threads drops it.
  OfAllThreads = 1 << 8,
  /// It tells of the source, so even a sum of some units keeps it.
  OfSource = 1 << 9,
  NotSubtracted = Greatest | Least | Level | Unmerged
};
} // namespace field

/// A figure of a \p T.
template <typename T, typename Value = Figure> struct FigureOf {
  const char *Key;
  Value T::*Member;
  field::Trait Kind;
};

/// The figures of a phase, and of a node of a tree.
using FigureField = FigureOf<Figures>;
inline constexpr FigureField FigureFields[] = {
    {"count", &Figures::Count, field::Plain},
    {"recursive_count", &Figures::RecursiveCount, field::Plain},
    {"max_depth", &Figures::MaxDepth, field::Greatest},
    {"self_ns", &Figures::SelfNs, field::Plain},
    {"inclusive_ns", &Figures::InclusiveNs, field::Plain},
    {"suspended_ns", &Figures::SuspendedNs, field::Plain},
    {"self_cpu_ns", &Figures::SelfCpuNs, field::Plain},
    {"self_cycles", &Figures::SelfCycles, field::Plain},
    {"self_instructions", &Figures::SelfInstructions, field::Plain},
    {"self_memory_bytes", &Figures::SelfMemoryBytes, field::Plain},
    {"open", &Figures::OpenCount, field::Level},
};

/// The figures of a subject, and of a repeated unit. A merge adds them all.
inline constexpr FigureOf<SubjectTotals> SubjectFields[] = {
    {"count", &SubjectTotals::Count, field::Plain},
    {"self_ns", &SubjectTotals::SelfNs, field::Plain},
    {"inclusive_ns", &SubjectTotals::InclusiveNs, field::Plain},
};
inline constexpr FigureOf<RepeatedUnit, uint64_t> RepeatFields[] = {
    {"count", &RepeatedUnit::Count, field::Required},
    {"total_ns", &RepeatedUnit::TotalNs, field::Always},
};

/// The figure that a Metric adds to each phase, and what reports call it.
struct MetricField {
  bool isTime() const { return Unit == "nanoseconds"; }

  Metric Id;
  Figure Figures::*Member;
  const char *Column;
  /// "nanoseconds", "bytes" or "count".
  std::string_view Unit;
  const char *Help;
};

inline constexpr MetricField MetricFields[] = {
    {Metric::Cpu, &Figures::SelfCpuNs, "Self CPU", "nanoseconds",
     "CPU time used during the self time."},
    {Metric::Cycles, &Figures::SelfCycles, "Cycles", "count",
     "Cycles used during the self time."},
    {Metric::Instructions, &Figures::SelfInstructions, "Instructions", "count",
     "Instructions retired during the self time."},
    {Metric::Memory, &Figures::SelfMemoryBytes, "Memory Bytes", "bytes",
     "Memory taken during the self time."},
};

struct MisuseField {
  const char *Key;
  /// What a table's note calls one.
  const char *Noun;
  uint64_t MisuseCounts::*Member;
};

inline constexpr MisuseField MisuseFields[] = {
    {"stray_leaves", "stray leave", &MisuseCounts::StrayLeaves},
    {"skipped_scopes", "skipped scope", &MisuseCounts::SkippedScopes},
    {"untimed_scopes", "untimed scope", &MisuseCounts::UntimedScopes},
    {"clock_steps", "backward clock step", &MisuseCounts::ClockSteps},
};

/// Indexed by Metric, Outcome, MisuseKind and EventRole.
inline constexpr const char *MetricNames[] = {
    "cpu", "cycles", "instructions", "memory", "latency", "series"};
inline constexpr const char *OutcomeNames[] = {"succeeded", "failed",
                                               "abandoned"};
inline constexpr const char *MisuseKindNames[] = {
    "stray_leave", "skipped_scope", "untimed_scope", "wrong_thread"};
inline constexpr const char *EventRoleNames[] = {"activation", "continuation",
                                                 "suspension"};

inline bool isDeeper(const PhaseTotals &Phase) {
  return Phase.Name == DeeperName && Phase.Group.empty() && !Phase.SelfNs;
}

inline uint64_t saturatingAdd(uint64_t A, uint64_t B) {
  return A + B < A ? ~uint64_t(0) : A + B;
}

inline uint64_t saturatingSub(uint64_t A, uint64_t B) {
  return A - std::min(A, B);
}

/// Returns the nearest integer that fits.
inline uint64_t roundToInteger(double Value) {
  return Value >= 0x1p64 ? ~uint64_t(0)
                         : uint64_t(std::round(std::max(Value, 0.0)));
}

inline void addInto(uint64_t &To, uint64_t From) {
  To = saturatingAdd(To, From);
}

/// Adds \p From to \p To. The sum is absent only if both are.
inline void addInto(Figure &To, const Figure &From) {
  if (From)
    To = saturatingAdd(To.value_or(0), *From);
}

/// Combines each figure of \p From into \p To, by its kind.
void addInto(Figures &To, const Figures &From);
void addInto(ReasonTotals &To, const ReasonTotals &From);

inline uint64_t greaterOf(uint64_t A, uint64_t B) { return std::max(A, B); }

/// Returns \p Length, doubled until \p AtNs lies in the first \p MaxSlices.
inline uint64_t sliceLengthFor(uint64_t AtNs, uint64_t Length,
                               uint64_t MaxSlices) {
  while (AtNs / Length >= MaxSlices)
    Length *= 2;
  return Length;
}

/// Combines each slice of \p From into that slice of \p To in which it begins,
/// given the lengths of their slices. Those of \p To are no shorter.
void overlay(std::vector<uint64_t> &To, uint64_t ToLength,
             const std::vector<uint64_t> &From, uint64_t FromLength,
             uint64_t (*Combine)(uint64_t, uint64_t) = saturatingAdd);

/// Adds \p Ns of work that began at \p StartNs.
void addInto(UnitActivity &To, uint64_t StartNs, uint64_t Ns);
/// Makes the slices of \p A at least \p IntervalNs long.
void widenSlices(UnitActivity &A, uint64_t IntervalNs);

/// Adds all the units of \p From to \p To.
void addInto(UnitTotals &To, const UnitTotals &From);

/// Returns the sum of all the kinds of unit in \p P.
UnitTotals allUnits(const Profile &P);

/// Returns whether \p P may have had more units than it lists.
inline bool cutsUnits(const Profile &P) {
  return P.UnitKinds.empty() ? P.Units.size() >= Profile::MaxSlowest
                             : allUnits(P).Latency.Count > P.Units.size();
}

/// Returns whether \p P was merged from more inputs than it lists.
inline bool cutsInputs(const Profile &P) {
  return P.NumInputs > P.SlowestInputs.size();
}

/// What tells the elements of a list apart.
using MatchKey =
    std::tuple<uint64_t, std::string_view, std::string_view, std::string_view>;

/// Returns the key of a UnitRecord or a UnitShare, given the time in question.
template <typename T> MatchKey unitKey(const T &Unit, uint64_t Ns) {
  return {Ns, Unit.Name, Unit.Kind, Unit.File};
}

/// Return what tells a counter, a gauge or a misuse from the others of its
/// list, and orders them.
template <typename T> auto valueKey(const T &Value) {
  return std::tie(Value.Group, Value.Name);
}
inline auto misuseKey(const MisuseRecord &M) {
  return std::tie(M.Phase, M.Group, M.Kind, M.Thread);
}

/// Returns the time that a subject is ranked by.
inline Figure rankingTime(const Figure &InclusiveNs, const Figure &SelfNs) {
  return InclusiveNs ? InclusiveNs : SelfNs;
}

inline std::string_view fileOr(std::string_view File, std::string_view Source) {
  return File.empty() ? Source : File;
}

/// Returns the file that a unit or an input is of, in \p P.
inline std::string_view fileIn(const Profile &P, std::string_view File) {
  return fileOr(File, P.SourceFile);
}

/// Returns the file that a subject or a cut is of, in a compile of \p Source.
template <typename T>
std::string_view fileOf(const T &Item, std::string_view Source) {
  return fileOr(Item.File, Item.Kind == FunctionKind ? Source : "");
}

/// Returns the file by which a user can name \p S. A header is its own.
inline std::string_view fileOfSubject(const Profile &P,
                                      const SubjectTotals &S) {
  return S.Kind == HeaderKind ? S.Name : fileOf(S, P.SourceFile);
}

/// Returns what tells \p S from the other subjects of its kind and name.
inline std::string_view localTo(const SubjectTotals &S) {
  return S.IsLocal ? S.File : std::string_view();
}

/// These say which figures a report marks as lower bounds. A cut lowers them
/// all. Where a source dropped short events only counts are marked, since the
/// time of such an event goes to the one around it. That goes for the counts of
/// phases too, but their table has a note instead, so that it can be read back.
inline bool timeIsLowerBound(const SubjectTotals &S) { return S.MaxMissing; }
inline bool countIsLowerBound(const Profile &P, const SubjectTotals &S) {
  return S.MaxMissing || P.Origin.CountsAreLowerBounds;
}
/// Returns whether any repeated unit may be too low, though it has no mark.
/// That goes for a snapshot that could not read a table, and for the merges and
/// the full tables in profiles that have no MaxUnlistedRepeats.
inline bool lacksMarks(const Profile &P) {
  return !P.MaxUnlistedRepeats && (P.RepeatsAreLowerBounds || P.NumInputs > 1);
}
inline bool isLowerBound(const Profile &P, const RepeatedUnit &U) {
  return U.MaxMissing || lacksMarks(P);
}

/// Returns the time that \p P is ranked by among files: the CPU time that
/// another tool gives, if any, since parallel jobs inflate each other's wall
/// time.
inline uint64_t inputNs(const Profile &P) {
  return P.TotalCpuNs.value_or(P.TotalNs);
}

/// Returns the total by the CPU clock. What has no CPU time counts by its wall
/// time, so that nothing is left out.
uint64_t cpuOrWallNs(const Profile &P);
/// Does the same for a phase's self time, if any of that has a CPU time.
inline Figure cpuOrWallNs(const PhaseTotals &Phase) {
  Figure Ns = Phase.SelfCpuNs;
  addInto(Ns, Phase.SelfWithoutCpuNs);
  return Ns;
}

/// Returns whether \p P holds nothing that its program measured.
inline bool isEmpty(const Profile &P) {
  return P.Phases.empty() && P.Counters.empty() && P.Gauges.empty() &&
         P.UnitKinds.empty() && P.Subjects.empty() && !P.TotalNs;
}

/// Returns the names in Origin.Sources or, for a recording, source::Recorded.
inline std::set<std::string> sourcesOf(const Provenance &Origin) {
  return Origin.Sources.empty() ? std::set<std::string>{source::Recorded}
                                : Origin.Sources;
}

/// Returns \p Name or, if \p In lacks it and has \p Limit entries, the name
/// under which all further ones are summed.
template <typename Map, typename Text>
Text nameOrOverflow(const Map &In, const Text &Name, size_t Limit,
                    std::string_view Overflow = OverflowName) {
  return In.size() < Limit || In.count(Name) ? Name : Text(Overflow);
}

/// Returns how many slices of \p Series it takes to reach \p Share of its sum,
/// or 0 if that is 0.
size_t slicesToReach(const std::vector<uint64_t> &Series, double Share);

/// Returns the elapsed time of the longest run in \p P.
inline const Figure &longestRunNs(const Profile &P) {
  return P.LongestElapsedNs ? P.LongestElapsedNs : P.ElapsedNs;
}

/// Returns the length of the longest series of a phase or a gauge.
size_t numSlices(const Profile &P);

/// Returns whether all of a profile was recorded, or read from \p Format.
inline bool isRecordedOr(const Provenance &Origin, const char *Format) {
  return Origin.Sources.size() == Origin.Sources.count(Format);
}

/// Returns whether a count of no misuse is one, and not merely unread.
inline bool countsMisuse(const Provenance &Origin) {
  return isRecordedOr(Origin, source::PhaseTimeTable);
}

/// Returns the name that a user knows \p Input by.
inline const std::string &inputName(const InputRecord &Input) {
  return Input.SourceFile.empty() ? Input.Name : Input.SourceFile;
}

/// Returns whether a test controls the clock with this name.
inline bool isReproducibleClock(std::string_view Name) {
  return Name == StepClockName || Name == "manual";
}

/// Returns whether the times come from such a clock. Users pin
/// the text reports of those, so such a report may not gain a line unasked.
inline bool isReproducible(const Provenance &Origin) {
  return std::any_of(Origin.Clocks.begin(), Origin.Clocks.end(),
                     isReproducibleClock);
}

/// Returns whether they come from the step clock. Every later release gives the
/// same text for such a profile, even in a summary.
inline bool isPinned(const Provenance &Origin) {
  return Origin.Clocks.count(StepClockName);
}

/// Returns the key in Profile::Runs that all the profiles of one recording
/// share, from one reset to the next.
uint64_t runId(const ProcessInfo &Process);

/// Returns the entry in Profile::Runs for a snapshot that PhaseTime recorded:
/// its run, and when it was taken. It contains those of that run that were
/// taken no later. Another tool's reports of one process need not contain each
/// other.
std::optional<std::pair<uint64_t, uint64_t>> recordedRun(const Profile &P);
/// Adds that to \p Runs, unless they have more of it.
void addRecordedRun(decltype(Profile::Runs) &Runs, const Profile &P);

template <typename T, typename Predicate>
void eraseIf(std::vector<T> &List, Predicate Erase) {
  List.erase(std::remove_if(List.begin(), List.end(), Erase), List.end());
}

} // namespace phasetime::detail

#endif // PHASETIME_LIB_PROFILE_FIELDS_H
