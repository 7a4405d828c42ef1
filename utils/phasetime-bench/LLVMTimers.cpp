//===- LLVMTimers.cpp - LLVM's own timers, for comparison -----------------===//

#include "Accuracy.h"
#include "Harness.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/Timer.h"

using namespace phasetime::bench;

static void llvmTimer(benchmark::State &State) {
  llvm::Timer Leaf("leaf", "leaf");
  compareWithFloor(State, [&] { llvm::TimeRegion Region(Leaf); });
  // Or its destructor would print a report.
  Leaf.clear();
}
BENCHMARK(llvmTimer);

static void timeTraceScope(benchmark::State &State) {
  // clang's default granularity, at which these events are only summed.
  llvm::timeTraceProfilerInitialize(/*TimeTraceGranularity=*/500, "bench");
  compareWithFloor(State, [] { llvm::TimeTraceScope Scope("leaf"); });
  llvm::timeTraceProfilerCleanup();
}
BENCHMARK(timeTraceScope);

static void accuracyOfLLVMTimer(benchmark::State &State) {
  llvm::Timer Parent("parent", "parent"), Child("child", "child");
  measureAccuracy(State, [&](unsigned Steps) {
    Parent.startTimer();
    for (unsigned I = 0; I != ChildrenPerParent; ++I) {
      llvm::TimeRegion Region(Child);
      work(Steps);
    }
    Parent.stopTimer();
    Reported Said{Parent.getTotalTime().getWallTime() * 1e9,
                  Child.getTotalTime().getWallTime() * 1e9};
    Parent.clear();
    Child.clear();
    return Said;
  });
}
BENCHMARK(accuracyOfLLVMTimer)->Apply(forChildLengths);
