//===- Harness.cpp - Measuring against the floor --------------------------===//

#include "Harness.h"
#include "Host/CPUCounter.h"

#include <algorithm>

using namespace phasetime;
using namespace phasetime::bench;

Settings bench::quietSettings() {
  Settings Quiet;
  Quiet.Enabled = true;
  Quiet.OnProfile = [](const Profile &) {};
  return Quiet;
}

template <typename Fn> static void readClockInPairs(Fn Read) {
  for (unsigned I = 0; I != BatchSize; ++I) {
    Ticks Start = Read();
    benchmark::DoNotOptimize(Read() - Start);
  }
}

static void runFloor() {
  if (detail::cpuCounterClock())
    readClockInPairs([] { return detail::readCPUCounter(); });
  else
    readClockInPairs([&Source = Clock::best()] { return Source.now(); });
}

double bench::timeNs(const std::function<void()> &Action) {
  auto Start = std::chrono::steady_clock::now();
  Action();
  auto Taken = std::chrono::steady_clock::now() - Start;
  return std::chrono::duration<double, std::nano>(Taken).count();
}

benchmark::Counter bench::median(std::vector<double> &Values) {
  auto Middle = Values.begin() + Values.size() / 2;
  std::nth_element(Values.begin(), Middle, Values.end());
  return {*Middle, benchmark::Counter::kAvgThreads};
}

void bench::compareBatchWithFloor(benchmark::State &State,
                                  const std::function<void()> &Batch) {
  std::vector<double> Floors, Costs, Ratios;
  while (State.KeepRunning()) {
    Floors.push_back(timeNs(runFloor) / BatchSize);
    Costs.push_back(timeNs(Batch) / BatchSize);
    Ratios.push_back(Costs.back() / Floors.back());
  }
  State.counters["floor_ns"] = median(Floors);
  State.counters["ns"] = median(Costs);
  State.counters["x_floor"] = median(Ratios);
}
