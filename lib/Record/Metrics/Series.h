//===- Series.h - A figure for each slice of a run --------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_METRICS_SERIES_H
#define PHASETIME_LIB_RECORD_METRICS_SERIES_H

#include "Record/Support.h"
#include "phasetime/Profile/Profile.h"

#include <algorithm>

namespace phasetime::detail {

/// A fixed number of slices, which double in length as the run goes on. One
/// thread writes it, and any may read. Times are nanoseconds since the
/// recording began.
class Series {
public:
  static constexpr uint64_t UsualSliceNs = 1000000;
  static constexpr size_t NumSlices = Profile::MaxSlices;

  /// How two values in one slice combine.
  enum Rule { Add, Maximum };

  explicit Series(uint64_t FirstSliceNs = UsualSliceNs)
      : FirstSliceNs(FirstSliceNs), SliceNs(FirstSliceNs) {}

  /// Returns the length of the slices of a run that has reached \p AtNs, if
  /// they began with \p Length.
  static uint64_t sliceNsAt(uint64_t AtNs, uint64_t Length = UsualSliceNs);

  /// Combines \p Value into the slice that holds \p AtNs.
  void put(Rule R, uint64_t AtNs, uint64_t Value) {
    if (PHASETIME_UNLIKELY(AtNs >= SliceNs.get() * NumSlices))
      widen(R, AtNs);
    SingleWriter<uint64_t> &Slice = Slices[AtNs / SliceNs.get()];
    Slice.set(combine(R, Slice.get(), Value));
  }
  /// Combines into each slice that overlaps the time from \p FromNs to \p ToNs
  /// its share of that time or, for a maximum, \p Level.
  void cover(Rule R, uint64_t FromNs, uint64_t ToNs, uint64_t Level = 0);
  /// Combines all of \p Other, which its writer may be changing, into this. A
  /// \p Sign of -1 takes it out of a sum, whose slices may then be below 0.
  void put(Rule R, const Series &Other, int64_t Sign = 1);

  /// Calls \p Visit with the start and the value of each slice that is not 0.
  /// If its writer was stopped while it widened the slices, there are none.
  template <typename Fn> void forEach(Fn Visit) const {
    for (unsigned Tries = 0; Tries != 100; ++Tries) {
      uint64_t Length = SliceNs.acquire(), Values[NumSlices];
      for (size_t I = 0; I != NumSlices; ++I)
        Values[I] = Slices[I].acquire();
      if (!Length || Length != SliceNs.get())
        continue;
      for (size_t I = 0; I != NumSlices; ++I)
        if (Values[I])
          Visit(I * Length, Values[I]);
      return;
    }
  }
  /// Returns the slices of a run that ended at \p EndNs.
  std::vector<uint64_t> read(Rule R, uint64_t EndNs) const;

private:
  static uint64_t combine(Rule R, uint64_t A, uint64_t B) {
    return R == Add ? A + B : std::max(A, B);
  }
  void widen(Rule R, uint64_t AtNs);

  uint64_t FirstSliceNs;
  /// 0 while the slices are being widened.
  SingleWriter<uint64_t> SliceNs;
  SingleWriter<uint64_t> Slices[NumSlices];
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_METRICS_SERIES_H
