//===- Control.cpp - Reading and steering the recorder --------------------===//

#include "phasetime/Record/Control.h"
#include "Record/Hooks.h"
#include "Record/Session/Session.h"
#include "phasetime/Record/Subject.h"

using namespace phasetime;
using namespace phasetime::detail;

/// Calls \p Action on the running session, if there is one.
template <typename Fn> static void withSession(Fn Action) {
  LibraryCall Call;
  if (std::shared_ptr<Session> Current = Session::running())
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
  withSession([](Session &S) { S.countSuspension(1); });
}

void phasetime::resumeRecording() {
  withSession([](Session &S) { S.countSuspension(-1); });
}

void phasetime::setGroupEnabled(std::string_view Group, bool Enabled) {
  withSession([&](Session &S) { S.setGroupEnabled(Group, Enabled); });
}

bool detail::isGroupEnabled(std::string_view Group) noexcept {
  bool IsOn = false;
  withSession([&](Session &S) { IsOn = S.config().Groups.isOn(Group); });
  return IsOn;
}

void detail::setSourceFile(std::string_view Path) noexcept {
  withSession([&](Session &S) { S.setSourceFile(Path); });
}

void detail::addNote(std::string_view Label, std::string_view Text) noexcept {
  withSession([&](Session &S) { S.addNote(Label, Text); });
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
    for (Node *N : {&R->running().activation(), R->leaf()})
      if (N && N->Extras)
        N->Extras->Used[AllocatedBytes].add(Bytes);
}

void phasetime::addSubject(std::string_view Kind, std::string_view Name,
                           uint64_t Count, uint64_t SelfNs,
                           uint64_t InclusiveNs) noexcept {
  addSubject(Kind, Name, /*File=*/{}, Count, SelfNs, InclusiveNs);
}

void phasetime::addSubject(std::string_view Kind, std::string_view Name,
                           std::string_view File, uint64_t Count,
                           uint64_t SelfNs, uint64_t InclusiveNs) noexcept {
  if (probesOn() && !isInLibraryCall())
    withSession([&](Session &S) {
      S.config().addSubject(Kind, Name, File, {Count, SelfNs, InclusiveNs});
    });
}
