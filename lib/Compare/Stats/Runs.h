//===- Runs.h - The figures of repeated runs, phase by phase ----*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_STATS_RUNS_H
#define PHASETIME_LIB_COMPARE_STATS_RUNS_H

#include "Compare/Stats/Statistics.h"
#include "Profile/Fields.h"
#include "Report/NamePattern.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <array>

namespace phasetime::compare {

/// A phase's name and group.
using PhaseKey = std::pair<std::string, std::string>;

/// Returns detail::labelOf() for a phase that is one of \p All.
std::string phaseLabel(const PhaseKey &Key, const std::set<PhaseKey> &All);

/// Say that no \p Noun has a name, and suggest the nearest of \p All.
llvm::Error unknownName(llvm::StringRef Noun, llvm::StringRef Name,
                        const detail::KnownNames &All);
llvm::Error unknownName(llvm::StringRef Noun, llvm::StringRef Label,
                        const std::set<PhaseKey> &All);

/// The name of the row for a command as it is seen from outside.
inline constexpr const char *WholeName = "(whole command)";

/// Any one of a phase's figures.
using FigureMember = Figure PhaseTotals::*;

inline FigureMember timeFigure(bool IsInclusive) {
  return IsInclusive ? &Figures::InclusiveNs : &Figures::SelfNs;
}

/// Returns whether something is so seldom on a CPU that its CPU time says
/// nothing of it.
inline bool mostlyWaits(double Ns, double CpuNs) { return CpuNs < 0.1 * Ns; }

/// What one run took as a whole. The first three are as seen from outside, and
/// zero if they were not measured.
struct RunTotals {
  double ElapsedNs = 0;
  double CpuNs = 0;
  double PeakBytes = 0;
  double PreemptedNs = 0;
  /// That of the phases, by each clock.
  double AccountedNs = 0;
  double AccountedCpuNs = 0;
};

/// Repeated runs of one command, in the order in which they were added.
class Runs {
public:
  void add(const Profile &P);
  size_t size() const { return Totals.size(); }

  /// Gives a phase another key, which no phase may have yet.
  void rename(const PhaseKey &From, const PhaseKey &To);

  /// Returns the phases that occur in any run.
  std::set<PhaseKey> phases() const;
  bool contains(const PhaseKey &Key) const { return Phases.count(Key); }

  /// Returns whether some phase has this figure, in any run or in every one.
  bool has(FigureMember Member) const;
  bool alwaysHas(FigureMember Member) const;
  /// Returns whether this phase has it, in any run.
  bool has(const PhaseKey &Key, FigureMember Member) const;

  /// Returns whether it has it or, if it never ran, would have had it.
  bool knows(const PhaseKey &Key, FigureMember Member) const {
    return contains(Key) ? has(Key, Member) : has(Member);
  }

  /// Returns the sum of a figure over \p Keys, with 0 for the runs that lack
  /// it.
  PerRun sum(const std::set<PhaseKey> &Keys, FigureMember Member) const;
  /// Return a phase's self or inclusive time in the same way, by each clock.
  PerRun time(const PhaseKey &Key, bool IsInclusive) const;
  PerRun cpuTime(const PhaseKey &Key, bool IsInclusive) const;
  bool knowsCpuTime(const PhaseKey &Key, bool IsInclusive) const;
  PerRun totals(double RunTotals::*Member) const;

  /// Returns whether the whole command's times are known, and can be set
  /// against those of its phases.
  bool isTimedFromOutside() const;

  /// Returns the step to which another tool has rounded the times of a phase's
  /// group, or else 0.
  uint64_t roundingNs(const PhaseKey &Key) const;

  /// Returns how all the runs were measured, as a merge would have it, except
  /// that a recording counts as source::Recorded.
  const Provenance &origin() const { return Origin; }

private:
  /// One for each of FigureFields, and one for the inclusive CPU time.
  static constexpr size_t NumColumns = std::size(detail::FigureFields) + 1;

  FigureMember cpuFigure(const PhaseKey &Key, bool IsInclusive) const {
    return IsInclusive && contains(Key) ? &PhaseTotals::InclusiveCpuNs
                                        : FigureMember(&Figures::SelfCpuNs);
  }

  /// Each phase's values in each column, up to the last run with one.
  std::map<PhaseKey, std::array<PerRun, NumColumns>> Phases;
  /// The number of runs that have each.
  std::array<size_t, NumColumns> RunsWith = {};
  std::vector<RunTotals> Totals;
  std::map<std::string, uint64_t> RoundingNsByGroup;
  Provenance Origin;
};

/// Returns the phases that occur in either.
std::set<PhaseKey> allPhases(const Runs &A, const Runs &B);

/// Returns the coarser of the steps to which they have rounded a phase.
uint64_t roundingNs(const PhaseKey &Key, const Runs &A, const Runs &B);

/// Returns a sentence for each way in which the two were measured differently.
std::vector<std::string> findMismatches(const Runs &Old, const Runs &New);

/// Fails if \p P lacks some of its rows, since nothing may pass on those that
/// are left. \p What names the report.
llvm::Error requireWhole(const Profile &P, const llvm::Twine &What);

/// Returns whether a phase only holds others, as a stage of GCC does: it has no
/// self time, though others do. It is then no part of the sum of phases.
bool onlyHolds(const PhaseKey &Key, const Runs &A, const Runs &B);

/// Returns whether a phase of \p Side is compared by its inclusive time,
/// because it or \p Other has no self time. It may then overlap other phases.
bool goesByInclusive(const PhaseKey &Key, const Runs &Side, const Runs &Other);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_STATS_RUNS_H
