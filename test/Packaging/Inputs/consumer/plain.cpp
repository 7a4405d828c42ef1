// A consumer that includes nothing of LLVM's, and brings its own clock.

#include "phasetime/PhaseTime.h"

int main() {
  phasetime::ManualClock Clock;
  phasetime::SingleTimer Timer("budget", Clock);
  Timer.start();
  Clock.advance(7);

  phasetime::Recording Recording;
  PHASETIME_SCOPE("parse");
  return Timer.stop() != 7;
}
