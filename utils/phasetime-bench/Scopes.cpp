//===- Scopes.cpp - What a scope costs ------------------------------------===//

#include "Harness.h"
#include "llvm/Support/Error.h"

using namespace phasetime;
using namespace phasetime::bench;

static constexpr Phase Leaf("leaf");
static constexpr Phase Sibling("sibling");

static Settings withFlags(const char *Flags) {
  Settings Chosen = quietSettings();
  llvm::cantFail(Chosen.parse(Flags));
  return Chosen;
}

static void scope(benchmark::State &State, const char *Flags) {
  Recording Active(withFlags(Flags));
  PHASETIME_SCOPE("parent");
  compareWithFloor(State, [] { Scope S(Leaf); });
}
BENCHMARK_CAPTURE(scope, exact, "");
BENCHMARK_CAPTURE(scope, off, "-time-phases=false");
BENCHMARK_CAPTURE(scope, sampled, "-time-phases-mode=sampled");
BENCHMARK_CAPTURE(scope, series, "-time-phases-metrics=series");
BENCHMARK_CAPTURE(scope, latency, "-time-phases-metrics=latency");
BENCHMARK_CAPTURE(scope, timeline, "-time-phases-format=trace");
BENCHMARK_CAPTURE(scope, group_filter, "-time-phases-groups=-other");
BENCHMARK_CAPTURE(scope, monotonic_clock, "-time-phases-clock=monotonic");
BENCHMARK_CAPTURE(scope, cpu_metric, "-time-phases-metrics=cpu");

static void scopeOnTwoThreads(benchmark::State &State) {
  // The threads wait for each other at both ends of the measuring loop.
  std::optional<Recording> Active;
  if (State.thread_index() == 0)
    Active.emplace(quietSettings());
  compareWithFloor(State, [] { Scope S(Leaf); });
}
BENCHMARK(scopeOnTwoThreads)->Threads(2);

static void scopeAmong200Children(benchmark::State &State) {
  std::vector<const Phase *> Children;
  Children.reserve(200);
  for (unsigned I = 0; I != 200; ++I)
    Children.push_back(&Phase::get("child " + std::to_string(I)));
  Recording Active(quietSettings());
  PHASETIME_SCOPE("parent");
  compareBatchWithFloor(State, [&] {
    for (unsigned Round = 0; Round != BatchSize / 200; ++Round)
      for (const Phase *Child : Children)
        Scope S(*Child);
  });
}
BENCHMARK(scopeAmong200Children);

static void scopeByName(benchmark::State &State) {
  std::string Name = "InstCombinePass";
  Recording Active(quietSettings());
  compareWithFloor(State, [&] { Scope S(Name); });
}
BENCHMARK(scopeByName);

static void scopeRecursive(benchmark::State &State) {
  Recording Active(quietSettings());
  Scope Outer(Leaf);
  compareWithFloor(State, [] { Scope S(Leaf); });
}
BENCHMARK(scopeRecursive);

static void scopeInsideUnit(benchmark::State &State) {
  Recording Active(quietSettings());
  Unit Function("f");
  Scope Outer(Sibling, Function);
  compareWithFloor(State, [] { Scope S(Leaf); });
}
BENCHMARK(scopeInsideUnit);

static void wholeUnit(benchmark::State &State) {
  Recording Active(quietSettings());
  compareWithFloor(State, [] {
    Unit Function("f");
    Scope(Leaf, Function).end();
    Function.finish();
  });
}
BENCHMARK(wholeUnit);

static void switchToSibling(benchmark::State &State) {
  Recording Active(quietSettings());
  Scope S(Leaf);
  compareBatchWithFloor(State, [&] {
    for (unsigned I = 0; I != BatchSize / 2; ++I) {
      S.switchTo(Sibling);
      S.switchTo(Leaf);
    }
  });
}
BENCHMARK(switchToSibling);

static void singleTimer(benchmark::State &State) {
  SingleTimer Timer;
  compareWithFloor(State, [&] {
    Timer.start();
    benchmark::DoNotOptimize(Timer.stop());
  });
}
BENCHMARK(singleTimer);

static void counter(benchmark::State &State) {
  static constexpr Counter Methods("methods");
  Recording Active(quietSettings());
  compareWithFloor(State, [] { Methods.add(); });
}
BENCHMARK(counter);
