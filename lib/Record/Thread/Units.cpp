//===- Units.cpp - Charging and finishing units ---------------------------===//

#include "Profile/Sort.h"
#include "Record/Hooks.h"
#include "Record/Thread/ThreadRecorder.h"
#include "phasetime/Record/Unit.h"

#include <tuple>

using namespace phasetime;
using namespace phasetime::detail;

/// Gives the unit its time up to \p OwnNow.
PHASETIME_NOINLINE void ThreadRecorder::payUnit(Ticks OwnNow) {
  const TimeSource &Time = Config.Time;
  UnitState *Old = Unit.own();
  if (Old && PHASETIME_UNLIKELY(Old->isFinished()))
    Old = nullptr;
  if (PHASETIME_LIKELY(Old))
    Old->addTime(Time.sinceOriginNs(UnitStart),
                 Time.toNs(saturatingSub(OwnNow, UnitOwnStart)));
  while (Node *N = Charged) {
    // Clearing the link ends the loop even if a signal left a cycle in the
    // list.
    Charged = std::exchange(N->NextCharged, nullptr);
    if (Ticks Share = std::exchange(N->UnitTicks, 0); Old && N->Name && Share)
      Old->addPhase(N->Name, Time.toNs(Share));
  }
  if (PHASETIME_UNLIKELY(HasCpuTime)) {
    uint64_t CpuNs = Watch ? Time.sinceOriginNs(OwnNow - Waited)
                           : Used.last(ResourceMeter::CpuNs);
    if (uint64_t StartNs = std::exchange(UnitCpuStartNs, CpuNs); Old)
      Old->addCpuTime(saturatingSub(CpuNs, StartNs));
  }
}

static bool tookLonger(const PhaseDuration &A, const PhaseDuration &B) {
  return partOrder(A.Ns, phaseOrder(Names::entry(A.Phase))) <
         partOrder(B.Ns, phaseOrder(Names::entry(B.Phase)));
}

static void logUnit(ThreadRecorder &R, UnitState &Finished) {
  if (PHASETIME_UNLIKELY(Finished.isHidden()))
    return;
  Finished.fixRecord(R.HasCpuTime, [&] { return R.nsAt(R.now()); });
  WindowState *In = R.windowState();
  if (PHASETIME_UNLIKELY(!In && R.Config.window().Suspended))
    return;
  if (!In || !In->Units.add(Finished))
    R.countOverflow();
  if (PHASETIME_LIKELY(wasAttempted(Finished.Result, Finished.TotalNs)))
    R.Config.Repeats.add([&](RepeatTable &Repeats) {
      Repeats.add(Finished.name(), Finished.kind(), Finished.TotalNs);
    });

  if (UnitListener *Listener = R.Config.Listener)
    allocating([&R, Listener, &Finished] {
      UnitRecord Record = Finished.record();
      Record.Thread = R.name();
      sortBy(Record.Phases, tookLonger);
      Listener->unitFinished(Record);
    });
}

//===----------------------------------------------------------------------===//
// Unit
//===----------------------------------------------------------------------===//

Unit::Unit(Unit &&Other) noexcept
    : State(std::exchange(Other.State, nullptr)) {}

Unit &Unit::operator=(Unit &&Other) noexcept {
  Unit Old(std::move(Other));
  std::swap(State, Old.State);
  return *this;
}

static bool isUnfinished(const UnitState *State) {
  return State && !State->isFinished();
}

Unit::~Unit() {
  UnitState *Ending = State;
  if (!Ending)
    return;
  if (PHASETIME_UNLIKELY(!Ending->isFinished()))
    finish(Outcome::Abandoned);
  Ending->release();
}

void Unit::setInputSize(uint64_t Size) {
  if (isUnfinished(State))
    State->InputSize = Size;
}

void Unit::setOutputSize(uint64_t Size) {
  if (isUnfinished(State))
    State->OutputSize = Size;
}

void Unit::setQueueWait(std::chrono::nanoseconds Wait) {
  if (isUnfinished(State))
    State->QueueWaitNs = std::max<int64_t>(Wait.count(), 0);
}

void Unit::setFile(std::string_view Path) {
  if (isUnfinished(State) && probesOn())
    State->setText(&UnitState::Texts::File,
                   firstBytes(Path, limits::NameLength));
}

/// Adds the time of the scopes that are open for \p State on this thread.
PHASETIME_NOINLINE static void settleUnit(UnitState &State) {
  if (ThreadRecorder *R = existingRecorder(); R && R->Unit.own() == &State) {
    R->advanceInGeneral(/*TakeStep=*/false);
    R->setUnit(&State);
  }
}

// A default argument would take this symbol out of libPhaseTime.so.1.
std::chrono::nanoseconds Unit::finish(Outcome Result) {
  return finish(Result, {});
}

bool detail::finishUnit(Unit &U, Outcome Result,
                        std::string_view Reason) noexcept {
  UnitState *Ending = UnitState::of(&U);
  if (!isUnfinished(Ending))
    return !Ending;
  ThreadRecorder *R = currentRecorder();
  if (!R || R->Unit.own())
    settleUnit(*Ending);
  if (!Ending->finish())
    return false;
  if (R) {
    Ending->Result = Result;
    if (PHASETIME_UNLIKELY(!Reason.empty()))
      Ending->setText(&UnitState::Texts::Reason,
                      firstBytes(Reason, limits::DetailLength));
    logUnit(*R, *Ending);
  }
  return true;
}

PHASETIME_FLATTEN std::chrono::nanoseconds
Unit::finish(Outcome Result, std::string_view Reason) {
  finishUnit(*this, Result, Reason);
  return std::chrono::nanoseconds(State ? State->costNs() : 0);
}

PHASETIME_NOINLINE std::chrono::nanoseconds Unit::cost() const {
  if (isUnfinished(State))
    settleUnit(*State);
  return std::chrono::nanoseconds(State ? State->costNs() + State->runningNs()
                                        : 0);
}

Figure detail::reportedNs(const Unit &Finished) noexcept {
  const UnitState *State = UnitState::of(&Finished);
  return State && !State->isHidden() ? Figure(State->TotalNs) : std::nullopt;
}

UnitState *detail::startStopwatch(Unit &U) noexcept {
  UnitState *State = UnitState::of(&U);
  if (State) {
    State->retain();
    State->startStopwatch();
  }
  return State;
}

void detail::stopStopwatch(UnitState *State) noexcept {
  State->stopStopwatch();
  State->release();
}
