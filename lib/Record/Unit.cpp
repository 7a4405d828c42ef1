//===- Unit.cpp - One piece of work, such as a compile --------------------===//

#include "phasetime/Record/Unit.h"
#include "Record/Attach.h"

using namespace phasetime;
using namespace phasetime::detail;

Unit::Unit(std::string_view Name, std::string_view Kind)
    : State(UnitState::create(Name, Kind)) {}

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
  if (isUnfinished(State))
    finish(Outcome::Abandoned);
  if (State)
    State->release();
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
    State->File = Names::idOf(Names::intern(Path).Descriptor);
}

/// Adds the time of the scopes that are open for \p State on this thread.
static void settleUnit(const UnitState &State) {
  if (ThreadRecorder *R = existingRecorder(); R && R->unit() == &State)
    R->settleUnit();
}

std::chrono::nanoseconds Unit::finish(Outcome Result) {
  return finish(Result, {});
}

std::chrono::nanoseconds Unit::finish(Outcome Result, std::string_view Reason) {
  if (!isUnfinished(State))
    return cost();
  settleUnit(*State);
  if (ThreadRecorder *R = State->finish() ? currentRecorder() : nullptr) {
    State->Result = Result;
    if (!Reason.empty())
      allocating(
          [&] { State->Reason = Reason.substr(0, limits::DetailLength); });
    R->logUnit(*State);
  }
  return std::chrono::nanoseconds(State->costNs());
}

std::chrono::nanoseconds Unit::cost() const {
  if (isUnfinished(State))
    settleUnit(*State);
  return std::chrono::nanoseconds(State ? State->costNs() : 0);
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
