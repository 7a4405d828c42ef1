//===- Histogram.cpp - Mergeable distribution of durations ----------------===//

#include "phasetime/Profile/Histogram.h"
#include "Profile/Fields.h"

#include <cmath>

using namespace phasetime;
using detail::saturatingAdd;

/// Returns the base-2 logarithm of a bucket's width.
static unsigned shiftOf(unsigned Bucket) {
  return std::max(Bucket / Histogram::BucketsPerOctave, 1U) - 1;
}

uint64_t Histogram::lowerBound(unsigned Bucket) {
  unsigned Shift = shiftOf(Bucket);
  return uint64_t(Bucket - Shift * BucketsPerOctave) << Shift;
}

uint64_t Histogram::upperBound(unsigned Bucket) {
  return lowerBound(Bucket) + ((uint64_t(1) << shiftOf(Bucket)) - 1);
}

void Histogram::add(uint64_t Ns) {
  ++Buckets[bucketOf(Ns)];
  MinNs = Count ? std::min(MinNs, Ns) : Ns;
  MaxNs = std::max(MaxNs, Ns);
  SumNs = saturatingAdd(SumNs, Ns);
  ++Count;
}

void Histogram::add(const Histogram &Other) {
  if (!Other.Count)
    return;
  for (auto [Bucket, N] : Other.Buckets)
    Buckets[Bucket] = saturatingAdd(Buckets[Bucket], N);
  MinNs = Count ? std::min(MinNs, Other.MinNs) : Other.MinNs;
  MaxNs = std::max(MaxNs, Other.MaxNs);
  SumNs = saturatingAdd(SumNs, Other.SumNs);
  Count = saturatingAdd(Count, Other.Count);
}

uint64_t Histogram::percentile(double Percent) const {
  double Rank = std::ceil(Percent * double(Count) / 100);
  if (Rank >= double(Count))
    return MaxNs;
  if (Rank <= 1)
    return MinNs;
  double Seen = 0;
  for (auto [Bucket, N] : Buckets) {
    Seen += double(N);
    if (Seen < Rank)
      continue;
    uint64_t Low = lowerBound(Bucket);
    uint64_t Middle = Low + (upperBound(Bucket) - Low) / 2;
    return std::min(std::max(Middle, MinNs), MaxNs);
  }
  return MaxNs;
}
