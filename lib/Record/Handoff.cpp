//===- Handoff.cpp - Handing work to another thread -----------------------===//

#include "phasetime/Record/Handoff.h"
#include "Record/Attach.h"

using namespace phasetime;
using namespace phasetime::detail;

Handoff Handoff::capture() {
  Handoff Here;
  if (ThreadRecorder *R = probesOn() ? currentRecorder() : nullptr)
    allocating([&] {
      Here.Path = std::make_shared<std::vector<NameId>>(R->openPath());
    });
  return Here;
}

Handoff Handoff::child(const Phase &Child) const {
  Handoff Below;
  allocating([&] {
    auto Longer = std::make_shared<std::vector<NameId>>(
        Path ? *Path : std::vector<NameId>());
    Longer->push_back(Names::idOf(Child));
    Below.Path = std::move(Longer);
  });
  return Below;
}
