//===- Changes.cpp - Estimating how each phase changed --------------------===//

#include "Compare/Stats/Changes.h"

#include <algorithm>
#include <cmath>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;

static Series logRatios(const PairedSeries &Phase) {
  Series Ratios(std::min(Phase.Old.size(), Phase.New.size()));
  // A run in which the phase was absent makes an outlier, not an infinity.
  for (size_t J = 0; J != Ratios.size(); ++J)
    Ratios[J] =
        std::log(std::max(Phase.New[J], 1.0) / std::max(Phase.Old[J], 1.0));
  return Ratios;
}

static Series subtract(Series A, const Series &B) {
  for (size_t J = 0; J != A.size(); ++J)
    A[J] -= B[J];
  return A;
}

/// Returns, for each pair, the values of all of \p Rows in ascending order.
static std::vector<Series> sortByPair(const std::map<size_t, Series> &Rows) {
  std::vector<Series> Pairs(Rows.begin()->second.size());
  for (size_t J = 0; J != Pairs.size(); ++J) {
    for (const auto &[Index, Row] : Rows)
      Pairs[J].push_back(Row[J]);
    std::sort(Pairs[J].begin(), Pairs[J].end());
  }
  return Pairs;
}

/// Returns the median of each of the sorted \p Pairs, without the value that
/// the row \p Omit, if any, has there.
static Series medianByPair(ArrayRef<Series> Pairs,
                           const Series *Omit = nullptr) {
  Series Medians(Pairs.size());
  for (size_t J = 0; J != Pairs.size(); ++J) {
    const Series &Sorted = Pairs[J];
    auto At = [&](size_t Rank) {
      return Sorted[Rank + (Omit && Sorted[Rank] >= (*Omit)[J])];
    };
    size_t Size = Sorted.size() - (Omit != nullptr);
    Medians[J] = (At((Size - 1) / 2) + At(Size / 2)) / 2;
  }
  return Medians;
}

/// Shifts each row to the level of the median one. Otherwise a phase that did
/// change would pull every pair's median a little its way, and no number of
/// runs would undo that.
static void alignWithMedianRow(std::map<size_t, Series> &Rows) {
  Series Speed = medianByPair(sortByPair(Rows)), Levels;
  for (auto &[Index, Row] : Rows) {
    Levels.push_back(trimmedMean(subtract(Row, Speed)).Value);
    for (double &Value : Row)
      Value -= Levels.back();
  }
  // Of two middle rows take the slower, so that if half the phases get faster
  // the rest are not accused.
  std::sort(Levels.begin(), Levels.end());
  for (auto &[Index, Row] : Rows)
    for (double &Value : Row)
      Value += Levels[Levels.size() / 2];
}

Changes compare::estimateChanges(ArrayRef<PairedSeries> Phases) {
  Changes Result;
  std::map<size_t, Series> Control;
  for (size_t I = 0; I != Phases.size(); ++I) {
    Series Ratios = logRatios(Phases[I]);
    Result.Phases.push_back({trimmedMean(Ratios), std::nullopt});
    if (Phases[I].InControl)
      Control[I] = std::move(Ratios);
  }
  if (Control.size() < 3)
    return Result;

  alignWithMedianRow(Control);
  std::vector<Series> Pairs = sortByPair(Control);
  Series Speed = medianByPair(Pairs);
  Result.Shared = trimmedMean(Speed);
  if (std::abs(Result.Shared->Value) > Result.Shared->margin(ControlRisk))
    return Result;

  for (size_t I = 0; I != Phases.size(); ++I) {
    // A phase that helped to measure the speed would hide its own noise.
    Estimate Relative = trimmedMean(
        subtract(logRatios(Phases[I]),
                 Control.count(I) ? medianByPair(Pairs, &Control[I]) : Speed));
    if (Relative.StandardError < Result.Phases[I].Own.StandardError)
      Result.Phases[I].Controlled = Relative;
  }
  return Result;
}

Interval compare::growthOf(const Interval &Logarithms) {
  return {std::expm1(Logarithms.Lower), std::expm1(Logarithms.Value),
          std::expm1(Logarithms.Upper)};
}
