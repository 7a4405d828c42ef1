//===- Scopes.cpp - Phases, scopes and counters, for C --------------------===//

#include "Adapters/C/Convert.h"
#include "Record/Hooks.h"
#include "phasetime/Record/Control.h"

using namespace phasetime;
using namespace phasetime::capi;
using detail::Token;

static_assert(sizeof(detail::Epoch) == sizeof(uint32_t) &&
              wrapToken(detail::UntimedToken) == PHASETIME_DETAIL_UNTIMED);
const void *const phasetime_detail_epoch = &detail::Epoch;

const phasetime_phase *phasetime_get_phase(const char *Name,
                                           const char *Group) {
  if (!Name)
    return nullptr;
  return reinterpret_cast<const phasetime_phase *>(
      &Phase::get(Name, orEmpty(Group)));
}

phasetime_status phasetime_phase_depth(const phasetime_phase *Phase,
                                       uint64_t *Depth) {
  if (!Phase)
    return PHASETIME_BAD_ARGUMENT;
  give(Depth, unwrap(Phase).depth());
  return PHASETIME_OK;
}

phasetime_status phasetime_phase_totals(const phasetime_phase *Phase,
                                        uint64_t *Count, uint64_t *SelfNs,
                                        uint64_t *InclusiveNs,
                                        uint64_t *SuspendedNs) {
  if (!Phase)
    return PHASETIME_BAD_ARGUMENT;
  Figures Totals = totals(unwrap(Phase));
  give(Count, Totals.Count);
  give(SelfNs, Totals.SelfNs);
  give(InclusiveNs, Totals.InclusiveNs);
  give(SuspendedNs, Totals.SuspendedNs);
  return PHASETIME_OK;
}

phasetime_scope(phasetime_enter)(const phasetime_phase *Phase) {
  if (!Phase)
    return 0;
  return wrapToken(detail::probesOn() ? detail::enter(unwrap(Phase))
                                      : detail::UntimedToken);
}

phasetime_status(phasetime_leave)(phasetime_scope Scope) {
  if (!Scope)
    return PHASETIME_BAD_ARGUMENT;
  Token T = unwrapToken(Scope);
  if (isTimed(T) || (T == detail::UntimedToken && detail::probesOn()))
    return inOrder(detail::leave(T));
  return PHASETIME_OK;
}

phasetime_scope phasetime_switch(phasetime_scope Scope,
                                 const phasetime_phase *Next) {
  if (!Scope || !Next)
    return 0;
  return wrapToken(detail::switchTo(unwrapToken(Scope), unwrap(Next)));
}

static phasetime_status suspendFromC(phasetime_scope Scope, bool Suspended) {
  if (!Scope)
    return PHASETIME_BAD_ARGUMENT;
  Token T = unwrapToken(Scope);
  return inOrder(!isTimed(T) || detail::setSuspended(T, Suspended));
}

phasetime_status phasetime_suspend(phasetime_scope Scope) {
  return suspendFromC(Scope, true);
}

phasetime_status phasetime_resume(phasetime_scope Scope) {
  return suspendFromC(Scope, false);
}

phasetime_status phasetime_set_detail(phasetime_scope Scope, const char *Text) {
  if (!Scope || !Text)
    return PHASETIME_BAD_ARGUMENT;
  if (isTimed(unwrapToken(Scope)) && detail::wantsDetail())
    detail::setDetail(unwrapToken(Scope), Text);
  return PHASETIME_OK;
}

int phasetime_wants_detail(void) { return detail::wantsDetail(); }

phasetime_mark phasetime_set_mark(void) { return wrapToken(detail::mark()); }

phasetime_status phasetime_unwind(phasetime_mark Mark) {
  if (!Mark)
    return PHASETIME_BAD_ARGUMENT;
  return inOrder(detail::unwind(unwrapToken(Mark)));
}

struct phasetime_counter {
  const Phase &Label;
  std::string Description;
};

phasetime_counter *phasetime_counter_create(const char *Name, const char *Group,
                                            const char *Description) {
  if (!Name)
    return nullptr;
  return orNull([&] {
    return new phasetime_counter{Phase::get(Name, orEmpty(Group)),
                                 orEmpty(Description)};
  });
}

phasetime_status phasetime_counter_add(const phasetime_counter *Counter,
                                       uint64_t Amount) {
  if (!Counter)
    return PHASETIME_BAD_ARGUMENT;
  if (detail::probesOn())
    detail::addToCounter(Counter->Label, Counter->Description.c_str(), Amount);
  return PHASETIME_OK;
}

void phasetime_counter_destroy(phasetime_counter *Counter) { delete Counter; }
