//===- Handles.cpp - The objects that C makes and destroys ----------------===//

#include "Adapters/C/Convert.h"
#include "Record/Hooks.h"
#include "Record/Units/UnitState.h"
#include "phasetime/Host/ThreadMeter.h"
#include "phasetime/Host/Threads.h"
#include "phasetime/Record/Fiber.h"
#include "phasetime/Record/SingleTimer.h"
#include "phasetime/Record/Span.h"
#include "phasetime/Record/Subject.h"

using namespace phasetime;
using namespace phasetime::detail::capi;

namespace phasetime::detail::capi {
struct NamedValue {
  const Phase &Label;
  std::string Description;
};
} // namespace phasetime::detail::capi

struct phasetime_counter : NamedValue {};
struct phasetime_gauge : NamedValue {};
struct phasetime_fiber : Fiber {};
struct phasetime_span : Span {
  using Span::Span;
};
struct phasetime_timer : SingleTimer {
  using SingleTimer::SingleTimer;
};
struct phasetime_meter : ThreadMeter {};

phasetime_unit *phasetime_unit_create(const char *Name, const char *Kind) {
  if (!Name)
    return nullptr;
  return orNull([&] {
    return Kind ? new phasetime_unit(Name, Kind) : new phasetime_unit(Name);
  });
}

template <typename Fn>
static phasetime_status ifUnfinished(const phasetime_unit *Unit, Fn Change) {
  return Unit && detail::isFinished(*Unit) ? PHASETIME_BAD_ORDER
                                           : ifGiven(Unit, Change);
}

phasetime_status phasetime_unit_set_sizes(phasetime_unit *Unit, uint64_t Input,
                                          uint64_t Output) {
  return ifUnfinished(Unit, [&] {
    if (Input != PHASETIME_ABSENT)
      Unit->setInputSize(Input);
    if (Output != PHASETIME_ABSENT)
      Unit->setOutputSize(Output);
  });
}

phasetime_status phasetime_unit_set_queue_wait(phasetime_unit *Unit,
                                               uint64_t Ns) {
  if (Ns > uint64_t(std::chrono::nanoseconds::max().count()))
    return PHASETIME_BAD_ARGUMENT;
  return ifUnfinished(
      Unit, [&] { Unit->setQueueWait(std::chrono::nanoseconds(Ns)); });
}

phasetime_status phasetime_unit_set_file(phasetime_unit *Unit,
                                         const char *Path) {
  if (!Path)
    return PHASETIME_BAD_ARGUMENT;
  return ifUnfinished(Unit, [&] { Unit->setFile(Path); });
}

static_assert(PHASETIME_SUCCEEDED == int(Outcome::Succeeded) &&
              PHASETIME_FAILED == int(Outcome::Failed) &&
              PHASETIME_ABANDONED == int(Outcome::Abandoned));

phasetime_status phasetime_unit_finish(phasetime_unit *Unit, int Outcome) {
  return phasetime_unit_finish_with_reason(Unit, Outcome, nullptr);
}

phasetime_status phasetime_unit_finish_with_reason(phasetime_unit *Unit,
                                                   int Outcome,
                                                   const char *Reason) {
  if (!Unit || Outcome < PHASETIME_SUCCEEDED || Outcome > PHASETIME_ABANDONED)
    return PHASETIME_BAD_ARGUMENT;
  return inOrder(
      detail::finishUnit(*Unit, phasetime::Outcome(Outcome), orEmpty(Reason)));
}

phasetime_status phasetime_unit_cost(const phasetime_unit *Unit, uint64_t *Ns) {
  return ifGiven(Unit, [&] { give(Ns, Unit->cost().count()); });
}

void phasetime_unit_destroy(phasetime_unit *Unit) { delete Unit; }

phasetime_handoff *phasetime_handoff_create(void) {
  return orNull([&] { return new phasetime_handoff{Handoff::capture()}; });
}

void phasetime_handoff_destroy(phasetime_handoff *Handoff) { delete Handoff; }

phasetime_span *phasetime_span_begin(const phasetime_phase *Phase,
                                     phasetime_unit *Unit) {
  if (!Phase || (!Unit && !detail::probesOn()))
    return nullptr;
  return orNull([&] {
    return Unit ? new phasetime_span(unwrap(Phase), *Unit)
                : new phasetime_span(unwrap(Phase));
  });
}

void phasetime_span_end(phasetime_span *Span) { delete Span; }

phasetime_fiber *phasetime_fiber_create(void) {
  return orNull([&] { return new phasetime_fiber; });
}

phasetime_status phasetime_fiber_resume(phasetime_fiber *Fiber) {
  return Fiber ? inOrder(Fiber->resume()) : PHASETIME_BAD_ARGUMENT;
}

phasetime_status phasetime_fiber_park(phasetime_fiber *Fiber) {
  return Fiber ? inOrder(Fiber->park()) : PHASETIME_BAD_ARGUMENT;
}

void phasetime_fiber_destroy(phasetime_fiber *Fiber) { delete Fiber; }

template <typename T>
static T *createValue(const char *Name, const char *Group,
                      const char *Description) {
  if (!Name)
    return nullptr;
  return orNull([&] {
    return new T{{Phase::get(Name, orEmpty(Group)), orEmpty(Description)}};
  });
}

phasetime_counter *phasetime_counter_create(const char *Name, const char *Group,
                                            const char *Description) {
  return createValue<phasetime_counter>(Name, Group, Description);
}

phasetime_status phasetime_counter_add(const phasetime_counter *Counter,
                                       uint64_t Amount) {
  return ifGiven(Counter, [&] {
    if (detail::probesOn())
      detail::addToCounter(Counter->Label, Counter->Description.c_str(),
                           Amount);
  });
}

void phasetime_counter_destroy(phasetime_counter *Counter) { delete Counter; }

phasetime_gauge *phasetime_gauge_create(const char *Name, const char *Group,
                                        const char *Description) {
  return createValue<phasetime_gauge>(Name, Group, Description);
}

phasetime_status phasetime_gauge_set(const phasetime_gauge *Gauge,
                                     uint64_t Value) {
  return ifGiven(Gauge, [&] {
    if (detail::probesOn())
      detail::setGauge(Gauge->Label, Gauge->Description.c_str(), Value);
  });
}

void phasetime_gauge_destroy(phasetime_gauge *Gauge) { delete Gauge; }

phasetime_subject phasetime_subject_begin(const char *Kind, const char *Name) {
  return Kind && Name && detail::probesOn() ? detail::enterSubject(Kind, Name)
                                            : 0;
}

void phasetime_subject_end(phasetime_subject Subject) {
  if (Subject)
    detail::leaveSubject(Subject);
}

phasetime_status phasetime_subject_add(const char *Kind, const char *Name,
                                       uint64_t Count, uint64_t SelfNs,
                                       uint64_t InclusiveNs) {
  return ifGiven(Kind, [&] {
    addSubject(Kind, orEmpty(Name), Count, SelfNs, InclusiveNs);
  });
}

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
  return ifGiven(Timer, [&] {
    if (Ticks)
      *Ticks = Timer->ticks(interval<SingleTimer>(WithOpen));
    if (Seconds)
      *Seconds = Timer->seconds(interval<SingleTimer>(WithOpen));
  });
}

phasetime_status phasetime_timer_reset(phasetime_timer *Timer) {
  return ifGiven(Timer, [&] { Timer->reset(); });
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

static phasetime_status giveUsage(const phasetime_meter *Meter,
                                  decltype(&ThreadMeter::total) Read,
                                  int WithOpen, uint64_t *CpuNs,
                                  uint64_t *Cycles) {
  return ifGiven(Meter, [&] {
    ThreadMeter::Usage Used = (Meter->*Read)(interval<ThreadMeter>(WithOpen));
    give(CpuNs, Used.CpuNs);
    give(Cycles, Used.Cycles);
  });
}

phasetime_status phasetime_meter_application(const phasetime_meter *Meter,
                                             int WithOpen, uint64_t *CpuNs,
                                             uint64_t *Cycles) {
  return giveUsage(Meter, &ThreadMeter::application, WithOpen, CpuNs, Cycles);
}

phasetime_status phasetime_meter_total(const phasetime_meter *Meter,
                                       int WithOpen, uint64_t *CpuNs,
                                       uint64_t *Cycles) {
  return giveUsage(Meter, &ThreadMeter::total, WithOpen, CpuNs, Cycles);
}

void phasetime_meter_destroy(phasetime_meter *Meter) { delete Meter; }
