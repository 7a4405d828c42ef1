//===- Gate.cpp - Deciding whether a command got slower -------------------===//

#include "Compare/Gate/Gate.h"
#include "Compare/Gate/Judge.h"
#include "Compare/Stats/PhaseNames.h"
#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace phasetime;
using namespace phasetime::compare;

/// With fewer pairs than this, noisy runs allow no verdict at all.
static constexpr size_t MinPairs = 3;

static bool repeatsExactly(const Side &S, FigureMember Member) {
  // A coarse clock may repeat by chance, but the whole command's never does.
  if (S.Phases.size() < 2 || S.isTimedFromOutside())
    return false;
  return llvm::all_of(S.Phases.phases(), [&](const PhaseKey &Key) {
    Series Values = S.Phases.series(Key, Member);
    return size_t(llvm::count(Values, Values[0])) == Values.size();
  });
}

bool Gate::isExact() const {
  FigureMember Member = figureOf(Options.By.value_or(Measure::Time));
  return repeatsExactly(Base, Member) && repeatsExactly(New, Member);
}

std::optional<GateResult> Gate::add(const Profile &BaseRun,
                                    const Profile &NewRun) {
  Base.add(BaseRun);
  New.add(NewRun);
  size_t NumPairs = Base.Phases.size();
  if (NumPairs == 2 && isExact())
    if (GateResult Result = finish(); Result.Status != Verdict::Undecided)
      return Result;
  if (NumPairs < NextTest)
    return std::nullopt;

  NextTest += NextTest / 5;
  ++NumTests;
  // However many tests there are, these parts of the risk add up to below 1.
  double RiskPart = 6.0 / ((NumTests + 5) * (NumTests + 6));
  GateResult Result = judgeEarly(Base, New, Options, RiskPart);
  if (Result.Status == Verdict::Undecided)
    return std::nullopt;
  return Result;
}

GateResult Gate::finish() const {
  GateResult Result;
  bool Exact = isExact();
  if (Exact || Base.Phases.size() >= MinPairs)
    Result = judgeLast(Base, New, Options);
  Result.NumPairs = Base.Phases.size();
  Result.Exact = Exact;
  return Result;
}

GateResult compare::judgeCounts(uint64_t Base, uint64_t New,
                                const GateOptions &Options) {
  GateRow Row;
  Row.Kind = GateRow::Whole;
  Row.Name = WholeName;
  Row.By = Measure::Instructions;
  Row.Base = Base;
  Row.New = New;
  double Growth = (*Row.New - *Row.Base) / *Row.Base;
  Row.Growth = {Growth - CountMargin, Growth, Growth + CountMargin};
  Row.Detectable = std::max(Options.Threshold, CountMargin);
  if (Growth > 0 && Growth >= Options.Threshold)
    Row.Status = Row.Growth->Lower >= LeastShownGrowth ? Verdict::Fail
                                                       : Verdict::Undecided;

  GateResult Result;
  Result.Status = Row.Status;
  Result.NumPairs = 1;
  Result.Counted = true;
  Result.Rows = {Row};
  // The margin is taken for about three standard errors.
  Result.Overall = {std::log1p(Growth), CountMargin / 3, ~0u};
  Result.OverallBy = Row.By;
  return Result;
}
