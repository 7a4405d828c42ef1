//===- LegacyTimer.h - Timing a legacy pass manager -------------*- C++ -*-===//
//
// The code generator and older optimisers run under the legacy pass manager,
// which has no callbacks. So a marker pass goes before each real pass, and at
// the end of each manager:
//
//   [A] A  [-] FunctionPassManager( [B] B  [C] C  [-] )  [finish object file]
//
// A marker ends the scope at its depth, and begins the one named in brackets.
// Markers go in after LLVM has scheduled the real passes. Added sooner, they
// would change which analyses run.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_ADAPTERS_CODEGEN_LEGACYTIMER_H
#define PHASETIME_LIB_ADAPTERS_CODEGEN_LEGACYTIMER_H

#include "Adapters/Passes/FunctionUnits.h"
#include "phasetime/Record/Scope.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Pass;
class PMDataManager;
class PMTopLevelManager;
} // namespace llvm

namespace phasetime::detail {

inline constexpr const char *CodeGenGroup = "codegen";

/// How to time one run of a pipeline.
struct PipelinePlan {
  /// If null, no units are charged.
  UnitFinder FindUnits;
  /// If set, it is called at the end of the run.
  std::function<void()> AtEnd;
  /// An optimiser's phases are in the groups of the new pass manager's, and it
  /// finishes no unit.
  bool IsOptimizer = false;
  /// Whether a scope of "code generation" holds the whole run.
  bool TimeWhole = true;
  /// If set, a scope of this holds a function's passes of each pass manager.
  const Phase *PerFunction = nullptr;
};

/// Times the passes of one pass manager, which it must not outlive.
class LegacyTimer {
public:
  /// What a marker does.
  struct Step {
    /// The number of this timer's scopes that stay open.
    unsigned Depth = 0;
    /// The phase that begins, if any.
    const Phase *Next = nullptr;
    /// Whether its pass manager has no scope open for the function's unit.
    bool BeginsFunction = false;
    /// Whether this is a function's last step in the pipeline.
    bool EndsFunction = false;
  };

  LegacyTimer() = default;
  LegacyTimer(const LegacyTimer &) = delete;
  LegacyTimer &operator=(const LegacyTimer &) = delete;
  ~LegacyTimer() { closeScopes(0); }

  /// Call these before the first pass of \p Pipeline is initialised, and after
  /// the last is finalised. The first run adds the markers, unless another
  /// timer has. An optimiser's runs may all count as one.
  void beginRun(llvm::PMTopLevelManager &Pipeline, PipelinePlan New);
  void endRun();

  /// \p F is the function that the marker runs on, if there is just one.
  void take(const Step &S, const llvm::Function *F);

private:
  void addMarkers(llvm::PMDataManager &Manager, unsigned Depth);
  const Phase &phaseOf(const llvm::Pass &P) const;
  void closeScopes(size_t NumLeftOpen);

  PipelinePlan Plan;
  bool Running = false;
  bool HasMarked = false;
  /// False if the passes' group is off. They then get no markers, and so cost
  /// nothing and add nothing to the units.
  bool TimesPasses = false;
  /// The last step of the last function pass manager; null before the first
  /// run.
  Step *LastOfFunction = nullptr;
  llvm::SmallVector<Scope, 4> Open;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_CODEGEN_LEGACYTIMER_H
