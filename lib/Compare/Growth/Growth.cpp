//===- Growth.cpp - How phases grow with the size of the input ------------===//

#include "Compare/Growth/Growth.h"
#include "Compare/Stats/PhaseNames.h"
#include "Report/MakeError.h"
#include "llvm/ADT/APInt.h"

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
  // Go by the two decimals that are shown.
  return Fit && std::round(100 * Fit->Exponent) > std::round(100 * MaxExponent);
}

/// Returns, for each size, the least that \p Get finds in any of its runs.
static std::vector<uint64_t>
leastBySize(const ProfilesBySize &Profiles,
            function_ref<uint64_t(const Profile &)> Get) {
  std::vector<uint64_t> Values;
  for (const auto &Entry : Profiles) {
    uint64_t &Least = Values.emplace_back(~uint64_t(0));
    for (const Profile &P : Entry.second)
      Least = std::min(Least, Get(P));
  }
  return Values;
}

/// Returns, for each size, the mean time that \p Get finds, or 0 if that is too
/// few ticks to tell. The least would be too low, since ticks fall by chance.
static std::vector<uint64_t>
meanBySize(const ProfilesBySize &Profiles, uint64_t TickNs,
           function_ref<uint64_t(const Profile &)> Get) {
  std::vector<uint64_t> Values;
  for (const auto &Entry : Profiles) {
    uint64_t Mean = 0;
    for (const Profile &P : Entry.second)
      Mean += Get(P) / Entry.second.size();
    Values.push_back(Mean < MinTicks * TickNs ? 0 : Mean);
  }
  return Values;
}

static Figure phaseFigure(const Profile &P, const PhaseKey &Key,
                          FigureMember Member) {
  const PhaseTotals *Phase = P.find(Key.first, Key.second);
  return Phase ? Phase->*Member : std::nullopt;
}

static uint64_t counterValue(const Profile &P, const PhaseKey &Key) {
  for (const CounterValue &Counter : P.Counters)
    if (Counter.Name == Key.first && Counter.Group == Key.second)
      return Counter.Value;
  return 0;
}

static Error applyAllowances(const GrowthOptions &Options,
                             std::vector<GrowthRow> &Rows) {
  std::set<PhaseKey> Labels;
  for (const GrowthRow &Row : Rows)
    Labels.insert({Row.Label, ""});
  for (const auto &[Label, Exponent] : Options.Allowances) {
    if (Error E = findByLabel(Label, Labels).takeError())
      return E;
    for (GrowthRow &Row : Rows)
      if (Row.Label == Label)
        Row.MaxExponent = Exponent;
  }
  return Error::success();
}

Expected<std::vector<GrowthRow>>
compare::fitGrowth(const ProfilesBySize &Profiles,
                   const GrowthOptions &Options) {
  std::vector<uint64_t> Sizes;
  Runs All;
  std::set<PhaseKey> Counters;
  for (const auto &[Size, Repeats] : Profiles) {
    Sizes.push_back(Size);
    for (const Profile &P : Repeats) {
      All.add(P);
      for (const CounterValue &Counter : P.Counters)
        Counters.insert({Counter.Name, Counter.Group});
    }
  }
  // A step clock's self time would blame a parent for its children's count.
  bool FitsTime = !Options.CountsOnly && !isPinned(All.origin());
  uint64_t Total =
      leastBySize(Profiles, [](const Profile &P) { return P.TotalNs; }).back();
  // Only the longer runs are sure to lose turns to a busy neighbour.
  auto FitTime = [&](ArrayRef<uint64_t> Times, ArrayRef<uint64_t> CpuTimes) {
    bool UsesCpu = !isReproducible(All.origin()) &&
                   CpuTimes.back() >= MinCpuUse * Times.back();
    return fitPower(Sizes, UsesCpu ? CpuTimes : Times);
  };

  std::vector<GrowthRow> Rows;
  std::set<PhaseKey> Phases = All.phases();
  for (const PhaseKey &Key : Phases) {
    auto BySize = [&](FigureMember Member) {
      auto Get = [&](const Profile &P) {
        return phaseFigure(P, Key, Member).value_or(0);
      };
      return All.roundingNs(Key) >= MinTickNs && Member != &Figures::Count
                 ? meanBySize(Profiles, All.roundingNs(Key), Get)
                 : leastBySize(Profiles, Get);
    };
    GrowthRow &Row = Rows.emplace_back();
    Row.Label = phaseLabel(Key, Phases);
    // A trace that drops short events has more of them as they get longer.
    if (All.has(Key, &Figures::Count) && !All.origin().CountsAreLowerBounds)
      Row.Count = fitCounts(Sizes, BySize(&Figures::Count));
    std::vector<uint64_t> Times = BySize(&Figures::SelfNs);
    if (FitsTime && Times.back() >= MinTimeNs &&
        Times.back() >= MinTimeShare * Total)
      Row.Time = FitTime(Times, BySize(&Figures::SelfCpuNs));
  }
  // Growth outside every scope, or while suspended, shows in no phase.
  if (FitsTime && !isReproducible(All.origin())) {
    auto Least = [&](Figure Profile::*Member) {
      return leastBySize(
          Profiles, [&](const Profile &P) { return (P.*Member).value_or(0); });
    };
    GrowthRow &Row = Rows.emplace_back();
    Row.Label = WholeName;
    Row.Time =
        FitTime(Least(&Profile::ElapsedNs), Least(&Profile::ProcessCpuNs));
  }
  for (const PhaseKey &Key : Counters) {
    GrowthRow &Row = Rows.emplace_back();
    Row.Label = phaseLabel(Key, Counters) + " (counter)";
    Row.Count = fitCounts(Sizes, leastBySize(Profiles, [&](const Profile &P) {
                            return counterValue(P, Key);
                          }));
  }

  for (GrowthRow &Row : Rows)
    Row.MaxExponent = Options.MaxExponent;
  if (Error E = applyAllowances(Options, Rows))
    return E;
  // The whole may grow as fast as any of its parts may.
  for (GrowthRow &Row : Rows)
    if (Row.Label == WholeName && !Options.Allowances.count(WholeName))
      for (const auto &Allowance : Options.Allowances)
        Row.MaxExponent = std::max(Row.MaxExponent, Allowance.second);
  if (none_of(Rows, [](const GrowthRow &Row) { return Row.Count || Row.Time; }))
    return makeError(
        "no phase ran at two of the sizes, so there is no growth to fit");
  return Rows;
}
