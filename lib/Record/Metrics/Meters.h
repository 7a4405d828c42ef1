//===- Meters.h - What one thread uses, besides time ------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_METRICS_METERS_H
#define PHASETIME_LIB_RECORD_METRICS_METERS_H

#include "Host/ResourceMeter.h"
#include "Profile/Fields.h"
#include "Record/Window.h"

#include <array>

namespace phasetime::detail {

/// The meters are the values of ResourceMeter::Resource, and then this one: the
/// bytes given to noteAllocation().
inline constexpr unsigned AllocatedBytes = ResourceMeter::FaultedBytes + 1;
inline constexpr unsigned NumMeters = AllocatedBytes + 1;

using MeterSums = std::array<Sum, NumMeters>;

/// The metric that each meter serves.
inline constexpr Metric MeterMetrics[NumMeters] = {
    Metric::Cpu, Metric::Cycles, Metric::Instructions, Metric::Memory,
    Metric::Memory};

/// Returns the figure that a meter gives.
inline Figure Figures::*figureOfMeter(unsigned Meter) {
  const MetricField *Field = MetricFields;
  while (Field->Id != MeterMetrics[Meter])
    ++Field;
  return Field->Member;
}

/// Reads one thread's meters at each of its events.
class Meters {
public:
  /// Opens a meter on the calling thread, or keeps the cause in whyNot().
  void open(unsigned Meter) {
    Sources[Meter] =
        ResourceMeter::open(ResourceMeter::Resource(Meter), Failures[Meter]);
    Any |= has(Meter);
    Last[Meter].set(now(Meter));
  }

  bool any() const { return Any; }
  bool has(unsigned Meter) const { return Sources[Meter] != nullptr; }
  const std::string &whyNot(unsigned Meter) const { return Failures[Meter]; }
  /// Returns whether the hardware stopped counting for a while.
  bool missedEvents(unsigned Meter) const {
    return has(Meter) && Sources[Meter]->missedEvents();
  }

  /// Adds what was used since the last call to \p To and, if it is not null,
  /// to \p AlsoTo.
  void charge(MeterSums &To, MeterSums *AlsoTo) {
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

  /// Return the reading at the last charge(), and the present one. Any thread
  /// may call them.
  uint64_t last(unsigned Meter) const { return Last[Meter].acquire(); }
  uint64_t now(unsigned Meter) const {
    return has(Meter)
               ? std::max(Sources[Meter]->read().value_or(0), last(Meter))
               : 0;
  }

private:
  bool Any = false;
  std::unique_ptr<ResourceMeter> Sources[NumMeters];
  SingleWriter<uint64_t> Last[NumMeters];
  std::string Failures[NumMeters];
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_METRICS_METERS_H
