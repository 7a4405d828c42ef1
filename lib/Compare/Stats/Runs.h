//===- Runs.h - The figures of repeated runs, phase by phase ----*- C++ -*-===//

#ifndef PHASETIME_LIB_COMPARE_STATS_RUNS_H
#define PHASETIME_LIB_COMPARE_STATS_RUNS_H

#include "Profile/Fields.h"

#include <array>

namespace phasetime::compare {

/// A phase's name and group.
using PhaseKey = std::pair<std::string, std::string>;

/// One value a run.
using Series = std::vector<double>;

/// Any one of a phase's figures.
using FigureMember = Figure Figures::*;

/// A phase that is on a CPU for less of its time than this mostly waits, so its
/// CPU time says nothing of it.
inline constexpr double MinCpuUse = 0.1;

/// Repeated runs of one command, in the order in which they were added.
class Runs {
public:
  void add(const Profile &P);
  size_t size() const { return Totals.size(); }

  /// Some formats lose the groups. This gives a phase that has none, and that
  /// \p Other lacks, the name and group of the phase there that it labels.
  void takeGroupsFrom(const Runs &Other);

  /// Returns the phases that occur in any run.
  std::set<PhaseKey> phases() const;
  bool contains(const PhaseKey &Key) const { return Phases.count(Key); }

  /// Returns whether any phase has this figure.
  bool has(FigureMember Member) const;
  /// Returns whether this phase has it, in any run.
  bool has(const PhaseKey &Key, FigureMember Member) const;

  /// Returns a figure of a phase, with 0 for the runs that lack it.
  Series series(const PhaseKey &Key, FigureMember Member) const;
  /// Returns the sum of those over \p Keys.
  Series sum(const std::set<PhaseKey> &Keys, FigureMember Member) const;
  /// Returns Profile::TotalNs.
  const Series &totals() const { return Totals; }

  /// Returns the time of each listed unit, in the runs that list it.
  const std::map<std::string, Series> &units() const { return Units; }
  /// Returns whether no run had more units than it listed.
  bool listsAllUnits() const { return ListsAllUnits; }

  /// Returns the union of the runs' sources, clocks, modes and CPU models.
  const Provenance &origin() const { return Origin; }
  /// Returns whether the step or the manual clock made up the times.
  bool hasArtificialClock() const;

private:
  /// Each phase's values of each of FigureFields, up to the last run with one.
  std::map<PhaseKey, std::array<Series, std::size(detail::FigureFields)>>
      Phases;
  Series Totals;
  std::map<std::string, Series> Units;
  bool ListsAllUnits = true;
  Provenance Origin;
};

/// Returns the phases that occur in either.
std::set<PhaseKey> allPhases(const Runs &A, const Runs &B);

/// Returns a sentence for each way in which the two were measured differently.
std::vector<std::string> findMismatches(const Runs &Old, const Runs &New);

} // namespace phasetime::compare

#endif // PHASETIME_LIB_COMPARE_STATS_RUNS_H
