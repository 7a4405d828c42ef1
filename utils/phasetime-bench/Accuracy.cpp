//===- Accuracy.cpp - How far a timer is from the truth -------------------===//

#include "Accuracy.h"
#include "Harness.h"

#include <cmath>

using namespace phasetime;
using namespace phasetime::bench;

[[gnu::noinline]] void bench::work(unsigned Steps) {
  static thread_local uint64_t Kept = 1;
  uint64_t Value = Kept;
  while (Steps--)
    Value = Value * Value + 1;
  benchmark::DoNotOptimize(Kept = Value);
}

static double untimedNs(unsigned Steps) {
  return timeNs([&] {
    for (unsigned I = 0; I != ChildrenPerParent; ++I)
      work(Steps);
  });
}

static unsigned stepsFor(double Ns) {
  std::vector<double> Runs(11);
  for (double &Run : Runs)
    Run = untimedNs(1000) / ChildrenPerParent / 1000;
  return std::lround(Ns / median(Runs));
}

void bench::measureAccuracy(benchmark::State &State,
                            const std::function<Reported(unsigned)> &Time) {
  unsigned Steps = stepsFor(double(State.range(0)));
  std::vector<double> Parent, Children;
  while (State.KeepRunning()) {
    double Truth = untimedNs(Steps);
    Reported Said = Time(Steps);
    Parent.push_back(100 * (Said.ParentNs / Truth - 1));
    Children.push_back(100 * (Said.ChildrenNs / Truth - 1));
  }
  State.counters["parent_error_pct"] = median(Parent);
  State.counters["children_error_pct"] = median(Children);
}

void bench::forChildLengths(benchmark::internal::Benchmark *Family) {
  Family->ArgName("child_ns")->Arg(50)->Arg(200)->Arg(1000);
}

static void accuracy(benchmark::State &State) {
  Recording Active(quietSettings());
  measureAccuracy(State, [](unsigned Steps) {
    resetRecording();
    {
      PHASETIME_SCOPE("parent");
      for (unsigned I = 0; I != ChildrenPerParent; ++I) {
        PHASETIME_SCOPE("child");
        work(Steps);
      }
    }
    Profile P = snapshot();
    return Reported{double(*P.find("parent")->InclusiveNs),
                    double(*P.find("child")->InclusiveNs)};
  });
}
BENCHMARK(accuracy)->Apply(forChildLengths);

/// Runs three phases of very different lengths until \p Done says so.
static Profile runMix(Mode Timing,
                      const std::function<bool(const Profile &)> &Done) {
  Settings Chosen = quietSettings();
  Chosen.Record.Timing = Timing;
  Recording Active(Chosen);
  do {
    for (unsigned Round = 0; Round != 200; ++Round) {
      Scope Current("long");
      work(100000);
      Current.switchTo(Phase::get("middling"));
      for (unsigned I = 0; I != 30; ++I) {
        work(2000);
        PHASETIME_SCOPE("short");
        work(1000);
      }
    }
  } while (!Done(snapshot()));
  return snapshot();
}

static void sampledShares(benchmark::State &State) {
  while (State.KeepRunning()) {
    Profile Exact = runMix(
        Mode::Exact, [](const Profile &P) { return P.TotalNs > 3000000000; });
    Profile Sampled = runMix(
        Mode::Sampled, [](const Profile &P) { return P.Samples >= 10000U; });
    auto Share = [](const Profile &P, const std::string &Name) {
      return 100 * double(*P.find(Name)->SelfNs) / double(P.TotalNs);
    };
    double Worst = 0;
    for (const PhaseTotals &Each : Exact.Phases)
      Worst = std::max(
          Worst, std::abs(Share(Exact, Each.Name) - Share(Sampled, Each.Name)));
    State.counters["worst_points"] = Worst;
    State.counters["samples"] = double(*Sampled.Samples);
  }
}
BENCHMARK(sampledShares)->Iterations(1);
