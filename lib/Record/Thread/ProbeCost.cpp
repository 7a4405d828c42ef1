//===- ProbeCost.cpp - What a scope costs ---------------------------------===//

#include "Record/Thread/ShortPath.h"

using namespace phasetime;
using namespace phasetime::detail;

static bool tryEnterAndLeave(ThreadRecorder &R) {
  Lane L = R.lane();
  Token T = L & NoLane ? 0 : R.tryEnter(L, Names::Overflow);
  return T && (R.tryLeave(L, *R.Top.get(), /*IsReentry=*/false) || R.leave(T));
}

double ThreadRecorder::measureScopeNs(RecorderConfig &Config) {
  auto R = std::make_unique<ThreadRecorder>(Config, "");
  R->setEpoch(1);

  // The fastest round is the one that was neither cold nor interrupted.
  constexpr unsigned NumRounds = 4, ScopesPerRound = 50;
  Ticks Fastest = ~Ticks(0);
  for (unsigned Round = 0; Round != NumRounds; ++Round) {
    Ticks Start = Config.Time.readPrecise();
    for (unsigned I = 0; I != ScopesPerRound; ++I)
      if (!tryEnterAndLeave(*R))
        R->leave(R->enter(R->Tree.overflow()));
    Fastest =
        std::min(Fastest, saturatingSub(Config.Time.readPrecise(), Start));
  }
  return double(Config.Time.toNs(Fastest)) / ScopesPerRound;
}
