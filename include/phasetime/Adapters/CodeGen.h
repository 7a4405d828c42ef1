//===- CodeGen.h - Timing LLVM's code generator -----------------*- C++ -*-===//
//
//   llvm::legacy::PassManager Passes;
//   phasetime::timeCodeGen(Passes);
//   Machine->addPassesToEmitFile(Passes, Out, nullptr, FileType);
//   Passes.run(M);
//
// Link PhaseTime::CodeGen, and the host's own LLVM.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_ADAPTERS_CODEGEN_H
#define PHASETIME_ADAPTERS_CODEGEN_H

namespace llvm::legacy {
class PassManager;
} // namespace llvm::legacy

namespace phasetime {

/// Times each pass that \p Passes runs, by the name that -time-passes gives it,
/// in the group "codegen". Call it before or after adding the passes, but add
/// none after the first run. Each function is a unit; to have that be the unit
/// that the optimiser charged, see SharedFunctionUnits in Passes.h.
///
/// With nothing being recorded it does nothing, so call it after making the
/// Recording.
void timeCodeGen(llvm::legacy::PassManager &Passes);

} // namespace phasetime

#endif // PHASETIME_ADAPTERS_CODEGEN_H
