//===- Preloaded.cpp - Timing the optimisers of an unchanged host ---------===//

#include "Adapters/BackEnd/TimedProcess.h"
#include "Adapters/CodeGen/LegacyTimer.h"
#include "Adapters/Loader/BackEnd.h"
#include "Adapters/Passes/PassTimer.h"
#include "phasetime/Record/Phase.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"

using namespace llvm;
using namespace phasetime::detail;

template <typename ManagerT>
static void attachToAnalyses(PassBuilder &Builder, void *Manager) {
  if (!beginCompile())
    return;
  if (auto *Callbacks = Builder.getPassInstrumentationCallbacks())
    return timeOptimizer(*Callbacks);
  // The first analysis that is registered under an ID stays, so the builder's
  // own, which has no callbacks, is then ignored.
  static_cast<ManagerT *>(Manager)->registerPass([] {
    return PassInstrumentationAnalysis(&sharedPassTimer(unitsOfContext));
  });
}

namespace {

/// What an LLVMPassBuilderOptionsRef points to.
struct PassBuilderOptions {
  bool DebugLogging;
  bool VerifyEach;
#if LLVM_VERSION_MAJOR >= 20
  const char *AAPipeline;
#endif
  PipelineTuningOptions Tuning;
};

} // namespace

static void attachToLegacy(legacy::PassManagerBase &Passes) {
  if (beginCompile())
    timeLegacyOptimizer(Passes, unitsOfContext);
}

template <typename IRUnit>
static Error parseAndRun(PassBuilder &Builder, StringRef Pipeline, bool Verify,
                         IRUnit &IR, AnalysisManager<IRUnit> &Analyses) {
  PassManager<IRUnit> Passes;
  if (Verify)
    Passes.addPass(VerifierPass());
  if (Error Err = Builder.parsePassPipeline(Passes, Pipeline))
    return Err;
  Passes.run(IR, Analyses);
  return Error::success();
}

/// LLVM's own function makes its PassBuilder where no preload can reach it.
/// This takes the same steps, through calls that the preload does see.
static void *runPasses(Module *M, Function *F, const char *Pipeline,
                       TargetMachine *Machine, const void *Given) {
  const auto &Options = *static_cast<const PassBuilderOptions *>(Given);
  PassInstrumentationCallbacks Callbacks;
  PassBuilder Builder(Machine, Options.Tuning, {}, &Callbacks);

  LoopAnalysisManager OfLoops;
  FunctionAnalysisManager OfFunctions;
  CGSCCAnalysisManager OfSCCs;
  ModuleAnalysisManager OfModules;
#if LLVM_VERSION_MAJOR >= 20
  if (Options.AAPipeline) {
    AAManager Aliases;
    if (Error Err = Builder.parseAAPipeline(Aliases, Options.AAPipeline))
      return wrap(std::move(Err));
    OfFunctions.registerPass([&] { return std::move(Aliases); });
  }
#endif
  Builder.registerLoopAnalyses(OfLoops);
  Builder.registerFunctionAnalyses(OfFunctions);
  Builder.registerCGSCCAnalyses(OfSCCs);
  Builder.registerModuleAnalyses(OfModules);
  Builder.crossRegisterProxies(OfLoops, OfFunctions, OfSCCs, OfModules);

#if LLVM_VERSION_MAJOR >= 16
  StandardInstrumentations Standard(F ? F->getContext() : M->getContext(),
                                    Options.DebugLogging, Options.VerifyEach);
#else
  StandardInstrumentations Standard(Options.DebugLogging, Options.VerifyEach);
#endif
#if LLVM_VERSION_MAJOR >= 17
  Standard.registerCallbacks(Callbacks, &OfModules);
#else
  Standard.registerCallbacks(Callbacks, &OfFunctions);
#endif

  bool Verify = Options.VerifyEach;
  return wrap(F ? parseAndRun(Builder, Pipeline, Verify, *F, OfFunctions)
                : parseAndRun(Builder, Pipeline, Verify, *M, OfModules));
}

static uint64_t enterCall(TimedCall Which) {
  static constexpr phasetime::Phase BuildPipeline("build pipeline", PassGroup),
      LookUpSymbol("look up symbol", CodeGenGroup);
  if (!beginCompile())
    return InactiveToken;
  return enter(Which == TimedCall::BuildPipeline ? BuildPipeline
                                                 : LookUpSymbol);
}

static void leaveCall(uint64_t Entered) {
  if (namesScope(Entered))
    leave(Entered);
}

const PreloadHooks *phasetime::detail::phasetimeInstallPreload() {
  static constexpr PreloadHooks Hooks = {
      attachToAnalyses<ModuleAnalysisManager>,
      attachToAnalyses<CGSCCAnalysisManager>,
      attachToAnalyses<FunctionAnalysisManager>,
      attachToAnalyses<LoopAnalysisManager>,
      attachToLegacy,
      runPasses,
      enterCall,
      leaveCall,
      finishTiming};
  timeAllCodeGen();
  return &Hooks;
}
