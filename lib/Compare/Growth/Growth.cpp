//===- Growth.cpp - How phases grow with the size of the input ------------===//

#include "Compare/Growth/Growth.h"
#include "Report/MakeError.h"
#include "Report/NamePattern.h"
#include "Report/Rows.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using namespace phasetime::detail;

static constexpr unsigned MaxDegree = 4;
/// A time is judged if, at the largest size, it is this long and this much of
/// the total. Caches and the probes themselves rule shorter ones.
static constexpr uint64_t MinTimeNs = 100000;
static constexpr double MinTimeShare = 0.01;
/// A report that rounds times to this step or more counts the ticks of a slow
/// clock. Its times are judged from so many ticks on.
static constexpr uint64_t MinTickNs = 1000000;
static constexpr uint64_t MinTicks = 5;

std::optional<GrowthFit> compare::fitPower(ArrayRef<uint64_t> Sizes,
                                           ArrayRef<uint64_t> Values) {
  double N = 0, SumX = 0, SumY = 0, SumXX = 0, SumXY = 0;
  for (size_t I = 0; I != Sizes.size(); ++I) {
    if (!Values[I])
      continue;
    double X = std::log(double(Sizes[I]) / Sizes[0]), Y = std::log(Values[I]);
    N += 1;
    SumX += X;
    SumY += Y;
    SumXX += X * X;
    SumXY += X * Y;
  }
  double Spread = N * SumXX - SumX * SumX;
  if (N < 2 || Spread <= 0)
    return std::nullopt;
  return GrowthFit{(N * SumXY - SumX * SumY) / Spread};
}

/// Returns the sign of the highest coefficient of the polynomial through these
/// points: of their divided difference, with the denominators multiplied out.
static int leadingSign(ArrayRef<uint64_t> Sizes, ArrayRef<uint64_t> Values) {
  unsigned Width = 64 * (Sizes.size() * Sizes.size() / 2 + 2);
  APInt Sum(Width, 0);
  for (size_t Omit = 0; Omit != Sizes.size(); ++Omit) {
    APInt Term(Width, Values[Omit]);
    for (size_t I = 0; I != Sizes.size(); ++I)
      for (size_t J = 0; J != I; ++J)
        if (I != Omit && J != Omit)
          Term *= Sizes[I] - Sizes[J];
    Sum = (Sizes.size() - Omit) % 2 ? Sum + Term : Sum - Term;
  }
  return Sum.isNegative() ? -1 : Sum.getBoolValue();
}

std::optional<GrowthFit> compare::fitCounts(ArrayRef<uint64_t> Sizes,
                                            ArrayRef<uint64_t> Values) {
  auto Sign = [&](size_t First, size_t Count) {
    return leadingSign(Sizes.slice(First, Count), Values.slice(First, Count));
  };
  for (size_t Degree = 0; Degree <= MaxDegree && Degree + 2 <= Sizes.size();
       ++Degree) {
    bool Fits = true;
    for (size_t I = 0; Fits && I + Degree + 2 <= Sizes.size(); ++I)
      Fits = Sign(I, Degree + 2) == 0;
    if (!Fits)
      continue;
    // A polynomial that bends down says nothing of larger sizes.
    if (Sign(0, Degree + 1) < 0)
      break;
    return GrowthFit{double(Degree), /*Exact=*/true};
  }
  return fitPower(Sizes, Values);
}

bool GrowthRow::isTooFast(const std::optional<GrowthFit> &Fit) const {
  return Fit && shownExponent(Fit->Exponent) > shownExponent(MaxExponent);
}

/// Gives \p Visit each run, in rounds. Each round takes every size, so that a
/// slow spell cannot tilt the fit.
static Error runSizes(const GrowthPlan &Plan, Runner &Host,
                      function_ref<void(const Profile &)> Visit) {
  RunRequest Request;
  auto Run = [&](uint64_t Size) {
    std::string N = std::to_string(Size);
    Request.Command = join(split(Plan.Command, SizePlaceholder), N);
    Request.What = "the command for n = " + N;
    Request.Preparation = join(split(Plan.Preparation, SizePlaceholder), N);
    return Host.run(Request);
  };

  std::optional<Profile> P;
  if (!Plan.CountsOnly) {
    Request.Metrics = {Metric::Cpu};
    if (Error E = Run(*Plan.Sizes.rbegin()).moveInto(P))
      return E;
    // Where scopes are short, reading CPU time may drown the work.
    if (P->OverheadNs.value_or(0) > P->TotalNs / 4)
      Request.Metrics.clear();
  }

  unsigned Rounds = Plan.NumRuns ? Plan.NumRuns : Plan.CountsOnly ? 1 : 5;
  for (unsigned Round = 0; Round != Rounds; ++Round)
    for (uint64_t Size : Plan.Sizes) {
      Host.progress("round " + Twine(Round + 1) + " of " + Twine(Rounds) +
                    ", n = " + Twine(Size));
      if (Error E = Run(Size).moveInto(P))
        return E;
      if (Error E = requireWhole(*P, "the report of " + Request.What))
        return E;
      Visit(*P);
    }
  return Error::success();
}

/// Returns the least of \p Values at each size. Ticks of a slow clock fall by
/// chance, so of those it returns the mean, or 0 if they are too few to tell.
static std::vector<uint64_t> bySize(ArrayRef<uint64_t> Values, size_t NumSizes,
                                    uint64_t TickNs = 0) {
  std::vector<uint64_t> Least(NumSizes, ~uint64_t(0)), Means(NumSizes);
  for (size_t Run = 0; Run != Values.size(); ++Run) {
    Least[Run % NumSizes] = std::min(Least[Run % NumSizes], Values[Run]);
    Means[Run % NumSizes] += Values[Run] / (Values.size() / NumSizes);
  }
  for (uint64_t &Mean : Means)
    if (Mean < MinTicks * TickNs)
      Mean = 0;
  return TickNs < MinTickNs ? Least : Means;
}

static Error setLimits(const GrowthPlan &Plan, std::vector<GrowthRow> &Rows) {
  std::set<PhaseKey> Keys;
  for (GrowthRow &Row : Rows) {
    Keys.insert(Row.Key);
    Row.MaxExponent = Plan.MaxExponent;
    // The whole may grow as fast as any of its parts may.
    if (Row.Label == WholeName)
      for (const auto &Allowance : Plan.Allowances)
        Row.MaxExponent = std::max(Row.MaxExponent, Allowance.second);
  }
  // "name [group]" sorts after "name", and so overrides it.
  for (const auto &[Label, Exponent] : Plan.Allowances) {
    bool IsKnown = false;
    for (GrowthRow &Row : Rows)
      if (NamePattern::exactly(Label).isLabelOf(Row.Key.first,
                                                Row.Key.second)) {
        Row.MaxExponent = Exponent;
        IsKnown = true;
      }
    if (!IsKnown)
      return unknownName("phase", Label, Keys);
  }
  return Error::success();
}

Expected<std::vector<GrowthRow>> compare::fitGrowth(const GrowthPlan &Plan,
                                                    Runner &Host) {
  Runs All;
  std::map<PhaseKey, std::vector<uint64_t>> Counts;
  if (Error E = runSizes(Plan, Host, [&](const Profile &P) {
        All.add(P);
        for (const CounterValue &C : P.Counters) {
          Counts[{C.Name, C.Group}].resize(All.size());
          Counts[{C.Name, C.Group}].back() = C.Value;
        }
      }))
    return E;
  const std::vector<uint64_t> Sizes(Plan.Sizes.begin(), Plan.Sizes.end());
  auto Reduce = [&](const PerRun &Values, uint64_t TickNs = 0) {
    return bySize(to_vector(map_range(Values, &roundToInteger)), Sizes.size(),
                  TickNs);
  };
  // A step clock's self time would blame a parent for its children's count.
  bool FitsTime = !Plan.CountsOnly && !isPinned(All.origin());
  uint64_t Total = Reduce(All.totals(&RunTotals::AccountedNs)).back();
  // Only the longer runs are sure to lose turns to a busy neighbour.
  auto FitTime = [&](ArrayRef<uint64_t> Times, ArrayRef<uint64_t> CpuTimes) {
    bool UsesCpu = !isReproducible(All.origin()) &&
                   !mostlyWaits(Times.back(), CpuTimes.back());
    return fitPower(Sizes, UsesCpu ? CpuTimes : Times);
  };

  std::vector<GrowthRow> Rows;
  std::set<PhaseKey> Phases = All.phases();
  const bool SelfSuffices =
      selfTimesSuffice(Reduce(All.sum(Phases, &Figures::SelfNs)).back(), Total);
  for (const PhaseKey &Key : Phases) {
    const bool IsInclusive = !SelfSuffices && goesByInclusive(Key, All, All);
    const uint64_t StepNs = All.roundingNs(Key);
    GrowthRow &Row = Rows.emplace_back();
    Row.Key = Key;
    Row.Label = phaseLabel(Key, Phases);
    // A trace that drops short events has more of them as they get longer.
    if (All.has(Key, &Figures::Count) && !All.origin().CountsAreLowerBounds)
      Row.Count = fitCounts(Sizes, Reduce(All.sum({Key}, &Figures::Count)));
    std::vector<uint64_t> Times = Reduce(All.time(Key, IsInclusive), StepNs);
    if (FitsTime && Times.back() >= MinTimeNs &&
        Times.back() >= MinTimeShare * Total)
      Row.Time = FitTime(Times, Reduce(All.cpuTime(Key, IsInclusive), StepNs));
  }
  // Growth outside every scope, or while suspended, shows in no phase.
  if (FitsTime && !isReproducible(All.origin()))
    Rows.push_back({PhaseKey(WholeName, ""), WholeName, std::nullopt,
                    FitTime(Reduce(All.totals(&RunTotals::ElapsedNs)),
                            Reduce(All.totals(&RunTotals::CpuNs)))});
  auto Keys = make_first_range(Counts);
  std::set<PhaseKey> Counters(Keys.begin(), Keys.end());
  for (auto &[Key, Values] : Counts) {
    Values.resize(All.size());
    std::string Label = phaseLabel(Key, Counters) + " (counter)";
    Rows.push_back({PhaseKey(Label, ""), Label,
                    fitCounts(Sizes, bySize(Values, Sizes.size())),
                    std::nullopt});
  }

  if (Error E = setLimits(Plan, Rows))
    return E;
  if (none_of(Rows, [](const GrowthRow &Row) { return Row.Count || Row.Time; }))
    return makeError(
        "no phase ran at two of the sizes, so there is no growth to fit");
  return Rows;
}
