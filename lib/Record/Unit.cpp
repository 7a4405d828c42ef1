//===- Unit.cpp - One piece of work, such as a compile --------------------===//

#include "phasetime/Record/Unit.h"
#include "Record/ThreadRecorder.h"
#include "Record/ThreadSlot.h"

using namespace phasetime;
using namespace phasetime::detail;

Unit::Unit(std::string_view Name, std::string_view Kind) : State(nullptr) {
  LibraryCall Call;
  tryAllocating([&] { State = UnitState::create(Name, Kind); });
}

Unit::Unit(Unit &&Other) noexcept
    : State(std::exchange(Other.State, nullptr)) {}

Unit &Unit::operator=(Unit &&Other) noexcept {
  Unit Old(std::move(Other));
  std::swap(State, Old.State);
  return *this;
}

Unit::~Unit() {
  if (!State)
    return;
  finish(Outcome::Abandoned);
  LibraryCall Call;
  State->release();
}

void Unit::setInputSize(uint64_t Size) {
  if (State)
    State->InputSize = Size;
}

void Unit::setOutputSize(uint64_t Size) {
  if (State)
    State->OutputSize = Size;
}

std::chrono::nanoseconds Unit::finish(Outcome Result) {
  if (State && !State->isFinished()) {
    LibraryCall Call;
    if (ThreadRecorder *R = Call.existingRecorder())
      R->settle(*State);
    if (State->finish())
      if (ThreadRecorder *R = Call.recorder())
        R->logUnit(*State, Result);
  }
  return cost();
}

std::chrono::nanoseconds Unit::cost() const {
  if (!State)
    return {};
  if (!State->isFinished()) {
    LibraryCall Call;
    if (ThreadRecorder *R = Call.existingRecorder())
      R->settle(*State);
  }
  return std::chrono::nanoseconds(State->totalNs() + State->stopwatchNs());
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
