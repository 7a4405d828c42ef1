//===- ProbeCost.cpp - What a scope costs ---------------------------------===//

#include "Record/ProbeCost.h"
#include "Profile/Fields.h"
#include "Record/ThreadRecorder.h"

using namespace phasetime;
using namespace phasetime::detail;

static void enterAndLeave(ThreadRecorder &R) {
  Token T = 0;
  if (R.fastPath() == FastPath::Counter)
    T = R.tryEnter<FastPath::Counter>(Names::Overflow);
  else if (R.fastPath() == FastPath::Sampled)
    T = R.tryEnter<FastPath::Sampled>(Names::Overflow);
  if (!T)
    T = R.enter(Names::Overflow);
  if (!R.tryLeave(T) && !R.tryLeaveObserved(T))
    R.leave(T);
}

double detail::measureProbeCost(const RecorderConfig &Config) {
  RecorderConfig Unfiltered;
  Unfiltered.Time = Config.Time;
  Unfiltered.Metrics = Config.Metrics;
  Unfiltered.Timeline = Config.Timeline;
  auto Recorder = std::make_unique<ThreadRecorder>(Unfiltered, "", 0);

  // The fastest round is the one that was neither cold nor interrupted.
  constexpr unsigned NumRounds = 4, ScopesPerRound = 50;
  const Clock &Source = *Config.Time.Precise;
  Ticks Fastest = ~Ticks(0);
  for (unsigned Round = 0; Round != NumRounds; ++Round) {
    Ticks Start = Source.now();
    for (unsigned I = 0; I != ScopesPerRound; ++I)
      enterAndLeave(*Recorder);
    Fastest = std::min(Fastest, saturatingSub(Source.now(), Start));
  }
  return double(TickScale(Config.Time).toNs(Fastest)) / ScopesPerRound;
}
