//===- Scopes.cpp - Phases and scopes, for C ------------------------------===//

#include "Adapters/C/Stopwatches.h"
#include "Record/Hooks.h"
#include "phasetime/Record/Control.h"

using namespace phasetime;
using namespace phasetime::detail::capi;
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

uint64_t phasetime_detail_open(const phasetime_phase *Phase) {
  return detail::enter(unwrap(Phase));
}

phasetime_scope(phasetime_enter)(const phasetime_phase *Phase) {
  return phasetime_detail_enter(Phase);
}

static Token tokenOf(phasetime_scope Scope) {
  std::atomic<Token> *Held = findHeldToken(Scope);
  return Held ? Held->load() : unwrapToken(Scope);
}

/// Ends a scope that is not simply a token of the recorder's.
PHASETIME_NOINLINE static bool closeSlowly(phasetime_scope Scope) {
  if (!Scope)
    return false;
  Token T = tokenOf(Scope);
  bool IsInOrder = T == detail::InactiveToken || detail::leave(T);
  releaseStopwatch(Scope);
  return IsInOrder;
}

bool phasetime_detail_close(phasetime_scope Scope) {
  if (PHASETIME_LIKELY(Scope % 2))
    return detail::leave(unwrapToken(Scope));
  return Scope == wrapToken(detail::InactiveToken) || closeSlowly(Scope);
}

phasetime_status(phasetime_leave)(phasetime_scope Scope) {
  return phasetime_detail_leave(Scope);
}

phasetime_scope phasetime_switch(phasetime_scope Scope,
                                 const phasetime_phase *Next) {
  if (!Scope || !Next)
    return 0;
  if (std::atomic<Token> *Held =
          mayHoldStopwatch(Scope) ? findHeldToken(Scope) : nullptr) {
    *Held = detail::switchTo(*Held, unwrap(Next));
    return Scope;
  }
  return wrapToken(detail::switchTo(unwrapToken(Scope), unwrap(Next)));
}

static phasetime_status suspendFromC(phasetime_scope Scope, bool Suspended) {
  if (!Scope)
    return PHASETIME_BAD_ARGUMENT;
  Token T = tokenOf(Scope);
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
  if (Token T = tokenOf(Scope); isTimed(T) && detail::wantsDetail())
    detail::setDetail(T, Text);
  return PHASETIME_OK;
}

int phasetime_wants_detail(void) { return detail::wantsDetail(); }

phasetime_mark phasetime_set_mark(void) { return wrapToken(detail::mark()); }

phasetime_status phasetime_unwind(phasetime_mark Mark) {
  if (!Mark)
    return PHASETIME_BAD_ARGUMENT;
  return inOrder(detail::unwind(unwrapToken(Mark)));
}
