//===- Span.cpp - An activation that any thread may end -------------------===//
//
// A span is a thread in all but name: it has a recorder with one open scope.
//
//===----------------------------------------------------------------------===//

#include "phasetime/Record/Span.h"
#include "Record/Session.h"
#include "Record/ThreadRecorder.h"
#include "Record/ThreadSlot.h"

using namespace phasetime;
using namespace phasetime::detail;

Span::Span(const Phase &P, Unit *For) {
  LibraryCall Call;
  if (ThreadRecorder *Caller = Call.recorder()) {
    Session &Current = Caller->session();
    if (!tryAllocating([&] {
          Handoff Here = Caller->capture();
          Recorder = &Current.addRecorder("(spans)", std::nullopt);
          Recorder->setGroupFilter(Caller->groupFilter());
          Recorder->enter(Names::idOf(P), &Here, UnitState::of(For));
        }))
      Current.countLostScope();
  }
  if (!Recorder && For)
    Stopwatch = startStopwatch(*For);
}

Span::Span(Span &&Other) noexcept
    : Recorder(std::exchange(Other.Recorder, nullptr)),
      Stopwatch(std::exchange(Other.Stopwatch, nullptr)) {}

Span &Span::operator=(Span &&Other) noexcept {
  Span Old(std::move(Other));
  std::swap(Recorder, Old.Recorder);
  std::swap(Stopwatch, Old.Stopwatch);
  return *this;
}

void Span::end() {
  if (Stopwatch)
    stopStopwatch(std::exchange(Stopwatch, nullptr));
  ThreadRecorder *R = std::exchange(Recorder, nullptr);
  if (!R || R->session().isInherited())
    return;
  LibraryCall Call;
  R->leave(R->mark());
  Session::retire(*R);
}
