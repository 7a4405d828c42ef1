//===- MLIR.cpp - The cost and accuracy of MLIR's own timer ---------------===//

#include "Accuracy.h"
#include "Harness.h"
#include "mlir/Support/Timing.h"

using namespace phasetime::bench;
using llvm::StringRef;

namespace {

/// Keeps two rows of MLIR's report, and prints nothing.
class Capture final : public mlir::OutputStrategy {
public:
  explicit Capture(Reported &Said)
      : OutputStrategy(llvm::nulls()), Said(Said) {}

private:
  void printTreeEntry(unsigned, StringRef Name, const mlir::TimeRecord &Time,
                      const mlir::TimeRecord &) override {
    if (Name == "parent")
      Said.ParentNs = Time.wall * 1e9;
    else if (Name == "child")
      Said.ChildrenNs = Time.wall * 1e9;
  }
  void printHeader(const mlir::TimeRecord &) override {}
  void printFooter() override {}
  void printTime(const mlir::TimeRecord &, const mlir::TimeRecord &) override {}
  void printListEntry(StringRef, const mlir::TimeRecord &,
                      const mlir::TimeRecord &, bool) override {}
  void printTreeEntryEnd(unsigned, bool) override {}

  Reported &Said;
};

} // namespace

/// Nests by an id, as MLIR's pass manager does, which saves hashing a name.
static mlir::TimingScope nestChild(mlir::TimingScope &Parent) {
  return Parent.nest(&Parent, [] { return std::string("child"); });
}

/// Has \p Work nest timers in one called "parent", and returns their times.
static Reported
timeWithMLIR(llvm::function_ref<void(mlir::TimingScope &)> Work) {
  Reported Said{};
  mlir::DefaultTimingManager Manager;
  Manager.setOutput(std::make_unique<Capture>(Said));
  Manager.setEnabled(true);
  {
    mlir::TimingScope Root = Manager.getRootScope();
    mlir::TimingScope Parent = Root.nest("parent");
    Work(Parent);
  }
  Manager.print();
  return Said;
}

static void mlirTimer(benchmark::State &State) {
  timeWithMLIR([&](mlir::TimingScope &Parent) {
    compareWithFloor(State, [&] { nestChild(Parent); });
  });
}
BENCHMARK(mlirTimer);

static void mlirTimerAccuracy(benchmark::State &State) {
  measureAccuracy(State, [](unsigned Steps) {
    return timeWithMLIR([&](mlir::TimingScope &Parent) {
      for (unsigned I = 0; I != ChildrenPerParent; ++I) {
        mlir::TimingScope Child = nestChild(Parent);
        work(Steps);
      }
    });
  });
}
BENCHMARK(mlirTimerAccuracy)->Apply(forChildLengths);
