//===- LegacyTimer.h - Timing a legacy pass manager -------------*- C++ -*-===//

#ifndef PHASETIME_LIB_ADAPTERS_CODEGEN_LEGACYTIMER_H
#define PHASETIME_LIB_ADAPTERS_CODEGEN_LEGACYTIMER_H

#include "Adapters/Passes/FunctionUnits.h"
#include "Profile/Words.h"

#include <optional>

namespace llvm::legacy {
class PassManagerBase;
} // namespace llvm::legacy

namespace phasetime::detail {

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

/// Says how to time the code generation of a module, or not to. It is called on
/// the thread that is about to do that work.
using CodeGenPlanner = std::optional<PipelinePlan> (*)(const llvm::Module &);

/// Has every code generator pipeline that this process builds from now on ask
/// \p Planner, whoever builds it. Only the first call has any effect.
void hookCodeGen(CodeGenPlanner Planner);

/// Times \p Passes as an optimiser, unless it is timed or is a code generator.
void timeLegacyOptimizer(llvm::legacy::PassManagerBase &Passes,
                         UnitFinder FindUnits);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_CODEGEN_LEGACYTIMER_H
