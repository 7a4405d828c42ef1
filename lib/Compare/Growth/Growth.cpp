//===- Growth.cpp - How phases grow with the size of the input ------------===//

#include "Compare/Growth/Growth.h"
#include "Compare/Grid.h"
#include "Compare/Stats/PhaseNames.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::compare;
using phasetime::detail::NumberText;

static constexpr unsigned MaxDegree = 4;
/// A time is judged if, at the largest size, it is this long and this much of
/// the total. Caches and the probes themselves rule shorter ones.
static constexpr uint64_t MinTimeNs = 100000;
static constexpr double MinTimeShare = 0.01;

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
  std::set<PhaseKey> Phases, Counters;
  bool FitsTime = !Options.CountsOnly, IsRealClock = true;
  for (const auto &[Size, Repeats] : Profiles) {
    Sizes.push_back(Size);
    for (const Profile &P : Repeats) {
      for (const PhaseTotals &Phase : P.Phases)
        Phases.insert({Phase.Name, Phase.Group});
      for (const CounterValue &Counter : P.Counters)
        Counters.insert({Counter.Name, Counter.Group});
      // A step clock's self time would blame a parent for its children's count.
      FitsTime &= !P.Origin.Clocks.count("step");
      IsRealClock &= !P.Origin.Clocks.count("manual");
    }
  }
  uint64_t Total =
      leastBySize(Profiles, [](const Profile &P) { return P.TotalNs; }).back();

  std::vector<GrowthRow> Rows;
  for (const PhaseKey &Key : Phases) {
    auto Least = [&](FigureMember Member) {
      return leastBySize(Profiles, [&](const Profile &P) {
        return phaseFigure(P, Key, Member).value_or(0);
      });
    };
    GrowthRow &Row = Rows.emplace_back();
    Row.Label = phaseLabel(Key, Phases);
    Row.Count = fitCounts(Sizes, Least(&Figures::Count));
    std::vector<uint64_t> Times = Least(&Figures::SelfNs);
    if (!FitsTime || Times.back() < MinTimeNs ||
        Times.back() < MinTimeShare * Total)
      continue;
    // Only the longer runs are sure to lose turns to a busy neighbour.
    std::vector<uint64_t> CpuTimes = Least(&Figures::SelfCpuNs);
    bool UsesCpu = IsRealClock && CpuTimes.back() >= MinCpuUse * Times.back();
    Row.Time = fitPower(Sizes, UsesCpu ? CpuTimes : Times);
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
  if (none_of(Rows, [](const GrowthRow &Row) { return Row.Count || Row.Time; }))
    return make_error<StringError>(
        "no phase ran at two of the sizes, so there is no growth to fit",
        inconvertibleErrorCode());
  return Rows;
}

static std::string describePower(double Exponent, int Decimals) {
  // Avoid "-0.00".
  return "n^" + std::string(NumberText(
                    std::abs(Exponent) < 0.005 ? 0 : Exponent, Decimals));
}

static std::string describe(const std::optional<GrowthFit> &Fit) {
  if (!Fit)
    return NoFigure;
  return Fit->Exact ? "exactly " + describePower(Fit->Exponent, 0)
                    : describePower(Fit->Exponent, 2);
}

void compare::writeGrowth(ArrayRef<GrowthRow> Rows, ArrayRef<uint64_t> Sizes,
                          raw_ostream &OS) {
  Grid Table("Phase growth", {"Count", "Self Time", "Allowed", "Verdict"});
  std::vector<std::string> SizeNames, Failures;
  for (uint64_t Size : Sizes)
    SizeNames.push_back(std::to_string(Size));
  Table.setSummary("For n = " + join(SizeNames, ", "));
  for (const GrowthRow &Row : Rows) {
    Table.addRow({describe(Row.Count), describe(Row.Time),
                  describePower(Row.MaxExponent, 2),
                  Row.isTooFast()         ? "EXCEEDED"
                  : Row.Count || Row.Time ? "ok"
                                          : NoFigure},
                 Row.Label);
    if (Row.isTooFast())
      Failures.push_back(phasetime::detail::terminalSafe(Row.Label) +
                         (Row.isTooFast(Row.Count)
                              ? " (count " + describe(Row.Count)
                              : " (time " + describe(Row.Time)) +
                         ')');
  }
  phasetime::detail::TextLayout Out(OS, TimeUnit::Seconds);
  Table.draw(Out);
  if (Failures.empty())
    OS << "\nPASS: nothing grows faster than allowed\n";
  else
    OS << "\nFAIL: grows too fast: " << join(Failures, "; ") << '\n';
}
