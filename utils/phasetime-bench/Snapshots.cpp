//===- Snapshots.cpp - What reading a recording costs ---------------------===//

#include "Accuracy.h"
#include "Harness.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

#include <thread>

using namespace phasetime;
using namespace phasetime::bench;

/// Gives the calling thread a tree of \p NumNodes, with 100 on each branch.
static void growTree(unsigned NumNodes) {
  for (unsigned Branch = 0; Branch != NumNodes / 100; ++Branch) {
    Scope Parent("parent " + std::to_string(Branch));
    for (unsigned Leaf = 1; Leaf != 100; ++Leaf)
      Scope Child("child " + std::to_string(Leaf));
  }
}

static void takeSnapshot(benchmark::State &State) {
  Settings Chosen = quietSettings();
  Chosen.Record.TreeNodes = 2 * State.range(0);
  Recording Active(Chosen);
  growTree(State.range(0));
  std::vector<double> Costs;
  while (State.KeepRunning())
    Costs.push_back(timeNs([] { snapshot(); }) / double(State.range(0)));
  State.counters["ns_per_node"] = median(Costs);
}
BENCHMARK(takeSnapshot)->ArgName("nodes")->Arg(1000)->Arg(10000)->Arg(100000);

/// Returns how many scopes two busy threads finish in \p Length.
static double countScopes(const Settings &Chosen,
                          std::chrono::milliseconds Length) {
  Recording Active(Chosen);
  std::atomic<bool> Stop{false};
  auto Spin = [&] {
    growTree(1000);
    while (!Stop.load(std::memory_order_relaxed)) {
      PHASETIME_SCOPE("spin");
    }
  };
  std::thread First(Spin), Second(Spin);
  std::this_thread::sleep_for(Length);
  Stop = true;
  First.join();
  Second.join();
  return double(*totals(Phase::get("spin")).Count);
}

static void publishEverySecond(benchmark::State &State) {
  llvm::SmallString<128> Path;
  if (llvm::sys::fs::createTemporaryFile("phasetime-bench", "json", Path))
    return State.SkipWithError("cannot make a temporary file");
  Settings Publishing;
  Publishing.Enabled = true;
  Publishing.Report.Kind = Format::JSON;
  Publishing.Output = std::string(Path);
  Publishing.Interval = std::chrono::seconds(1);

  std::vector<double> Slowdowns;
  constexpr std::chrono::milliseconds Length(1050);
  while (State.KeepRunning()) {
    double Quiet = countScopes(quietSettings(), Length);
    Slowdowns.push_back(100 * (Quiet / countScopes(Publishing, Length) - 1));
  }
  State.counters["slowdown_pct"] = median(Slowdowns);
  std::ignore = llvm::sys::fs::remove(Path);
}
BENCHMARK(publishEverySecond)->Iterations(9);
