//===- Accuracy.h - How far a timer is from the truth -----------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_BENCH_ACCURACY_H
#define PHASETIME_UTILS_PHASETIME_BENCH_ACCURACY_H

#include <benchmark/benchmark.h>
#include <functional>

namespace phasetime::bench {

/// What a timer said of one parent, and of all its children together.
struct Reported {
  double ParentNs;
  double ChildrenNs;
};

inline constexpr unsigned ChildrenPerParent = 1000;

/// Does \p Steps of arithmetic, each of which waits for the one before.
void work(unsigned Steps);

/// \p Time times a parent with ChildrenPerParent children, which each call
/// work() with the steps it is given. Runs it in turn with the same calls
/// untimed, for children of State.range(0) nanoseconds, and reports the median
/// errors as percentages.
void measureAccuracy(benchmark::State &State,
                     const std::function<Reported(unsigned Steps)> &Time);

/// Gives a benchmark the children's lengths, for Benchmark::Apply.
void forChildLengths(benchmark::internal::Benchmark *Family);

} // namespace phasetime::bench

#endif // PHASETIME_UTILS_PHASETIME_BENCH_ACCURACY_H
