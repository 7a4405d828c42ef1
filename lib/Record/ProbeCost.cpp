//===- ProbeCost.cpp - What a scope costs ---------------------------------===//

#include "Record/ProbeCost.h"
#include "Profile/Fields.h"
#include "Record/FastPaths.h"

using namespace phasetime;
using namespace phasetime::detail;

template <FastPath Path> static bool tryEnterAndLeave(ThreadRecorder &R) {
  Token T = R.fastPath() == Path ? R.tryEnter<Path>(Names::Overflow) : 0;
  return T && (R.tryLeave<Path>(T) || R.leave(T));
}

static void enterAndLeave(ThreadRecorder &R) {
  if (!tryEnterAndLeave<FastPath::Counter>(R) &&
      !tryEnterAndLeave<FastPath::Sampled>(R))
    R.leave(R.enter(Names::Overflow));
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
