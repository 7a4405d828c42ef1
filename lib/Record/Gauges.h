//===- Gauges.h - The metrics of one thread ---------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_RECORD_GAUGES_H
#define PHASETIME_LIB_RECORD_GAUGES_H

#include "Host/ThreadGauge.h"
#include "Record/Support.h"
#include "phasetime/Profile/Profile.h"

#include <array>

namespace phasetime::detail {

/// The gauges are the values of ThreadGauge::Resource, and then this one: the
/// bytes given to noteAllocation().
inline constexpr unsigned AllocatedBytes = ThreadGauge::FaultedBytes + 1;
inline constexpr unsigned NumGauges = AllocatedBytes + 1;

using GaugeTallies = std::array<Tally, NumGauges>;

/// The metric that each gauge serves.
inline constexpr Metric GaugeMetrics[NumGauges] = {
    Metric::Cpu, Metric::Cycles, Metric::Instructions, Metric::Memory,
    Metric::Memory};

/// Charges what a thread uses to one set of tallies at a time.
class Gauges {
public:
  /// Opens a gauge on the calling thread. Returns false, with the cause in
  /// \p WhyNot, if the machine lacks it.
  bool open(unsigned Gauge, std::string &WhyNot);

  bool any() const { return Any; }
  bool has(unsigned Gauge) const { return Sources[Gauge] != nullptr; }

  /// Stops charging \p From, if it is not null, and starts charging \p To.
  void handOver(GaugeTallies *From, GaugeTallies &To);

  /// Returns what \p Tallies has been charged. Any thread may call it.
  uint64_t read(const GaugeTallies &Tallies, unsigned Gauge) const;

private:
  uint64_t now(unsigned Gauge) const;

  bool Any = false;
  std::unique_ptr<ThreadGauge> Sources[NumGauges];
  SingleWriter<uint64_t> Last[NumGauges];
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_RECORD_GAUGES_H
