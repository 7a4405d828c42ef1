//===- Meters.cpp - Timers and thread meters, for C -----------------------===//

#include "Adapters/C/Convert.h"
#include "phasetime/Host/ThreadMeter.h"
#include "phasetime/Host/Threads.h"
#include "phasetime/Record/SingleTimer.h"

using namespace phasetime;
using namespace phasetime::detail::capi;

struct phasetime_timer : SingleTimer {
  using SingleTimer::SingleTimer;
};
struct phasetime_meter : ThreadMeter {};

template <typename T> static typename T::Interval interval(int WithOpen) {
  return WithOpen ? T::WithOpenInterval : T::WithoutOpenInterval;
}

phasetime_timer *phasetime_timer_create(const char *Title) {
  return orNull([&] { return new phasetime_timer(orEmpty(Title)); });
}

const char *phasetime_timer_title(const phasetime_timer *Timer) {
  return Timer ? Timer->title().c_str() : nullptr;
}

phasetime_status phasetime_timer_start(phasetime_timer *Timer) {
  if (!Timer)
    return PHASETIME_BAD_ARGUMENT;
  bool WasStopped = !Timer->isRunning();
  Timer->start();
  return inOrder(WasStopped);
}

phasetime_status phasetime_timer_stop(phasetime_timer *Timer) {
  if (!Timer)
    return PHASETIME_BAD_ARGUMENT;
  bool WasRunning = Timer->isRunning();
  Timer->stop();
  return inOrder(WasRunning);
}

phasetime_status phasetime_timer_read(const phasetime_timer *Timer,
                                      int WithOpen, uint64_t *Ticks,
                                      double *Seconds) {
  if (!Timer)
    return PHASETIME_BAD_ARGUMENT;
  if (Ticks)
    *Ticks = Timer->ticks(interval<SingleTimer>(WithOpen));
  if (Seconds)
    *Seconds = Timer->seconds(interval<SingleTimer>(WithOpen));
  return PHASETIME_OK;
}

phasetime_status phasetime_timer_reset(phasetime_timer *Timer) {
  if (!Timer)
    return PHASETIME_BAD_ARGUMENT;
  Timer->reset();
  return PHASETIME_OK;
}

void phasetime_timer_destroy(phasetime_timer *Timer) { delete Timer; }

uint64_t phasetime_thread_id(void) { return currentThreadId(); }

phasetime_status phasetime_thread_cpu(uint64_t Thread, uint64_t *TotalNs,
                                      uint64_t *UserNs, uint64_t *SystemNs) {
  std::optional<CpuTime> Time = threadCpuTime(Thread);
  if (!Time)
    return PHASETIME_UNAVAILABLE;
  give(TotalNs, Time->TotalNs);
  give(UserNs, Time->UserNs);
  give(SystemNs, Time->SystemNs);
  return PHASETIME_OK;
}

phasetime_meter *phasetime_meter_create(void) {
  return orNull([&] { return new phasetime_meter; });
}

phasetime_status phasetime_meter_start(phasetime_meter *Meter) {
  return Meter ? inOrder(Meter->start()) : PHASETIME_BAD_ARGUMENT;
}

phasetime_status phasetime_meter_stop(phasetime_meter *Meter) {
  return Meter ? inOrder(Meter->stop()) : PHASETIME_BAD_ARGUMENT;
}

static phasetime_status giveUsage(const ThreadMeter::Usage &Used,
                                  uint64_t *CpuNs, uint64_t *Cycles) {
  give(CpuNs, Used.CpuNs);
  give(Cycles, Used.Cycles);
  return PHASETIME_OK;
}

phasetime_status phasetime_meter_application(const phasetime_meter *Meter,
                                             int WithOpen, uint64_t *CpuNs,
                                             uint64_t *Cycles) {
  if (!Meter)
    return PHASETIME_BAD_ARGUMENT;
  return giveUsage(Meter->application(interval<ThreadMeter>(WithOpen)), CpuNs,
                   Cycles);
}

phasetime_status phasetime_meter_total(const phasetime_meter *Meter,
                                       int WithOpen, uint64_t *CpuNs,
                                       uint64_t *Cycles) {
  if (!Meter)
    return PHASETIME_BAD_ARGUMENT;
  return giveUsage(Meter->total(interval<ThreadMeter>(WithOpen)), CpuNs,
                   Cycles);
}

void phasetime_meter_destroy(phasetime_meter *Meter) { delete Meter; }
