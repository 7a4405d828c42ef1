// A C++ host is timed though its PassBuilder has no callbacks, and so are its
// legacy pass managers, however often they run. All charge one unit.
// REQUIRES: all
// RUN: %{cxx} -std=c++17 -fno-rtti -w %s -o %t %{with-llvm}
// RUN: %t %S/Inputs/program.ll >%t.plain
// RUN: %{timed} %t %S/Inputs/program.ll 2>%t.json | cmp - %t.plain
// RUN: %{describe} <%t.json | FileCheck %s

// CHECK-DAG: phase pass/InstSimplifyPass: count 2
// CHECK-DAG: phase pass/Early CSE: count 4
// CHECK-DAG: phase pass/Dead Code Elimination: count 4
// CHECK-DAG: phase analysis/Dominator Tree Construction: count 4
// CHECK-DAG: unit twice: succeeded, 3 to -, in {{.*}}InstSimplifyPass
// CHECK:     kind function: count 2

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Scalar.h"

using namespace llvm;

int main(int, char **Argv) {
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(Argv[1], Problem, Context);

  PassBuilder Builder;
  LoopAnalysisManager OfLoops;
  FunctionAnalysisManager OfFunctions;
  CGSCCAnalysisManager OfSCCs;
  ModuleAnalysisManager OfModules;
  Builder.registerFunctionAnalyses(OfFunctions);
  Builder.registerModuleAnalyses(OfModules);
  Builder.crossRegisterProxies(OfLoops, OfFunctions, OfSCCs, OfModules);
  ModulePassManager Passes;
  cantFail(Builder.parsePassPipeline(Passes, "function(instsimplify)"));
  Passes.run(*M, OfModules);

  legacy::FunctionPassManager OnFunction(M.get());
  OnFunction.add(createEarlyCSEPass());
  OnFunction.doInitialization();
  legacy::PassManager OnModule;
  OnModule.add(createDeadCodeEliminationPass());
  for (int Round = 0; Round != 2; ++Round) {
    for (Function &F : *M)
      OnFunction.run(F);
    OnModule.run(*M);
  }
  outs() << *M;
}
