//===- Changes.cpp - Estimating a change from pairs of runs ---------------===//

#include "Compare/Stats/Changes.h"

#include <algorithm>
#include <cmath>

using namespace phasetime;
using namespace phasetime::compare;

/// The control has evidently changed if a bound with this risk excludes zero.
static constexpr double ControlRisk = 0.01;

void Paired::add(const Paired &Other, double Weight) {
  Old.resize(Other.Old.size());
  New.resize(Other.New.size());
  for (size_t J = 0; J != Old.size(); ++J)
    Old[J] += Weight * Other.Old[J];
  for (size_t J = 0; J != New.size(); ++J)
    New[J] += Weight * Other.New[J];
}

static size_t numPairs(const Paired &Values) {
  return std::min(Values.Old.size(), Values.New.size());
}

Estimate compare::contrastOf(const Paired &Values) {
  PerRun Contrasts(numPairs(Values));
  for (size_t J = 0; J != Contrasts.size(); ++J)
    if (double Sum = Values.New[J] + Values.Old[J]; Sum > 0)
      Contrasts[J] = (Values.New[J] - Values.Old[J]) / Sum;
  return trimmedMean(std::move(Contrasts));
}

double compare::growthOf(double Contrast) {
  return Contrast >= 1 ? INFINITY
                       : std::max(2 * Contrast / (1 - Contrast), -1.0);
}

Interval compare::growthOf(const Interval &Contrasts) {
  return {growthOf(Contrasts.Lower), growthOf(Contrasts.Value),
          growthOf(Contrasts.Upper)};
}

static std::vector<std::vector<double>>
sortByPair(const std::map<size_t, PerRun> &Phases) {
  std::vector<std::vector<double>> Pairs(Phases.begin()->second.size());
  for (size_t J = 0; J != Pairs.size(); ++J) {
    for (const auto &[Number, Values] : Phases)
      Pairs[J].push_back(Values[J]);
    std::sort(Pairs[J].begin(), Pairs[J].end());
  }
  return Pairs;
}

/// Returns the median of each of the sorted \p Pairs, without the value that
/// the phase \p Omit, if any, has there.
static PerRun medianByPair(const std::vector<std::vector<double>> &Pairs,
                           const PerRun *Omit = nullptr) {
  PerRun Medians(Pairs.size());
  for (size_t J = 0; J != Pairs.size(); ++J) {
    const std::vector<double> &Sorted = Pairs[J];
    auto At = [&](size_t Rank) {
      return Sorted[Rank + (Omit && Sorted[Rank] >= (*Omit)[J])];
    };
    size_t Size = Sorted.size() - (Omit != nullptr);
    Medians[J] = (At((Size - 1) / 2) + At(Size / 2)) / 2;
  }
  return Medians;
}

/// Shifts each phase to the level of the median one. Otherwise a phase that did
/// change would pull every pair's median a little its way, and no number of
/// runs would undo that.
static void alignWithMedianPhase(std::map<size_t, PerRun> &Phases) {
  PerRun Speed = medianByPair(sortByPair(Phases));
  std::vector<double> Levels;
  for (auto &[Number, Values] : Phases) {
    PerRun Relative = Values;
    for (size_t J = 0; J != Speed.size(); ++J)
      Relative[J] -= Speed[J];
    Levels.push_back(trimmedMean(std::move(Relative)).Value);
    for (double &Value : Values)
      Value -= Levels.back();
  }
  // Of two middle phases take the slower, so that if half the phases get faster
  // the rest are not accused.
  std::sort(Levels.begin(), Levels.end());
  for (auto &[Number, Values] : Phases)
    for (double &Value : Values)
      Value += Levels[Levels.size() / 2];
}

Control::Control(const std::map<size_t, Paired> &Phases) {
  if (Phases.size() < 3)
    return;
  // A run in which the phase was absent makes an outlier, not an infinity.
  for (const auto &[Number, Values] : Phases)
    for (size_t J = 0; J != numPairs(Values); ++J)
      LogRatios[Number].push_back(std::log(std::max(Values.New[J], 1.0) /
                                           std::max(Values.Old[J], 1.0)));
  alignWithMedianPhase(LogRatios);
  SortedByPair = sortByPair(LogRatios);
  Estimate Shared = trimmedMean(medianByPair(SortedByPair));
  if (std::abs(Shared.Value) > Shared.margin(ControlRisk))
    SortedByPair.clear();
}

Change Control::estimate(const Paired &Values, size_t Number) const {
  Estimate Own = contrastOf(Values);
  if (SortedByPair.empty())
    return {Own};
  auto Member = LogRatios.find(Number);
  PerRun Speed = medianByPair(
      SortedByPair, Member == LogRatios.end() ? nullptr : &Member->second);
  Paired AtOneSpeed = Values;
  for (size_t J = 0; J != Speed.size(); ++J)
    AtOneSpeed.Old[J] *= std::exp(Speed[J]);
  Estimate Relative = contrastOf(AtOneSpeed);
  if (Relative.StandardError < Own.StandardError)
    return {Relative, /*Controlled=*/true};
  return {Own};
}
