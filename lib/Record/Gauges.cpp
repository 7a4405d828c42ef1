//===- Gauges.cpp - The metrics of one thread -----------------------------===//

#include "Record/Gauges.h"

#include <algorithm>

using namespace phasetime::detail;

bool Gauges::open(unsigned Gauge, std::string &WhyNot) {
  Sources[Gauge] = ThreadGauge::open(ThreadGauge::Resource(Gauge), WhyNot);
  Any |= has(Gauge);
  return has(Gauge);
}

uint64_t Gauges::now(unsigned Gauge) const {
  return std::max(Sources[Gauge]->read().value_or(0), Last[Gauge].get());
}

void Gauges::handOver(GaugeTallies *From, GaugeTallies &To) {
  for (unsigned Gauge = 0; Gauge != NumGauges; ++Gauge) {
    if (!has(Gauge))
      continue;
    uint64_t Now = now(Gauge);
    Last[Gauge].set(Now);
    if (From)
      (*From)[Gauge].stop(Now);
    To[Gauge].start(Now);
  }
}

uint64_t Gauges::read(const GaugeTallies &Tallies, unsigned Gauge) const {
  return Tallies[Gauge].read([&] { return now(Gauge); });
}
