//===- PerfEvent.h - Gauges on perf_event_open ------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_HOST_LINUX_PERFEVENT_H
#define PHASETIME_LIB_HOST_LINUX_PERFEVENT_H

#include "Host/ThreadGauge.h"

namespace phasetime::detail {

/// Counts, from now on and in user mode, the perf event \p Type and \p Config
/// of the thread \p Thread. Fails as ThreadGauge::open does.
std::unique_ptr<ThreadGauge> openPerfEvent(uint32_t Type, uint64_t Config,
                                           uint64_t Thread,
                                           std::string &WhyNot);

/// Returns a gauge that reads, and in the end closes, an open event.
std::unique_ptr<ThreadGauge> adoptPerfEvent(int File);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_LINUX_PERFEVENT_H
