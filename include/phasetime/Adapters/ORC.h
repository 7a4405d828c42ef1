//===- ORC.h - Timing an ORC JIT --------------------------------*- C++ -*-===//
//
//   llvm::orc::LLLazyJITBuilder Builder;
//   auto JIT = ExitOnErr(phasetime::createTimedJIT(Builder, optimizeModule));
//   runProgram(*JIT);
//   phasetime::joinCompileThreads(*JIT);
//
// Link PhaseTime::ORC, and the host's own LLVM.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_ADAPTERS_ORC_H
#define PHASETIME_ADAPTERS_ORC_H

#include "llvm/ExecutionEngine/Orc/LLJIT.h"

#include <functional>

namespace phasetime {

class Unit;

/// The host's IR pipeline. Compile threads may call it at the same time, each
/// with its own module. Call timePasses() in it to see the passes.
using ModuleOptimizer = std::function<llvm::Error(llvm::Module &)>;

/// Use these in place of Builder.create(). The JIT's work is timed as
/// "materialize", with "optimize", "codegen" and "link" inside, under the phase
/// that asked for it, on whichever thread it runs. The code generator's passes
/// are under "codegen". Each function is a unit, of the kind that its string
/// attribute "phasetime-kind" gives, or else "function". A
/// thread that waits for a lazy compile has its innermost scope suspended.
///
/// They make an in-process session with the builder's number of compile
/// threads, so it is an error if the builder already has a session, a process
/// control or a call-through manager. \p Optimize takes the place of a
/// transform on the JIT's IRTransformLayer.
llvm::Expected<std::unique_ptr<llvm::orc::LLJIT>>
createTimedJIT(llvm::orc::LLJITBuilder &Builder,
               ModuleOptimizer Optimize = nullptr);
llvm::Expected<std::unique_ptr<llvm::orc::LLLazyJIT>>
createTimedJIT(llvm::orc::LLLazyJITBuilder &Builder,
               ModuleOptimizer Optimize = nullptr);

/// Within a ModuleOptimizer whose module defines one function, returns that
/// function's unit, for the host to add details to. Otherwise, and with nothing
/// being recorded, returns null.
Unit *currentFunctionUnit();

/// Finishes the work of the compile threads of a JIT made by createTimedJIT(),
/// and ends them; later compiles run on the thread that asks. A lookup returns
/// a moment before its compile thread is done, so call this before destroying
/// the JIT, before fork(), and before a report that should show no open scope.
void joinCompileThreads(llvm::orc::LLJIT &JIT);

} // namespace phasetime

#endif // PHASETIME_ADAPTERS_ORC_H
