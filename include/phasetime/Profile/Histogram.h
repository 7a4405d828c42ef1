//===- Histogram.h - Mergeable distribution of durations --------*- C++ -*-===//
//
//   const Histogram &Latency = P.UnitKinds.at("baseline").Latency;
//   uint64_t TailNs = Latency.percentile(99);
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_PROFILE_HISTOGRAM_H
#define PHASETIME_PROFILE_HISTOGRAM_H

#include <cstdint>
#include <map>

namespace phasetime {

/// A distribution of durations. Values below 64 have a bucket each; above
/// that, every power of two has 32, so a bucket's middle is within 1.6% of any
/// value in it. The numbering of buckets is part of the stored format.
struct Histogram {
  /// The number of values in each bucket that has any.
  std::map<unsigned, uint64_t> Buckets;
  uint64_t Count = 0;
  uint64_t SumNs = 0;
  /// The extremes; 0 while the histogram is empty.
  uint64_t MinNs = 0;
  uint64_t MaxNs = 0;

  /// Adds one value.
  void add(uint64_t Ns);
  /// Adds all the values of \p Other.
  void add(const Histogram &Other);

  /// Returns the value that \p Percent (0 to 100) of the values do not exceed,
  /// by nearest rank, to within 1.6%. Returns 0 if there are no values.
  uint64_t percentile(double Percent) const;

  static constexpr unsigned BucketsPerOctave = 32;
  static constexpr unsigned NumBuckets = 60 * BucketsPerOctave;

  /// Returns the bucket that holds \p Ns.
  static constexpr unsigned bucketOf(uint64_t Ns) {
#ifdef __GNUC__
    unsigned Shift = 58 - __builtin_clzll(Ns | BucketsPerOctave);
#else
    unsigned Shift = 0;
    while ((Ns >> Shift) / BucketsPerOctave > 1)
      ++Shift;
#endif
    return Shift * BucketsPerOctave + static_cast<unsigned>(Ns >> Shift);
  }
  /// Return the least and the greatest value that \p Bucket holds.
  static uint64_t lowerBound(unsigned Bucket);
  static uint64_t upperBound(unsigned Bucket);
};

} // namespace phasetime

#endif // PHASETIME_PROFILE_HISTOGRAM_H
