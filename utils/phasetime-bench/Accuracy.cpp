//===- Accuracy.cpp - How far a timer is from the truth -------------------===//

#include "Accuracy.h"
#include "Harness.h"
#include "phasetime/Host/Threads.h"

#include <cmath>
#include <sched.h>
#include <thread>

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

/// Runs \p Action on one core, beside two threads that keep that core busy.
static void onCrowdedCore(const std::function<void()> &Action) {
  std::thread([&] {
    cpu_set_t One;
    CPU_ZERO(&One);
    CPU_SET(sched_getcpu(), &One);
    sched_setaffinity(0, sizeof(One), &One);
    std::atomic<bool> Done{false};
    auto Spin = [&] {
      while (!Done)
        work(1000);
    };
    std::thread First(Spin), Second(Spin);
    Action();
    Done = true;
    First.join();
    Second.join();
  }).join();
}

/// Gives four phases equal work, in scopes of 5 us to 5 ms. Reports the total
/// against the CPU time, and how far any share is from a quarter.
static void crowdedCore(benchmark::State &State, const char *Flags) {
  Settings Chosen = quietSettings();
  if (!Chosen.applyFlags(Flags).empty())
    return State.SkipWithError("bad flags");
  Recording Active(Chosen);
  unsigned ShortSteps = stepsFor(5000);
  double CpuNs = 0;
  while (State.KeepRunning())
    onCrowdedCore([&] {
      uint64_t StartNs = threadCpuTime()->TotalNs;
      for (unsigned Round = 0; Round != 30; ++Round)
        for (unsigned Size : {1, 10, 100, 1000}) {
          const Phase &Sized = Phase::get(std::to_string(Size));
          for (unsigned I = 0; I != 1000 / Size; ++I) {
            Scope Work(Sized);
            work(ShortSteps * Size);
          }
        }
      CpuNs += double(threadCpuTime()->TotalNs - StartNs);
    });

  Profile P = snapshot();
  double Worst = 0, SelfCpuNs = 0;
  for (const PhaseTotals &Each : P.Phases) {
    Worst = std::max(
        Worst, std::abs(100 * double(*Each.SelfNs) / double(P.TotalNs) - 25));
    SelfCpuNs += double(Each.SelfCpuNs.value_or(0));
  }
  State.counters["total_x_cpu"] = double(P.TotalNs) / CpuNs;
  State.counters["worst_points"] = Worst;
  if (SelfCpuNs > 0)
    State.counters["metric_x_cpu"] = SelfCpuNs / CpuNs;
}
BENCHMARK_CAPTURE(crowdedCore, exact, "")->Iterations(1);
BENCHMARK_CAPTURE(crowdedCore, sampled, "-time-phases-mode=sampled")
    ->Iterations(1);
BENCHMARK_CAPTURE(crowdedCore, wall,
                  "-time-phases-clock=wall -time-phases-metrics=cpu")
    ->Iterations(1);
