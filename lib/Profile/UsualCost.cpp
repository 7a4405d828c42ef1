//===- UsualCost.cpp - What a unit of some size usually takes -------------===//

#include "Profile/UsualCost.h"

#include <algorithm>
#include <tuple>

using namespace phasetime::detail;

/// Returns the lower median of \p Value over \p Count units from \p First on.
template <typename Fn>
static double medianOf(const SizeAndTime *First, size_t Count, Fn Value) {
  std::vector<double> Values(Count);
  std::transform(First, First + Count, Values.begin(), Value);
  auto Middle = Values.begin() + ptrdiff_t((Count - 1) / 2);
  std::nth_element(Values.begin(), Middle, Values.end());
  return *Middle;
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
  return uint64_t(std::clamp(Ns + 0.5, 1.0, 0x1p63));
}
