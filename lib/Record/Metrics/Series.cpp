//===- Series.cpp - A figure for each slice of a run ----------------------===//

#include "Record/Metrics/Series.h"
#include "Profile/Fields.h"

using namespace phasetime;
using namespace phasetime::detail;

uint64_t Series::sliceNsAt(uint64_t AtNs, uint64_t Length) {
  return sliceLengthFor(AtNs, Length, NumSlices);
}

PHASETIME_NOINLINE void Series::widen(Rule R, uint64_t AtNs) {
  // A signal handler may have jumped out of the last call.
  uint64_t Length =
      SliceNs.get() ? SliceNs.get() : sliceNsAt(AtNs, FirstSliceNs);
  for (; AtNs / Length >= NumSlices; Length *= 2) {
    SliceNs.set(0);
    for (size_t I = 0; I != NumSlices; ++I)
      Slices[I].publish(I >= NumSlices / 2 ? 0
                                           : combine(R, Slices[2 * I].get(),
                                                     Slices[2 * I + 1].get()));
  }
  SliceNs.publish(Length);
}

void Series::cover(Rule R, uint64_t FromNs, uint64_t ToNs, uint64_t Level) {
  if (FromNs >= ToNs)
    return;
  widen(R, ToNs - 1);
  for (uint64_t Length = SliceNs.get(); FromNs != ToNs;) {
    uint64_t Share = std::min(Length - FromNs % Length, ToNs - FromNs);
    put(R, FromNs, R == Add ? Share : Level);
    FromNs += Share;
  }
}

void Series::put(Rule R, const Series &Other, int64_t Sign) {
  widen(R, Other.SliceNs.get() * (NumSlices - 1));
  Other.forEach(
      [&](uint64_t AtNs, uint64_t Value) { put(R, AtNs, Value * Sign); });
}

std::vector<uint64_t> Series::read(Rule R, uint64_t EndNs) const {
  uint64_t LastNs = saturatingSub(EndNs, 1), Length = sliceNsAt(LastNs);
  std::vector<uint64_t> Values(LastNs / Length + 1);
  forEach([&](uint64_t AtNs, uint64_t More) {
    uint64_t &Value = Values[std::min(AtNs, LastNs) / Length];
    Value = combine(R, Value, More);
  });
  return Values;
}
