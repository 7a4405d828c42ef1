//===- Gauge.h - Named levels -----------------------------------*- C++ -*-===//
//
//   static constexpr phasetime::Gauge Queued("queued", "jit");
//   Queued.set(Queue.size());
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_RECORD_GAUGE_H
#define PHASETIME_RECORD_GAUGE_H

#include "phasetime/Record/Phase.h"
#include "phasetime/Record/Probes.h"

namespace phasetime {
inline namespace PHASETIME_DETAIL_PROBES {

/// A named level that rises and falls, such as the bytes in a code cache. The
/// profile has its last and its highest value, and under Metric::Series the
/// highest in each slice. Any thread may set it, but only while recording.
/// Declare one `static constexpr`; those with one name and group are one gauge.
class Gauge {
public:
  /// The strings must outlive this object; reports keep their own copies.
  constexpr explicit Gauge(const char *Name, const char *Group = "",
                           const char *Description = "")
      : Label(Name, Group), Description(Description) {}

  void set(uint64_t Value) const {
    if (detail::probesOn())
      detail::setGauge(Label, Description, Value);
  }

private:
  Phase Label;
  const char *Description;
};

} // namespace PHASETIME_DETAIL_PROBES
} // namespace phasetime

#endif // PHASETIME_RECORD_GAUGE_H
