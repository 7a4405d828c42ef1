//===- Main.cpp - PhaseTime's benchmarks ----------------------------------===//

#include <benchmark/benchmark.h>

BENCHMARK_MAIN();
