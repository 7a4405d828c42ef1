//===- Control.cpp - Reading and steering the recorder --------------------===//

#include "phasetime/Record/Control.h"
#include "Record/Attach.h"
#include "Record/Hooks.h"
#include "Record/Session/Session.h"

using namespace phasetime;
using namespace phasetime::detail;

/// Calls \p Action on the running session, if there is one.
template <typename Fn> static void withSession(Fn Action) {
  LibraryCall Call;
  if (std::shared_ptr<Session> Current = Session::running().Current)
    tryAllocating([&] { Action(*Current); });
}

bool phasetime::isRecording() { return probesOn(); }

Profile phasetime::snapshot() {
  Profile Result;
  withSession([&](Session &S) { Result = S.snapshot(); });
  return Result;
}

Figures phasetime::totals(const Phase &P) {
  Figures Result;
  withSession([&](Session &S) {
    const Names::Entry &Wanted = Names::entry(Names::idOf(P));
    Profile All = S.snapshot();
    if (const PhaseTotals *Found = All.find(Wanted.Name, Wanted.Group))
      Result = *Found;
    else
      Result = zeroFigures();
  });
  return Result;
}

void phasetime::resetRecording() {
  withSession([](Session &S) { S.reset(); });
}

void phasetime::suspendRecording() {
  withSession([](Session &S) { S.setSuspended(true); });
}

void phasetime::resumeRecording() {
  withSession([](Session &S) { S.setSuspended(false); });
}

void phasetime::setGroupEnabled(std::string_view Group, bool Enabled) {
  withSession([&](Session &S) { S.setGroupEnabled(Group, Enabled); });
}

bool detail::isGroupEnabled(std::string_view Group) noexcept {
  bool IsOn = false;
  withSession([&](Session &S) { IsOn = S.isGroupEnabled(Group); });
  return IsOn;
}

void detail::setSourceFile(std::string_view Path) noexcept {
  withSession([&](Session &S) {
    S.setSourceFile(Names::idOf(Names::intern(Path).Descriptor));
  });
}

void phasetime::setThreadName(std::string_view Name) {
  char *Kept = ThisThread.Name;
  Kept[Name.copy(Kept, limits::ThreadNameLength)] = 0;
  if (ThreadRecorder *R = ownRecorder())
    R->setName(Kept);
}

void phasetime::noteAllocation(size_t Bytes) noexcept {
  MemoryHook State = MemoryHookState.load(std::memory_order_relaxed);
  if (State == MemoryHook::Unwanted)
    return;
  if (State == MemoryHook::Unused)
    MemoryHookState.compare_exchange_strong(State, MemoryHook::Used);
  if (ThreadRecorder *R = existingRecorder())
    R->noteAllocation(Bytes);
}
