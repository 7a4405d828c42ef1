//===- Spans.cpp - Activations that any thread may end --------------------===//
//
// A span is a SpanSlot at the node where a scope would have gone. A folded span
// is several: one at its spare node, one at the "(deeper)" leaf, and one for
// each folded phase around it.
//
//===----------------------------------------------------------------------===//

#include "Record/Thread/ThreadRecorder.h"
#include "Record/Timeline/EventStore.h"
#include "phasetime/Record/Span.h"

using namespace phasetime;
using namespace phasetime::detail;

static std::atomic<SpanSlot *> &freeSlotsOf(Node &Target, bool IsLender) {
  return IsLender ? Target.Row->FreeSpans : Target.FreeSpans;
}

/// Returns a running slot that links to \p Next, or null if memory ran out.
PHASETIME_ALWAYS_INLINE static SpanSlot *startSpanSlot(ThreadRecorder &R,
                                                       Node &Target,
                                                       bool IsLender, Ticks Now,
                                                       SpanSlot *Next) {
  // Only this thread takes from the list, so its head cannot go and come back.
  std::atomic<SpanSlot *> &Free = freeSlotsOf(Target, IsLender);
  SpanSlot *Slot = Free;
  while (Slot && !Free.compare_exchange_weak(Slot, Slot->Next))
    continue;
  if (!Slot && !allocating([&] {
        uint32_t Track = EventStore::SpanTrack | ++R.Config.NumTracks;
        Slot = new SpanSlot{&R, &Target, IsLender, Track, R.NewestSpan.get()};
        R.NewestSpan.publish(Slot);
      }))
    return nullptr;
  Slot->Next = Next;
  Slot->Start.set(Now);
  Slot->Skew.set(R.Skew.own());
  Slot->Count.add(!IsLender);
  Slot->Time.setRunning(true, Now);
  return Slot;
}

PHASETIME_ALWAYS_INLINE static void stopSpanSlots(SpanSlot *Slot, Ticks Now) {
  while (Slot) {
    SpanSlot *Next = Slot->Next;
    Slot->Time.setRunning(false, Now);
    pushFront(freeSlotsOf(*Slot->Target, Slot->IsLender), Slot, Slot->Next);
    Slot = Next;
  }
}

/// Returns null if the span is not recorded.
static SpanSlot *beginSpan(ThreadRecorder &R, const Phase &P, UnitState *For) {
  NameId Id = Names::idOf(P);
  if (!R.isOn(P)) {
    if (For)
      For->hide();
    return nullptr;
  }
  // Outside RecordOptions::Root it still charges its unit, as a scope does.
  Node &Target =
      R.isUnderRoot(R.running(), Id) ? R.place(R.running(), Id) : R.Tree.root();
  Ticks Now = R.Config.Time.read();
  SpanSlot *Others = nullptr;
  if (PHASETIME_UNLIKELY(Target.IsSpare)) {
    auto Add = [&](Node &At, bool IsLender) {
      if (SpanSlot *Slot = startSpanSlot(R, At, IsLender, Now, Others))
        Others = Slot;
    };
    Add(*R.Leaf.get(), /*IsLender=*/false);
    R.forEachOpenSpare([&](Node &Spare) { Add(Spare, /*IsLender=*/true); });
  }
  SpanSlot *Span = startSpanSlot(R, Target, /*IsLender=*/false, Now, Others);
  if (!Span) {
    stopSpanSlots(Others, Now);
    R.countOverflow();
    return nullptr;
  }

  ++R.NumUsers;
  Span->Unit = For;
  if (For) {
    For->retain();
    Span->PreciseStart = R.SampledTime ? R.Config.Time.readPrecise() : Now;
  }
  return Span;
}

/// Any thread may call this.
static void endSpan(SpanSlot &Span) {
  ThreadRecorder &Owner = *Span.Owner;
  // Only then does this thread need a recorder, and a place in the report.
  ThreadRecorder *Caller =
      Owner.Events || Owner.WantsLatency || Owner.WantsSeries
          ? currentRecorder()
          : nullptr;
  const TimeSource &Time = Owner.Config.Time;
  NameId Phase = Span.Target->Name;
  Ticks Start = Span.Start.get();
  Ticks End = Time.Precise ? std::max(Time.read(), Start) : TimeSource::Step;

  if (Caller && &Caller->Config == &Owner.Config && Phase) {
    const Ticks Skew = Span.Skew.get();
    Caller->addEvent(
        {Start + Skew, End + Skew, Phase, Span.Track, Event::Activation},
        Span.Unit);
    if (Caller->WantsLatency)
      Caller->addLatency(Phase, Time.toNs(End - Start));
    if (Caller->WantsSeries)
      if (Series *Self = Caller->SelfSeries.findOrAdd(Phase))
        Self->cover(Series::Add, Time.sinceOriginNs(Start + Skew),
                    Time.sinceOriginNs(End + Skew));
  }
  if (UnitState *For = Span.Unit; For && !For->isFinished()) {
    Ticks PreciseEnd = Time.Sampled ? Time.readPrecise() : End;
    For->addTime(Time.sinceOriginNs(Span.PreciseStart + Span.Skew.get()),
                 Time.toNs(saturatingSub(PreciseEnd, Span.PreciseStart)));
    if (Phase && End != Start)
      For->addPhase(Phase, Time.toNs(End - Start));
  }
  if (Span.Unit)
    Span.Unit->release();
  stopSpanSlots(&Span, End);
  if (--Owner.NumUsers == 0)
    depart(Owner);
}

Span::Span(const Phase &P, Unit *For) {
  if (ThreadRecorder *R = currentRecorder())
    Slot = beginSpan(*R, P, UnitState::of(For));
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
  if (Slot)
    endSpan(*std::exchange(Slot, nullptr));
}
