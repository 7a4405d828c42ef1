//===- Work.cpp - Units, handoffs and fibers, for C -----------------------===//

#include "Adapters/C/Convert.h"
#include "phasetime/Record/Fiber.h"
#include "phasetime/Record/Handoff.h"
#include "phasetime/Record/Span.h"
#include "phasetime/Record/Unit.h"

#include <algorithm>

using namespace phasetime;
using namespace phasetime::capi;
using SteadyClock = std::chrono::steady_clock;

struct phasetime_unit : Unit {
  using Unit::Unit;

  /// A C scope has no room for the stopwatch that an untimed Scope keeps, so
  /// the unit notes when the first such scope began, and when it was finished.
  using Moment = std::atomic<SteadyClock::time_point>;
  static constexpr SteadyClock::time_point Never{};
  Moment FirstUntimed{Never}, Finished{Never};

  /// Sets \p When to now, and returns true, unless it is already set.
  static bool note(Moment &When) {
    SteadyClock::time_point Unset = Never;
    return When.compare_exchange_strong(Unset, SteadyClock::now());
  }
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

phasetime_status phasetime_unit_set_sizes(phasetime_unit *Unit, uint64_t Input,
                                          uint64_t Output) {
  if (!Unit)
    return PHASETIME_BAD_ARGUMENT;
  if (Unit->Finished.load() != phasetime_unit::Never)
    return PHASETIME_BAD_ORDER;
  if (Input != PHASETIME_ABSENT)
    Unit->setInputSize(Input);
  if (Output != PHASETIME_ABSENT)
    Unit->setOutputSize(Output);
  return PHASETIME_OK;
}

static_assert(PHASETIME_SUCCEEDED == int(Outcome::Succeeded) &&
              PHASETIME_FAILED == int(Outcome::Failed) &&
              PHASETIME_ABANDONED == int(Outcome::Abandoned));

phasetime_status phasetime_unit_finish(phasetime_unit *Unit, int Outcome) {
  if (!Unit || Outcome < PHASETIME_SUCCEEDED || Outcome > PHASETIME_ABANDONED)
    return PHASETIME_BAD_ARGUMENT;
  if (!phasetime_unit::note(Unit->Finished))
    return PHASETIME_BAD_ORDER;
  Unit->finish(phasetime::Outcome(Outcome));
  return PHASETIME_OK;
}

phasetime_status phasetime_unit_cost(const phasetime_unit *Unit, uint64_t *Ns) {
  if (!Unit)
    return PHASETIME_BAD_ARGUMENT;
  std::chrono::nanoseconds Cost = Unit->cost();
  SteadyClock::time_point From = Unit->FirstUntimed, To = Unit->Finished;
  if (To == phasetime_unit::Never)
    To = SteadyClock::now();
  if (From != phasetime_unit::Never)
    Cost = std::max<std::chrono::nanoseconds>(Cost, To - From);
  give(Ns, Cost.count());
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
  if (Unit && !isTimed(T))
    phasetime_unit::note(Unit->FirstUntimed);
  return wrapToken(T);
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
