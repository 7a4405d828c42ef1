//===- Stopwatches.cpp - C scopes that time a unit by themselves ----------===//

#include "Adapters/C/Stopwatches.h"
#include "Record/Thread/Frame.h"
#include "Record/Units/UnitState.h"

using namespace phasetime;
using namespace phasetime::detail::capi;

static_assert(detail::Frame::TokenStep % 2 == 0);

namespace {

struct HeldStopwatch {
  static constexpr phasetime_scope Free = 0, InUse = 1;

  /// Gives the caller sole use of the entry, if its holder is \p Expected.
  bool claim(phasetime_scope Expected) {
    return Holder.compare_exchange_strong(Expected, InUse);
  }

  /// The scope, or one of the two constants.
  std::atomic<phasetime_scope> Holder{Free};
  std::atomic<detail::Token> Id{0};
  std::atomic<detail::UnitState *> State{nullptr};
};

} // namespace

static constexpr size_t NumStopwatches = 1024;
static HeldStopwatch Stopwatches[NumStopwatches];
static std::atomic<uint64_t> NumStopwatchScopes;

static HeldStopwatch &stopwatchOf(phasetime_scope Scope) {
  return Stopwatches[Scope / 2 % NumStopwatches];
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

phasetime_scope detail::capi::holdStopwatch(detail::Token T, Unit &For) {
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

std::atomic<detail::Token> *detail::capi::findHeldToken(phasetime_scope Scope) {
  HeldStopwatch &Entry = stopwatchOf(Scope);
  return mayHoldStopwatch(Scope) && Entry.Holder == Scope ? &Entry.Id : nullptr;
}

void detail::capi::releaseStopwatch(phasetime_scope Scope) {
  HeldStopwatch &Entry = stopwatchOf(Scope);
  if (!mayHoldStopwatch(Scope) || !Entry.claim(Scope))
    return;
  if (detail::UnitState *State = Entry.State.exchange(nullptr))
    detail::stopStopwatch(State);
  Entry.Holder = HeldStopwatch::Free;
}
