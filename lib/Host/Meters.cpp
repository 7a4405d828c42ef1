//===- Meters.cpp - The meters that a host may use ------------------------===//

#include "Host/ResourceMeter.h"
#include "phasetime/Host/CycleCounter.h"
#include "phasetime/Host/ThreadMeter.h"

#include <utility>

using namespace phasetime;
using detail::ResourceMeter;
using Amount = std::optional<uint64_t>;
using Usage = ThreadMeter::Usage;

static Amount readIfOpen(const std::unique_ptr<ResourceMeter> &Meter) {
  return Meter ? Meter->read() : std::nullopt;
}

static Amount addInterval(Amount Sum, Amount From, Amount To) {
  if (!Sum || !From || !To || *To < *From)
    return std::nullopt;
  return *Sum + (*To - *From);
}

std::unique_ptr<ResourceMeter>
ResourceMeter::openIfReadable(Resource What, std::string &WhyNot,
                              ThreadId Thread) {
  std::unique_ptr<ResourceMeter> Meter = open(What, WhyNot, Thread);
  if (!Meter || Meter->read())
    return Meter;
  WhyNot = "the hardware counters are all in use";
  return nullptr;
}

CycleCounter::CycleCounter(ThreadId Thread) {
  if (!threadCpuTime(Thread)) {
    WhyNot = "thread " + std::to_string(Thread) +
             " is not one of this process that can be measured";
    return;
  }
  Meter = ResourceMeter::openIfReadable(ResourceMeter::Cycles, WhyNot, Thread);
  Origin = readIfOpen(Meter).value_or(0);
}

CycleCounter::CycleCounter(CycleCounter &&) noexcept = default;
CycleCounter &CycleCounter::operator=(CycleCounter &&) noexcept = default;
CycleCounter::~CycleCounter() = default;

Amount CycleCounter::read() const {
  return addInterval(0, Origin, readIfOpen(Meter));
}

static std::unique_ptr<ResourceMeter> openOrNull(ResourceMeter::Resource What) {
  std::string WhyNot;
  return ResourceMeter::open(What, WhyNot);
}

static Usage addInterval(const Usage &Sum, const Usage &From, const Usage &To) {
  return {addInterval(Sum.CpuNs, From.CpuNs, To.CpuNs),
          addInterval(Sum.Cycles, From.Cycles, To.Cycles)};
}

static Usage between(const Usage &From, const Usage &To) {
  return addInterval({0, 0}, From, To);
}

ThreadMeter::ThreadMeter()
    : ThreadMeter(openOrNull(ResourceMeter::CpuNs),
                  openOrNull(ResourceMeter::Cycles)) {}

ThreadMeter::ThreadMeter(std::unique_ptr<ResourceMeter> Cpu,
                         std::unique_ptr<ResourceMeter> Cycles)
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
