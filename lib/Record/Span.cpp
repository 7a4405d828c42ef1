//===- Span.cpp - An activation that any thread may end -------------------===//

#include "phasetime/Record/Span.h"
#include "Record/Attach.h"
#include "Record/Session/Session.h"

using namespace phasetime;
using namespace phasetime::detail;

Span::Span(const Phase &P, Unit *For) {
  if (ThreadRecorder *R = currentRecorder())
    Slot = R->beginSpan(P, UnitState::of(For));
  if (!Slot && For)
    Stopwatch = startStopwatch(*For);
}

Span::Span(Span &&Other) noexcept
    : Slot(std::exchange(Other.Slot, nullptr)),
      Stopwatch(std::exchange(Other.Stopwatch, nullptr)) {}

Span &Span::operator=(Span &&Other) noexcept {
  Span Old(std::move(Other));
  std::swap(Slot, Old.Slot);
  std::swap(Stopwatch, Old.Stopwatch);
  return *this;
}

void Span::end() {
  if (Stopwatch)
    stopStopwatch(std::exchange(Stopwatch, nullptr));
  SpanSlot *Ending = std::exchange(Slot, nullptr);
  if (!Ending)
    return;
  ThreadRecorder &Owner = *Ending->Owner;
  // Only then does this thread need a recorder, and a place in the report.
  ThreadRecorder::endSpan(*Ending,
                          Owner.observesSpans() ? currentRecorder() : nullptr);
  Session::release(Owner);
}
