//===- Meters.cpp - The meters that a host may use ------------------------===//

#include "Host/ThreadGauge.h"
#include "phasetime/Host/CycleCounter.h"
#include "phasetime/Host/ThreadMeter.h"

#include <utility>

using namespace phasetime;
using detail::ThreadGauge;
using Amount = std::optional<uint64_t>;
using Usage = ThreadMeter::Usage;

static Amount readIfOpen(const std::unique_ptr<ThreadGauge> &Gauge) {
  return Gauge ? Gauge->read() : std::nullopt;
}

static Amount addInterval(Amount Sum, Amount From, Amount To) {
  if (!Sum || !From || !To || *To < *From)
    return std::nullopt;
  return *Sum + (*To - *From);
}

CycleCounter::CycleCounter(ThreadId Thread) {
  if (!threadCpuTime(Thread)) {
    WhyNot = "thread " + std::to_string(Thread) +
             " is not one of this process that can be measured";
    return;
  }
  Gauge = ThreadGauge::open(ThreadGauge::Cycles, WhyNot, Thread);
  if (Amount Now = readIfOpen(Gauge))
    Origin = *Now;
  else if (std::exchange(Gauge, nullptr))
    WhyNot = "the hardware counters are all in use";
}

CycleCounter::CycleCounter(CycleCounter &&) noexcept = default;
CycleCounter &CycleCounter::operator=(CycleCounter &&) noexcept = default;
CycleCounter::~CycleCounter() = default;

Amount CycleCounter::read() const {
  return addInterval(0, Origin, readIfOpen(Gauge));
}

static std::unique_ptr<ThreadGauge> openOrNull(ThreadGauge::Resource What) {
  std::string WhyNot;
  return ThreadGauge::open(What, WhyNot);
}

static Usage addInterval(const Usage &Sum, const Usage &From, const Usage &To) {
  return {addInterval(Sum.CpuNs, From.CpuNs, To.CpuNs),
          addInterval(Sum.Cycles, From.Cycles, To.Cycles)};
}

static Usage between(const Usage &From, const Usage &To) {
  return addInterval({0, 0}, From, To);
}

ThreadMeter::ThreadMeter()
    : ThreadMeter(openOrNull(ThreadGauge::CpuNs),
                  openOrNull(ThreadGauge::Cycles)) {}

ThreadMeter::ThreadMeter(std::unique_ptr<ThreadGauge> Cpu,
                         std::unique_ptr<ThreadGauge> Cycles)
    : Cpu(std::move(Cpu)), Cycles(std::move(Cycles)), Origin(read()),
      Finished(between(Origin, Origin)) {}

ThreadMeter::ThreadMeter(ThreadMeter &&) noexcept = default;
ThreadMeter &ThreadMeter::operator=(ThreadMeter &&) noexcept = default;
ThreadMeter::~ThreadMeter() = default;

Usage ThreadMeter::read() const {
  return {readIfOpen(Cpu), readIfOpen(Cycles)};
}

bool ThreadMeter::start() {
  if (Running)
    return false;
  Started = read();
  Running = true;
  return true;
}

bool ThreadMeter::stop() {
  if (!Running)
    return false;
  Finished = application();
  Running = false;
  return true;
}

Usage ThreadMeter::application(Interval Which) const {
  if (!Running || Which == WithoutOpenInterval)
    return Finished;
  return addInterval(Finished, Started, read());
}

Usage ThreadMeter::total(Interval Which) const {
  return between(Origin,
                 Running && Which == WithoutOpenInterval ? Started : read());
}
