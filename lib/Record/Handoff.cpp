//===- Handoff.cpp - Handing work to another thread -----------------------===//

#include "phasetime/Record/Handoff.h"
#include "Record/ThreadRecorder.h"
#include "Record/ThreadSlot.h"

using namespace phasetime;
using namespace phasetime::detail;

Handoff Handoff::capture() {
  Handoff Here;
  if (!probesOn())
    return Here;
  LibraryCall Call;
  if (ThreadRecorder *R = Call.recorder())
    tryAllocating([&] { Here = R->capture(); });
  return Here;
}

Handoff Handoff::child(const Phase &Child) const {
  LibraryCall Call;
  Handoff Below;
  tryAllocating([&] {
    Below.Path.reserve(Path.size() + 1);
    Below.Path.assign(Path.begin(), Path.end());
    Below.Path.push_back(Names::idOf(Child));
  });
  return Below;
}
