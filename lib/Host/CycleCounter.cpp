//===- CycleCounter.cpp - The cycles that a thread runs for ---------------===//

#include "phasetime/Host/CycleCounter.h"
#include "Host/ThreadGauge.h"

using namespace phasetime;

CycleCounter::CycleCounter(ThreadId Thread) {
  if (!threadCpuTime(Thread)) {
    WhyNot = "thread " + std::to_string(Thread) +
             " is not one of this process that can be measured";
    return;
  }
  Gauge = detail::ThreadGauge::openCycles(Thread, WhyNot);
  if (!Gauge)
    return;
  if (std::optional<uint64_t> Now = Gauge->read()) {
    Origin = *Now;
    return;
  }
  Gauge.reset();
  WhyNot = "the hardware counters are all in use";
}

CycleCounter::CycleCounter(CycleCounter &&) noexcept = default;
CycleCounter &CycleCounter::operator=(CycleCounter &&) noexcept = default;
CycleCounter::~CycleCounter() = default;

std::optional<uint64_t> CycleCounter::read() const {
  std::optional<uint64_t> Now = Gauge ? Gauge->read() : std::nullopt;
  if (!Now)
    return std::nullopt;
  return *Now - Origin;
}
