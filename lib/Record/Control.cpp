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
    const PhaseTotals *Found = All.find(Wanted.Name, Wanted.Group);
    Result = Found ? Figures(*Found) : zeroFigures();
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
  Name = firstBytes(Name, limits::ThreadNameLength);
  Kept[Name.copy(Kept, Name.size())] = 0;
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

/// Writes the path to the innermost scope, without its outer end if \p Room is
/// short. The path to a folded scope leads through the "(deeper)" leaf.
template <typename Fn>
static void writePath(const ThreadRecorder &R, size_t Room, Fn Write) {
  constexpr std::string_view Separator = " > ", Cut = "... > ";
  const Node *Path[64] = {&R.running()};
  auto NameOf = [](const Node *N) { return Names::entry(N->Name).Name; };
  size_t Length = 1, Bytes = NameOf(Path[0]).size();
  for (const Node *N = R.leaf() ? R.leaf() : Path[0]->Parent; N && N->Name;
       N = N->Parent) {
    Bytes += NameOf(N).size() + Separator.size();
    size_t Reserved = N->Parent->Name ? Cut.size() : 0;
    if (Length == std::size(Path) || Bytes + Reserved > Room) {
      Write(Cut);
      break;
    }
    Path[Length++] = N;
  }
  while (Length--) {
    Write(NameOf(Path[Length]));
    Write(Length ? Separator : "");
  }
}

size_t phasetime::describeOpenScopes(char *Buffer, size_t Size) noexcept {
  if (!Buffer || !Size)
    return 0;
  size_t Length = 0;
  auto Write = [&](std::string_view Text) {
    // A name must not break the line or steer a terminal.
    for (Text = firstBytes(Text, Size - 1 - Length); !Text.empty();) {
      std::string_view Before = Text;
      if (isUnsafe(takeCharacter(Text)))
        Buffer[Length++] = '?';
      else
        Length += Before.copy(Buffer + Length, Before.size() - Text.size());
    }
  };
  const ThreadRecorder *R = probesOn() ? ownRecorder() : nullptr;
  bool InScope = R && R->running().Name;
  if (const UnitState *Unit = R ? R->Unit.get() : nullptr) {
    Write("while compiling ");
    Write(firstBytes(Unit->name(), Size / 2));
    Write(InScope ? ", " : "");
  }
  if (InScope) {
    Write("in ");
    writePath(*R, Size - 1 - Length, Write);
  }
  Buffer[Length] = 0;
  return Length;
}
