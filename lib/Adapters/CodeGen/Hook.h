//===- Hook.h - Getting into the code generator's pipelines -----*- C++ -*-===//

#ifndef PHASETIME_LIB_ADAPTERS_CODEGEN_HOOK_H
#define PHASETIME_LIB_ADAPTERS_CODEGEN_HOOK_H

#include "Adapters/CodeGen/LegacyTimer.h"

#include <optional>

namespace phasetime::detail {

/// Says how to time the code generation of a module, or not to. It is called on
/// the thread that is about to do that work.
using CodeGenPlanner = std::optional<PipelinePlan> (*)(const llvm::Module &);

/// Has every code generator pipeline that this process builds from now on ask
/// \p Planner, whoever builds it. Only the first call has any effect.
void hookCodeGen(CodeGenPlanner Planner);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_CODEGEN_HOOK_H
