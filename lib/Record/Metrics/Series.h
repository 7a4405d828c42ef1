//===- Series.h - A figure for each slice of a run --------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_METRICS_SERIES_H
#define PHASETIME_LIB_RECORD_METRICS_SERIES_H

#include "Record/Registry.h"
#include "phasetime/Profile/Profile.h"

namespace phasetime::detail {

/// A fixed number of slices, which double in length as the run goes on. One
/// thread writes it, and any may read. Times are nanoseconds since the
/// recording began.
class Series {
public:
  static constexpr uint64_t FirstSliceNs = 1000000;
  static constexpr size_t NumSlices = Profile::MaxSlices;

  /// How two values in one slice combine.
  enum Rule { Add, Maximum };

  /// Returns the length of the slices of a run that has reached \p AtNs.
  static uint64_t sliceNsAt(uint64_t AtNs);

  /// Combines \p Value into the slice that holds \p AtNs.
  void put(Rule R, uint64_t AtNs, uint64_t Value);
  /// Adds to each slice its share of the time from \p FromNs to \p ToNs.
  void addInterval(uint64_t FromNs, uint64_t ToNs);
  /// Raises to \p Level each slice that overlaps that time.
  void raiseInterval(uint64_t FromNs, uint64_t ToNs, uint64_t Level);

  /// Combines all of \p Other, which its writer may be changing, into this.
  void put(Rule R, const Series &Other);
  /// Takes \p Earlier, an earlier state of the same sum, out of this.
  void subtract(const Series &Earlier);

  /// Returns the slices of a run that ended at \p EndNs.
  std::vector<uint64_t> read(Rule R, uint64_t EndNs) const;

private:
  void widen(Rule R, uint64_t AtNs);

  /// 0 while the slices are being widened.
  SingleWriter<uint64_t> SliceNs{FirstSliceNs};
  SingleWriter<uint64_t> Slices[NumSlices];
};

/// A series for each of some names.
struct SeriesTable : Registry<Series> {
  void put(Series::Rule R, const SeriesTable &Other);
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_METRICS_SERIES_H
