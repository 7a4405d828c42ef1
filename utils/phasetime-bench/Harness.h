//===- Harness.h - Measuring against the floor ------------------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_BENCH_HARNESS_H
#define PHASETIME_UTILS_PHASETIME_BENCH_HARNESS_H

#include "phasetime/PhaseTime.h"

#include <benchmark/benchmark.h>
#include <functional>

namespace phasetime::bench {

/// Returns settings that record, and report nowhere.
Settings quietSettings();

/// Returns how long \p Action takes, by the system's clock.
double timeNs(const std::function<void()> &Action);

/// Returns the median of \p Values, which it reorders.
benchmark::Counter median(std::vector<double> &Values);

/// How many operations a batch does.
inline constexpr unsigned BatchSize = 2000;

/// Runs \p Batch, which does BatchSize operations, in turn with as many pairs
/// of bare clock reads (the floor), so both meet the same machine. Reports the
/// median of each in nanoseconds an operation, and of their ratio as "x_floor".
void compareBatchWithFloor(benchmark::State &State,
                           const std::function<void()> &Batch);

/// As above, for a \p Operation that is done once a call.
template <typename Fn>
void compareWithFloor(benchmark::State &State, Fn Operation) {
  compareBatchWithFloor(State, [&] {
    for (unsigned I = 0; I != BatchSize; ++I) {
      Operation();
      benchmark::ClobberMemory();
    }
  });
}

} // namespace phasetime::bench

#endif // PHASETIME_UTILS_PHASETIME_BENCH_HARNESS_H
