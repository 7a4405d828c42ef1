//===- Charging.cpp - Charging time, with any clock and metric ------------===//
//
// A lane gives a short interval to the running node, and that is all. This is
// what every other interval takes: the clock may have stepped back, the thread
// may have been off the CPU, and there may be more to charge than the node.
//
//===----------------------------------------------------------------------===//

#include "Record/Hooks.h"
#include "Record/Thread/ThreadRecorder.h"

using namespace phasetime;
using namespace phasetime::detail;

/// Makes earlier readings move back with the clock.
static void stepBack(ThreadRecorder &R, Ticks Step) {
  R.Skew.add(Step);
  for (Frame *F = &R.top(); F != R.Bottom; --F)
    F->Start.set(F->Start.get() - Step);
  R.Present -= Step;
  if (R.WantsSeries)
    R.Due = R.SliceEnd -= Step;
  R.countMisuse(Misuse::ClockStep);
}

static OffCpuWatch::Absence findAbsence(ThreadRecorder &R, Ticks Now,
                                        Ticks Interval) {
  // The ticker's clock lags, so it may not yet hold all that the watch finds.
  if (R.SampledTime) {
    R.now();
    Ticks Taken = std::min(R.Owed, Interval);
    R.Owed -= Taken;
    return {Taken, /*WasPreempted=*/true};
  }
  OffCpuWatch::Absence Off = R.Watch->check(Now, Interval);
  R.LongInterval = R.Watch->longInterval();
  R.Due = std::min(R.SliceEnd, R.Watch->due());
  return Off;
}

void ThreadRecorder::beginSlice() {
  uint64_t NowNs = nsAt(Present), Length = Series::sliceNsAt(NowNs);
  SliceStartNs.set(NowNs - NowNs % Length);
  SliceEnd = Present + Config.Time.toTicks(Length - NowNs % Length);
  Due = Watch ? std::min(SliceEnd, Watch->due()) : SliceEnd;
}

/// Ends the slice. \p Running has just gained the time since \p Before, which
/// may span many slices. All that the nodes gained earlier goes to the slice
/// that ends.
static void fillSeries(ThreadRecorder &R, Node &Running, Ticks Before) {
  for (Node *N = &R.Tree.root(); N; N = N->Newer.own()) {
    Ticks Gained = N->Time.Total.get() - N->Extras->InSeries.get();
    Series *Self =
        Gained && N->hasSeries() ? R.SelfSeries.findOrAdd(N->Name) : nullptr;
    if (!Self)
      continue;
    N->Extras->InSeries.add(Gained);
    if (N == &Running) {
      Gained -= R.Present - Before;
      Self->cover(Series::Add, R.nsAt(Before), R.nsAt(R.Present));
    }
    Self->put(Series::Add, R.SliceStartNs.get(), R.Config.Time.toNs(Gained));
  }
  R.beginSlice();
}

PHASETIME_NOINLINE void ThreadRecorder::advanceInGeneral(bool TakeStep) {
  Ticks Before, Now;
  OffCpuWatch::Absence Off;
  // A change of the window moves Last on. It is read first, so that the clock
  // cannot seem to run backward.
  do {
    Before = Last;
    Now = Config.Time.Precise ? Config.Time.read()
                              : Present + (TakeStep ? TimeSource::Step : 0);
    // But that may have been on a core whose counter is a little ahead.
    if (Config.Time.IsCounter && Before - Now < LongInterval)
      Now = Before;
    bool Checks =
        Watch && Now >= Before && (Now - Before >= LongInterval || Now >= Due);
    Off =
        Checks ? findAbsence(*this, Now, Now - Before) : OffCpuWatch::Absence();
  } while (Last != Before);
  Last.store(Now, std::memory_order_relaxed);
  if (PHASETIME_UNLIKELY(Now < Before))
    stepBack(*this, std::exchange(Before, Now) - Now);

  Ticks Earlier = std::exchange(Present, Now), Dropped = 0;
  if (Off.WasPreempted && Config.DropsPreempted) {
    Dropped = std::exchange(Off.Length, 0);
    Lost.add(Dropped);
    Preempted.add(&top() != Bottom || !Subjects.empty() ? Dropped : 0);
  }
  Waited += Off.Length;

  Node &Running = running(), *Deeper = ThreadTree::beside(Running, leaf());
  for (Node *N : {&Running, Deeper}) {
    if (N)
      N->Time.add(Now - Before - Dropped);
    if (N && N->Extras)
      N->Extras->OffCpu.add(Off.Length);
  }
  if (Unit.get())
    chargeUnit(Running, saturatingSub(Now, Earlier + Dropped));
  if (Used.any())
    Used.charge(Running.Extras->Used, Deeper ? &Deeper->Extras->Used : nullptr);
  if (Now >= SliceEnd)
    fillSeries(*this, Running, Before + Dropped);
  if (Running.IsSuspension && Now != Earlier)
    addEvent({Earlier + Skew.get(), Now + Skew.get(), Running.Name, Track,
              Event::Suspension},
             Unit.get());
}

// It first puts any preemption that has not been seen yet into Lost or Owed.
Ticks ThreadRecorder::now() {
  if (!SampledTime) {
    Ticks Now = std::max(Config.Time.read(), Last.load());
    if (!Watch || Now - Last < LongInterval)
      return Now;
    advanceInGeneral(/*TakeStep=*/false);
    return Present;
  }
  Ticks Now = Config.Time.readPrecise();
  if (Watch && Now - Watch->checkedAt() >= LongInterval)
    if (auto Off = Watch->check(Now, Now - Watch->checkedAt());
        Off.WasPreempted)
      Owed += Off.Length;
  return Now;
}

PHASETIME_FLATTEN Ticks ThreadRecorder::ownNow() {
  Ticks Now = now();
  return Now + Skew.own() - Lost.own() - Owed;
}

uint64_t detail::recordingNowNs() noexcept {
  ThreadRecorder *R = currentRecorder();
  return R ? R->Config.Time.sinceOriginNs(R->ownNow()) : 0;
}
