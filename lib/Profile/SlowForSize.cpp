//===- SlowForSize.cpp - Units that were slow for their size --------------===//

#include "Profile/SlowForSize.h"
#include "Profile/Fields.h"
#include "Profile/Sort.h"
#include "Profile/UnitSum.h"

#include <algorithm>
#include <cmath>
#include <tuple>

using namespace phasetime;
using namespace phasetime::detail;

/// A unit is slow for its size if it took this many times the usual.
static constexpr uint64_t SlowFactor = 3;

/// Returns the lower median of \p Value over \p Count units from \p First on.
template <typename Fn>
static double medianOf(const SizeAndTime *First, size_t Count, Fn Value) {
  std::vector<double> Values(Count);
  std::transform(First, First + Count, Values.begin(), Value);
  return lowerMedian(std::move(Values));
}

UsualCost::UsualCost(std::vector<SizeAndTime> Units) {
  std::sort(Units.begin(), Units.end(), [](SizeAndTime A, SizeAndTime B) {
    return std::tie(A.Size, A.Ns) < std::tie(B.Size, B.Ns);
  });
  auto SizeOf = [](SizeAndTime U) { return double(U.Size); };
  auto TimeOf = [](SizeAndTime U) { return double(U.Ns); };

  // The line through the medians of the smaller half and of the larger half
  // gives the fixed cost. Where sizes hardly differ, there is no such line.
  size_t Half = (Units.size() + 1) / 2;
  const SizeAndTime *Small = Units.data(), *Large = &Units[Units.size() - Half];
  double SmallSize = medianOf(Small, Half, SizeOf);
  double LargeSize = medianOf(Large, Half, SizeOf);
  double SmallNs = medianOf(Small, Half, TimeOf);
  if (LargeSize > SmallSize) {
    double Slope =
        (medianOf(Large, Half, TimeOf) - SmallNs) / (LargeSize - SmallSize);
    FixedNs = std::clamp(SmallNs - Slope * SmallSize, 0.0, SmallNs);
  }
  // The larger units tell best what size costs.
  size_t First = LargeSize > SmallSize ? Units.size() - Half : 0;
  NsPerSize = medianOf(&Units[First], Units.size() - First, [&](SizeAndTime U) {
    return std::max(TimeOf(U) - FixedNs, 0.0) / std::max(SizeOf(U), 1.0);
  });
}

uint64_t UsualCost::ns(uint64_t Size) const {
  double Ns = FixedNs + NsPerSize * std::max(double(Size), 1.0);
  return roundToInteger(std::max(Ns, 1.0));
}

void SlowForSizeFinder::OneKind::refit() {
  if (NumSeen >= UsualCost::MinUnits)
    Usual.emplace(Sample);
  NumFitted = NumSeen;
}

double SlowForSizeFinder::OneKind::lead(const UnitRecord &Unit) const {
  if (!Usual)
    return HUGE_VAL;
  return double(Unit.TotalNs) -
         2 * double(Usual->ns(Unit.InputSize.value_or(0)));
}

void SlowForSizeFinder::add(const UnitRecord &Unit, bool MayBeListed) {
  // A unit that gave up tells nothing of what its size costs.
  if (!Unit.InputSize || Unit.Result != Outcome::Succeeded ||
      (Kinds.size() == UnitSum::MaxKinds && !Kinds.count(Unit.Kind)))
    return;
  OneKind &Kind = Kinds[Unit.Kind];
  SizeAndTime Cost = {*Unit.InputSize, Unit.TotalNs};
  if (++Kind.NumSeen <= MaxSample)
    Kind.Sample.push_back(Cost);
  else if (uint64_t Place = Random() % Kind.NumSeen; Place < MaxSample)
    Kind.Sample[Place] = Cost;
  if (Kind.NumSeen > Kind.NumFitted + Kind.NumFitted / 4)
    Kind.refit();

  auto LeadsMore = [&](const UnitRecord &A, const UnitRecord &B) {
    return Kinds[A.Kind].lead(A) > Kinds[B.Kind].lead(B);
  };
  if (MayBeListed)
    keepIfFirst(Candidates, Unit, LeadsMore, MaxCandidates);
}

std::vector<UnitRecord> SlowForSizeFinder::finish() && {
  for (auto &Entry : Kinds)
    Entry.second.refit();
  for (UnitRecord &Unit : Candidates) {
    const std::optional<UsualCost> &Usual = Kinds[Unit.Kind].Usual;
    Unit.UsualNs = Usual ? Usual->ns(Unit.InputSize.value_or(0)) : UINT64_MAX;
  }
  eraseIf(Candidates, [](const UnitRecord &U) {
    return U.TotalNs / SlowFactor < U.UsualNs;
  });
  sortBy(Candidates, losesMore, Profile::MaxSlowest);
  return std::move(Candidates);
}
