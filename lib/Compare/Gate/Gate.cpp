//===- Gate.cpp - Deciding whether a command got slower -------------------===//

#include "Compare/Gate/Gate.h"
#include "Compare/Gate/Division.h"
#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace phasetime;
using namespace phasetime::compare;

/// With fewer pairs than this, noisy runs allow no verdict at all.
static constexpr size_t MinPairs = 3;

FigureMember compare::figureOf(Measure M) {
  static constexpr FigureMember Members[] = {
      &Figures::SelfNs, &Figures::SelfCpuNs, &Figures::SelfInstructions};
  assert(M != Measure::Memory && "no phase has the peak memory");
  return Members[size_t(M)];
}

static bool repeatsExactly(const Runs &Side, FigureMember Member) {
  // A coarse clock may repeat by chance, but the whole command's never does.
  if (Side.size() < 2 || Side.isTimedFromOutside())
    return false;
  return llvm::all_of(Side.phases(), [&](const PhaseKey &Key) {
    PerRun Values =
        Side.sum({Key}, Side.has(Key, Member) ? Member : &Figures::InclusiveNs);
    return size_t(llvm::count(Values, Values[0])) == Values.size();
  });
}

bool Gate::isExact() const {
  FigureMember Member = figureOf(Options.By.value_or(Measure::Time));
  return repeatsExactly(Base, Member) && repeatsExactly(New, Member);
}

/// Returns the part of a risk that the test with this \p Number may take.
/// However many tests there are, their parts add up to less than 1.
static double riskPartOfTest(unsigned Number) {
  return 6.0 / ((Number + 5) * (Number + 6));
}

std::optional<GateResult> Gate::add(const Profile &BaseRun,
                                    const Profile &NewRun) {
  Base.add(BaseRun);
  New.add(NewRun);
  size_t NumPairs = Base.size();
  // The step clock gives a program the same times in every run.
  bool MayPass =
      NumPairs >= PairsForAPass || phasetime::detail::isPinned(Base.origin());
  GateResult Result;
  if (NumPairs == 2 && isExact()) {
    Result = finish();
  } else if (NumPairs == NextTest) {
    NextTest += NextTest / 5;
    if (NumPairs < PairsForAPass)
      NextTest = std::min(NextTest, PairsForAPass);
    NumTestsForAPass += MayPass;
    Result = judge(divide(Base, New, Options), Options,
                   InterimTest{riskPartOfTest(++NumTests),
                               riskPartOfTest(std::max(NumTestsForAPass, 1U))});
    Result.Exact = isExact();
  }
  if (Result.Status == Verdict::Fail ||
      (Result.Status == Verdict::Pass && MayPass))
    return Result;
  return std::nullopt;
}

GateResult Gate::finish() const {
  GateResult Result;
  bool Exact = isExact();
  if (Exact || Base.size() >= MinPairs)
    Result = judge(divide(Base, New, Options), Options, std::nullopt);
  Result.NumPairs = Base.size();
  Result.Exact = Exact;
  return Result;
}

std::vector<const GateRow *> compare::findCulprits(const GateResult &Result) {
  std::vector<const GateRow *> Culprits;
  const GateRow *Whole = nullptr, *Memory = nullptr;
  double Explained = 0;
  for (const GateRow &Row : Result.Rows) {
    if (Row.Status != Verdict::Fail)
      continue;
    if (Row.isPart()) {
      Culprits.push_back(&Row);
      Explained += Row.AddedShare;
    } else if (Row.Kind == GateRow::Memory) {
      Memory = &Row;
    } else if (!Whole) {
      Whole = &Row;
    }
  }
  llvm::sort(Culprits, [](const GateRow *A, const GateRow *B) {
    return std::pair(B->AddedShare, A) < std::pair(A->AddedShare, B);
  });
  // The whole is worth naming if its slower parts are the lesser cause.
  if (Whole && (Culprits.empty() || Explained < Whole->AddedShare / 2))
    Culprits.insert(Culprits.begin(), Whole);
  if (Memory)
    Culprits.push_back(Memory);
  return Culprits;
}

GateResult compare::judgeCounts(uint64_t Base, uint64_t New,
                                const GateOptions &Options) {
  GateRow Row;
  Row.Kind = GateRow::Whole;
  Row.Name = WholeName;
  Row.By = Measure::Instructions;
  Row.Base = Base;
  Row.New = Row.NewMedian = New;
  double Growth = (*Row.New - *Row.Base) / *Row.Base;
  Row.Growth = {Growth - CountMargin, Growth, Growth + CountMargin};
  Row.Detectable = std::max(Options.Threshold, CountMargin);
  Row.Status = judgeGrowth(*Row.Growth, Options.Threshold);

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
