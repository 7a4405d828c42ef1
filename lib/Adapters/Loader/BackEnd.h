//===- BackEnd.h - What the loader calls in a back end ----------*- C++ -*-===//
//
// LLVM's C++ interface changes with each major version, so all code that uses
// it is in a back end, which is built once for each version N:
//
//   PhaseTimePlugin.so ──► PhaseTimeClangN.so ────┐
//            └────────────────────────────────────┼─► PhaseTimeLLVMN.so
//   PhaseTimePreload.so ─► PhaseTimePreloadN.so ──┘           │
//                                                      libPhaseTime.so
//
// A back end links no LLVM, and binds to its host's at once when it is loaded.
// So it fails to load, and cannot crash, in a host that lacks what it needs.
// That is why it has three parts: few hosts have all that these need.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_ADAPTERS_LOADER_BACKEND_H
#define PHASETIME_LIB_ADAPTERS_LOADER_BACKEND_H

#include <cstdint>

namespace llvm {
class Function;
class Module;
class PassBuilder;
class TargetMachine;
namespace legacy {
class PassManagerBase;
} // namespace legacy
} // namespace llvm

namespace phasetime::detail {

/// A call of LLVM's C API that does much work outside any pass.
enum class TimedCall { BuildPipeline, LookUpSymbol };

/// What the preload does as the host calls LLVM.
struct PreloadHooks {
  /// Call before \p Builder fills an analysis manager for that unit of IR.
  using Attach = void (*)(llvm::PassBuilder &Builder, void *Manager);
  Attach AttachToModule, AttachToCGSCC, AttachToFunction, AttachToLoop;
  /// Call before a legacy pass manager runs.
  void (*AttachToLegacy)(llvm::legacy::PassManagerBase &Passes);
  /// Stands in for LLVMRunPasses() or, unless \p F is null, for
  /// LLVMRunPassesOnFunction(). Returns an LLVMErrorRef.
  void *(*RunPasses)(llvm::Module *M, llvm::Function *F, const char *Pipeline,
                     llvm::TargetMachine *Machine, const void *Options);
  /// Begin and end a scope around such a call.
  uint64_t (*Enter)(TimedCall Which);
  void (*Leave)(uint64_t Token);
  /// Reports, for a process that is about to skip its exit handlers.
  void (*Finish)();
};

extern "C" {

/// In the LLVM part: adds the flags, and hooks the code generator. Returns
/// false if another copy of PhaseTime has the flags, and so does the timing.
bool phasetimeInstallPlugin();

/// In the LLVM part: times the pipeline of \p Builder, if the flags ask for
/// that. Under ThinLTO, several threads call it at once.
void phasetimeAttachPlugin(llvm::PassBuilder &Builder);

/// In the Clang part: has clang time each source file that it compiles.
void phasetimeInstallFrontEnd();

/// In the Preload part: hooks the code generator.
const PreloadHooks *phasetimeInstallPreload();

} // extern "C"

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_LOADER_BACKEND_H
