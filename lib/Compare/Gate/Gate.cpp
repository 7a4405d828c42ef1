//===- Gate.cpp - Deciding whether any phase got slower -------------------===//

#include "Compare/Gate/Gate.h"
#include "Compare/Gate/GateLook.h"
#include "llvm/ADT/STLExtras.h"

using namespace phasetime;
using namespace phasetime::compare;

/// With fewer pairs than this, noisy runs allow no verdict at all.
static constexpr size_t MinPairs = 3;

FigureMember compare::figureOf(Measure M) {
  static constexpr FigureMember Members[] = {
      &Figures::SelfNs, &Figures::SelfCpuNs, &Figures::SelfInstructions};
  return Members[size_t(M)];
}

static bool repeatsExactly(const Runs &R, FigureMember Member) {
  return R.size() >= 2 && llvm::all_of(R.phases(), [&](const PhaseKey &Key) {
           Series Values = R.series(Key, Member);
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
  if (Base.size() == 2 && isExact())
    if (GateResult Result = finish(); Result.Status != Verdict::Undecided)
      return Result;
  if (Base.size() < NextLook)
    return std::nullopt;

  NextLook += NextLook / 5;
  ++NumLooks;
  // However many looks there are, these parts of the risk add up to below 1.
  double RiskPart = 6.0 / ((NumLooks + 5) * (NumLooks + 6));
  GateResult Result = lookEarly(Base, New, Options, RiskPart);
  if (Result.Status == Verdict::Undecided)
    return std::nullopt;
  return Result;
}

GateResult Gate::finish() const {
  GateResult Result;
  bool Exact = isExact();
  if (Exact || Base.size() >= MinPairs)
    Result = lookLast(Base, New, Options);
  Result.NumPairs = Base.size();
  Result.Exact = Exact;
  return Result;
}
