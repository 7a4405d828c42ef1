//===- Work.cpp - Units, handoffs, spans and fibers, for C ----------------===//

#include "Adapters/C/Stopwatches.h"
#include "phasetime/Record/Fiber.h"
#include "phasetime/Record/Handoff.h"
#include "phasetime/Record/Span.h"
#include "phasetime/Record/Unit.h"

using namespace phasetime;
using namespace phasetime::detail::capi;

struct phasetime_unit : Unit {
  using Unit::Unit;
  std::atomic<bool> IsFinished{false};
};
struct phasetime_handoff : Handoff {};
struct phasetime_fiber : Fiber {};
struct phasetime_span : Span {
  using Span::Span;
};

phasetime_unit *phasetime_unit_create(const char *Name, const char *Kind) {
  if (!Name)
    return nullptr;
  return orNull([&] {
    return Kind ? new phasetime_unit(Name, Kind) : new phasetime_unit(Name);
  });
}

template <typename Fn>
static phasetime_status ifUnfinished(const phasetime_unit *Unit, Fn Change) {
  if (!Unit)
    return PHASETIME_BAD_ARGUMENT;
  if (Unit->IsFinished)
    return PHASETIME_BAD_ORDER;
  Change();
  return PHASETIME_OK;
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
  if (Unit->IsFinished.exchange(true))
    return PHASETIME_BAD_ORDER;
  Unit->finish(phasetime::Outcome(Outcome), orEmpty(Reason));
  return PHASETIME_OK;
}

phasetime_status phasetime_unit_cost(const phasetime_unit *Unit, uint64_t *Ns) {
  if (!Unit)
    return PHASETIME_BAD_ARGUMENT;
  give(Ns, Unit->cost().count());
  return PHASETIME_OK;
}

void phasetime_unit_destroy(phasetime_unit *Unit) { delete Unit; }

phasetime_handoff *phasetime_handoff_create(void) {
  return orNull([&] { return new phasetime_handoff{Handoff::capture()}; });
}

void phasetime_handoff_destroy(phasetime_handoff *Handoff) { delete Handoff; }

phasetime_scope phasetime_enter_for(const phasetime_phase *Phase,
                                    phasetime_unit *Unit,
                                    const phasetime_handoff *From) {
  if (!Phase)
    return 0;
  detail::Token T = detail::probesOn()
                        ? detail::enter(unwrap(Phase), From, Unit)
                        : detail::UntimedToken;
  return Unit && !isTimed(T) ? holdStopwatch(T, *Unit) : wrapToken(T);
}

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
