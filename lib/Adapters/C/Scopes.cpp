//===- Scopes.cpp - Phases and scopes, for C ------------------------------===//

#include "Adapters/C/Convert.h"
#include "Record/Hooks.h"
#include "Record/Thread/Frame.h"
#include "Record/Units/UnitState.h"
#include "phasetime/Record/Control.h"

using namespace phasetime;
using namespace phasetime::detail::capi;
using detail::Token;

/// C's scopes and marks are tokens plus one, so that zero can be null.
static constexpr uint64_t wrapToken(Token T) { return T + 1; }
static Token unwrapToken(uint64_t Handle) { return Handle - 1; }

static_assert(sizeof(detail::Epoch) == sizeof(uint32_t) &&
              wrapToken(detail::UntimedToken) == PHASETIME_DETAIL_UNTIMED);
const void *const phasetime_detail_epoch = &detail::Epoch;

namespace {

/// A unit has a cost even when its scopes are not recorded. A C++ Scope then
/// holds the unit's stopwatch. A C scope is only a number, so it names one of
/// these, which holds the stopwatch for it. Any thread may use them.
struct HeldStopwatch {
  static constexpr phasetime_scope Free = 0, InUse = 1;

  /// Gives the caller sole use of the entry, if its holder is \p Expected.
  bool claim(phasetime_scope Expected) {
    return Holder.compare_exchange_strong(Expected, InUse);
  }

  /// The scope, or one of the two constants.
  std::atomic<phasetime_scope> Holder{Free};
  std::atomic<Token> Id{0};
  std::atomic<detail::UnitState *> State{nullptr};
};

} // namespace

static constexpr size_t NumStopwatches = 1024;
static HeldStopwatch Stopwatches[NumStopwatches];
static std::atomic<uint64_t> NumStopwatchScopes;

static HeldStopwatch &stopwatchOf(phasetime_scope Scope) {
  return Stopwatches[Scope / 2 % NumStopwatches];
}

/// Such scopes are even, and the recorder's tokens wrap to odd numbers.
static bool mayHoldStopwatch(phasetime_scope Scope) {
  static_assert(detail::Frame::TokenStep % 2 == 0);
  return Scope % 2 == 0 && Scope > wrapToken(detail::InactiveToken);
}

/// Returns where the token of \p Scope is kept, or null if the scope holds no
/// stopwatch.
static std::atomic<Token> *findHeldToken(phasetime_scope Scope) {
  HeldStopwatch &Entry = stopwatchOf(Scope);
  return mayHoldStopwatch(Scope) && Entry.Holder == Scope ? &Entry.Id : nullptr;
}

/// Stops the stopwatch that \p Scope holds, if it holds one.
static void releaseStopwatch(phasetime_scope Scope) {
  HeldStopwatch &Entry = stopwatchOf(Scope);
  if (!mayHoldStopwatch(Scope) || !Entry.claim(Scope))
    return;
  if (detail::UnitState *State = Entry.State.exchange(nullptr))
    detail::stopStopwatch(State);
  Entry.Holder = HeldStopwatch::Free;
}

static bool hasOutlivedItsUnit(const HeldStopwatch &Entry) {
  detail::ReadGuard KeepsState;
  detail::UnitState *State = Entry.State;
  return State && State->isFinished();
}

/// Frees the entries of scopes that outlived their units, as after a longjmp.
static void releaseForgottenStopwatches() {
  for (HeldStopwatch &Entry : Stopwatches)
    if (phasetime_scope Scope = Entry.Holder; hasOutlivedItsUnit(Entry))
      releaseStopwatch(Scope);
}

/// Returns a scope that stands for \p T, and times \p For until it is released.
/// If the table is full, the scope only stands for \p T.
static phasetime_scope holdStopwatch(Token T, Unit &For) {
  for (size_t Tries = 0; Tries != 2 * NumStopwatches; ++Tries) {
    if (Tries == NumStopwatches)
      releaseForgottenStopwatches();
    phasetime_scope Scope =
        wrapToken(detail::InactiveToken) + 2 * ++NumStopwatchScopes;
    HeldStopwatch &Entry = stopwatchOf(Scope);
    if (!Entry.claim(HeldStopwatch::Free))
      continue;
    Entry.Id = T;
    Entry.State = detail::startStopwatch(For);
    return Entry.Holder = Scope;
  }
  return wrapToken(T);
}

const phasetime_phase *phasetime_get_phase(const char *Name,
                                           const char *Group) {
  if (!Name)
    return nullptr;
  return reinterpret_cast<const phasetime_phase *>(
      &Phase::get(Name, orEmpty(Group)));
}

phasetime_status phasetime_phase_depth(const phasetime_phase *Phase,
                                       uint64_t *Depth) {
  return ifGiven(Phase, [&] { give(Depth, unwrap(Phase).depth()); });
}

phasetime_status phasetime_phase_totals(const phasetime_phase *Phase,
                                        uint64_t *Count, uint64_t *SelfNs,
                                        uint64_t *InclusiveNs,
                                        uint64_t *SuspendedNs) {
  return ifGiven(Phase, [&] {
    Figures Totals = totals(unwrap(Phase));
    give(Count, Totals.Count);
    give(SelfNs, Totals.SelfNs);
    give(InclusiveNs, Totals.InclusiveNs);
    give(SuspendedNs, Totals.SuspendedNs);
  });
}

uint64_t phasetime_detail_open(const phasetime_phase *Phase) {
  return detail::enter(unwrap(Phase));
}

phasetime_scope(phasetime_enter)(const phasetime_phase *Phase) {
  return phasetime_detail_enter(Phase);
}

phasetime_scope phasetime_enter_for(const phasetime_phase *Phase,
                                    phasetime_unit *Unit,
                                    const phasetime_handoff *From) {
  if (!Phase)
    return 0;
  Token T = detail::probesOn() ? detail::enter(unwrap(Phase), From, Unit)
                               : detail::UntimedToken;
  return Unit && !detail::namesScope(T) ? holdStopwatch(T, *Unit)
                                        : wrapToken(T);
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
  if (std::atomic<Token> *Held = findHeldToken(Scope)) {
    *Held = detail::switchTo(*Held, unwrap(Next));
    return Scope;
  }
  return wrapToken(detail::switchTo(unwrapToken(Scope), unwrap(Next)));
}

static phasetime_status suspendFromC(phasetime_scope Scope, bool Suspended) {
  if (!Scope)
    return PHASETIME_BAD_ARGUMENT;
  Token T = tokenOf(Scope);
  return inOrder(!detail::namesScope(T) || detail::setSuspended(T, Suspended));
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
  if (Token T = tokenOf(Scope); detail::namesScope(T) && detail::wantsDetail())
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
