//===- ThreadMeter.cpp - The application's share of a thread --------------===//

#include "phasetime/Host/ThreadMeter.h"
#include "Host/ThreadGauge.h"

using namespace phasetime;
using detail::ThreadGauge;
using Amount = std::optional<uint64_t>;
using Usage = ThreadMeter::Usage;

static std::unique_ptr<ThreadGauge> openOrNull(ThreadGauge::Resource What) {
  std::string WhyNot;
  return ThreadGauge::open(What, WhyNot);
}

static Amount addInterval(Amount Sum, Amount From, Amount To) {
  if (!Sum || !From || !To || *To < *From)
    return std::nullopt;
  return *Sum + (*To - *From);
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
  return {Cpu ? Cpu->read() : std::nullopt,
          Cycles ? Cycles->read() : std::nullopt};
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
