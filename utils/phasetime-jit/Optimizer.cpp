//===- Optimizer.cpp - The IR pipeline, within a budget -------------------===//

#include "Optimizer.h"

#include "phasetime/Adapters/Passes.h"
#include "phasetime/Record/Counter.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"

using namespace llvm;

namespace phasetime::jit {

static constexpr Counter
    NumOverBudget("over-budget", "jit",
                  "Modules that fell back to -O0 for want of budget");

void CompileBudget::beginCompile() {
  std::lock_guard<std::mutex> Lock(Mutex);
  ++NumCompiling;
  Timer.start();
}

void CompileBudget::endCompile() {
  std::lock_guard<std::mutex> Lock(Mutex);
  if (--NumCompiling == 0)
    Timer.stop();
}

bool CompileBudget::isSpent() {
  std::lock_guard<std::mutex> Lock(Mutex);
  return Timer.seconds() >= Limit;
}

static void runPipeline(Module &M, TargetMachine &Target, unsigned Level,
                        CompileBudget *Budget) {
  PassInstrumentationCallbacks Callbacks;
  timePasses(Callbacks);

  OptNoneInstrumentation SkipOptNone(/*DebugLogging=*/false);
  SkipOptNone.registerCallbacks(Callbacks);
  if (Budget)
    Callbacks.registerShouldRunOptionalPassCallback(
        [Budget](StringRef, const Any &) { return !Budget->isSpent(); });

  PipelineTuningOptions Tuning;
  Tuning.LoopVectorization = Tuning.SLPVectorization = Level > 1;
  PassBuilder Builder(&Target, Tuning, /*PGOOpt=*/{}, &Callbacks);
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager SCCs;
  ModuleAnalysisManager Modules;
  Builder.registerLoopAnalyses(Loops);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerCGSCCAnalyses(SCCs);
  Builder.registerModuleAnalyses(Modules);
  Builder.crossRegisterProxies(Loops, Functions, SCCs, Modules);

  const OptimizationLevel Levels[] = {
      OptimizationLevel::O0, OptimizationLevel::O1, OptimizationLevel::O2,
      OptimizationLevel::O3};
  ModulePassManager Pipeline =
      Level == 0 ? Builder.buildO0DefaultPipeline(Levels[0])
                 : Builder.buildPerModuleDefaultPipeline(Levels[Level]);
  Pipeline.run(M, Modules);
}

static void markUnoptimized(Module &M) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    for (auto Excluded : {Attribute::AlwaysInline, Attribute::MinSize,
                          Attribute::OptimizeForSize})
      F.removeFnAttr(Excluded);
    F.addFnAttr(Attribute::NoInline);
    F.addFnAttr(Attribute::OptimizeNone);
  }
}

void optimize(Module &M, TargetMachine &Target, unsigned Level,
              CompileBudget *Budget) {
  if (Level == 0 || !Budget)
    return runPipeline(M, Target, Level, nullptr);

  if (Budget->isSpent())
    runPipeline(M, Target, 0, nullptr);
  else
    runPipeline(M, Target, Level, Budget);
  if (Budget->isSpent()) {
    markUnoptimized(M);
    NumOverBudget.add();
  }
}

} // namespace phasetime::jit
