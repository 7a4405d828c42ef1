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

/// Reads the clock into Present, and charges all that is being measured.
PHASETIME_NOINLINE void ThreadRecorder::advanceInGeneral(bool TakeStep) {
  Ticks Before, Now;
  OffCpuWatch::Absence Off;
  // A change of the window moves Last on. It is read first, so that the clock
  // cannot seem to run backward.
  do {
    Before = Last;
    Now = Config.Time.Precise ? Config.Time.read()
                              : Present + (TakeStep ? TimeSource::Step : 0);
    bool Checks =
        Watch && Now >= Before && (Now - Before >= LongInterval || Now >= Due);
    Off = Checks ? findAbsence(Now, Now - Before) : OffCpuWatch::Absence();
  } while (Last != Before);
  Last.store(Now, std::memory_order_relaxed);
  if (PHASETIME_UNLIKELY(Now < Before))
    stepBack(std::exchange(Before, Now) - Now);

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
    fillSeries(Running, Before + Dropped);
  if (Running.IsSuspension && Now != Earlier)
    addEvent({Earlier + Skew.get(), Now + Skew.get(), Running.Name, Track,
              Event::Suspension},
             Unit.get());
}

/// Makes earlier readings move back with the clock.
void ThreadRecorder::stepBack(Ticks Step) {
  Skew.add(Step);
  for (Frame *F = &top(); F != Bottom; --F)
    F->Start.set(F->Start.get() - Step);
  Present -= Step;
  if (WantsSeries)
    Due = SliceEnd -= Step;
  countMisuse(Misuse::ClockStep);
}

//===----------------------------------------------------------------------===//
// Time off the CPU
//===----------------------------------------------------------------------===//

OffCpuWatch::Absence ThreadRecorder::findAbsence(Ticks Now, Ticks Interval) {
  if (SampledTime) {
    preciseOwnTime();
    Ticks Taken = std::min(Owed, Interval);
    Owed -= Taken;
    return {Taken, /*WasPreempted=*/true};
  }
  OffCpuWatch::Absence Off = Watch->check(Now, Interval);
  LongInterval = Watch->longInterval();
  Due = std::min(SliceEnd, Watch->due());
  return Off;
}

void ThreadRecorder::noticePreemption() {
  if (Watch && Config.Time.read() - Last >= LongInterval)
    advanceInGeneral(/*TakeStep=*/false);
}

/// In sampled mode, returns the precise time less all preemption so far.
PHASETIME_NOINLINE Ticks ThreadRecorder::preciseOwnTime() {
  Ticks Now = Config.Time.readPrecise();
  if (Watch && Now - Watch->checkedAt() >= LongInterval)
    if (auto Off = Watch->check(Now, Now - Watch->checkedAt());
        Off.WasPreempted)
      Owed += Off.Length;
  return Now - Lost.get() - Owed;
}

//===----------------------------------------------------------------------===//
// Time since the recording began
//===----------------------------------------------------------------------===//

/// Converts a reading, in exact mode.
uint64_t ThreadRecorder::nsAt(Ticks Reading) const {
  return Config.Time.sinceOriginNs(Reading + Skew.get());
}

PHASETIME_NOINLINE uint64_t ThreadRecorder::nowNs() const {
  if (SampledTime)
    return Config.Time.sinceOriginNs(Config.Time.readPrecise());
  return nsAt(std::max(Config.Time.read(), Last.load()));
}

uint64_t ThreadRecorder::ownNs() {
  if (SampledTime)
    return Config.Time.sinceOriginNs(preciseOwnTime());
  Ticks Now = std::max(Config.Time.read(), Last.load());
  if (Watch && Now - Last >= LongInterval) {
    advanceInGeneral(/*TakeStep=*/false);
    Now = Present;
  }
  return nsAt(Now - Lost.get());
}

uint64_t detail::recordingNowNs() noexcept {
  ThreadRecorder *R = currentRecorder();
  return R ? R->ownNs() : 0;
}

//===----------------------------------------------------------------------===//
// The series
//===----------------------------------------------------------------------===//

/// Ends the slice. \p Running has just gained the time since \p Before, which
/// may span many slices. All that the nodes gained earlier goes to the slice
/// that ends.
void ThreadRecorder::fillSeries(Node &Running, Ticks Before) {
  for (uint32_t I = 0; I != Tree.size(); ++I) {
    Node &N = Tree[I];
    Ticks Gained = N.Time.Total.get() - N.Extras->InSeries.get();
    Series *Self =
        Gained && N.hasSeries() ? SelfSeries.findOrAdd(N.Name) : nullptr;
    if (!Self)
      continue;
    N.Extras->InSeries.add(Gained);
    if (&N == &Running) {
      Gained -= Present - Before;
      Self->addInterval(nsAt(Before), nsAt(Present));
    }
    Self->put(Series::Add, SliceStartNs.get(), Config.Time.toNs(Gained));
  }
  beginSlice();
}

void ThreadRecorder::beginSlice() {
  uint64_t NowNs = nsAt(Present), Length = Series::sliceNsAt(NowNs);
  SliceStartNs.set(NowNs - NowNs % Length);
  SliceEnd = Present + Config.Time.toTicks(Length - NowNs % Length);
  Due = Watch ? std::min(SliceEnd, Watch->due()) : SliceEnd;
}
