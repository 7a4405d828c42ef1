//===- Meters.cpp - What one thread uses, besides time --------------------===//

#include "Record/Metrics/Meters.h"

using namespace phasetime::detail;

void Meters::open(unsigned Meter) {
  Sources[Meter] =
      ThreadGauge::open(ThreadGauge::Resource(Meter), Failures[Meter]);
  Any |= has(Meter);
  Last[Meter].set(now(Meter));
}

bool Meters::missedEvents(unsigned Meter) const {
  return has(Meter) && Sources[Meter]->missedEvents();
}

uint64_t Meters::now(unsigned Meter) const {
  return has(Meter) ? std::max(Sources[Meter]->read().value_or(0), last(Meter))
                    : 0;
}

void Meters::charge(MeterSums &To, MeterSums *AlsoTo) {
  for (unsigned Meter = 0; Meter != NumMeters; ++Meter) {
    if (!has(Meter))
      continue;
    uint64_t Now = now(Meter), Used = Now - last(Meter);
    Last[Meter].set(Now);
    To[Meter].add(Used);
    if (AlsoTo)
      (*AlsoTo)[Meter].add(Used);
  }
}
