//===- MLIRTest.cpp - MLIR's timers as phases -----------------------------===//

#include "phasetime/Adapters/MLIR.h"

#include "../Tree.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "phasetime/Record/Scope.h"
#include "llvm/Support/ThreadPool.h"
#include "gtest/gtest.h"

using namespace phasetime;

/// Runs two passes on each of 64 nested modules; with no pool for 0 threads.
static Profile runPipeline(unsigned NumThreads) {
  llvm::DefaultThreadPool Pool(llvm::hardware_concurrency(NumThreads));
  mlir::MLIRContext Context(mlir::MLIRContext::Threading::DISABLED);
  if (NumThreads)
    Context.setThreadPool(Pool);
  std::string Source;
  for (int I = 0; I < 64; ++I)
    Source += "module {}\n";
  auto Module = mlir::parseSourceString<mlir::ModuleOp>(Source, &Context);

  return recordSteps([&] {
    PHASETIME_SCOPE("lower");
    mlir::PassManager Passes(&Context);
    Passes.addNestedPass<mlir::ModuleOp>(mlir::createCSEPass());
    Passes.addNestedPass<mlir::ModuleOp>(mlir::createCanonicalizerPass());
    Passes.addPass(mlir::createSymbolDCEPass());
    Passes.enableTiming(createTimingManager());
    EXPECT_TRUE(succeeded(Passes.run(*Module)));
  });
}

TEST(MLIR, GivesTheSameTreeForAnyNumberOfThreads) {
  for (unsigned NumThreads : {0, 1, 2, 8}) {
    SCOPED_TRACE(NumThreads);
    Profile P = runPipeline(NumThreads);
    EXPECT_EQ(outline(P), "lower 1\n"
                          "  Pipeline Collection : ['builtin.module'] 1\n"
                          "    'builtin.module' Pipeline 64\n"
                          "      CSE 64\n"
                          "        DominanceInfo 64\n"
                          "      Canonicalizer 64\n"
                          "  SymbolDCE 1\n");
    EXPECT_EQ(P.Misuse.total(), 0u);
    EXPECT_EQ(P.groupTotalNs("analysis"), 64000000u);
    // Waiting for the pool is no work.
    const PhaseTotals *Waiter =
        P.find("Pipeline Collection : ['builtin.module']", "mlir");
    ASSERT_TRUE(Waiter);
    EXPECT_EQ(Waiter->SelfNs, 0u);
  }
}

TEST(MLIR, TimesTheHostsOwnScopes) {
  Profile P = recordSteps([] {
    auto Manager = createTimingManager();
    mlir::TimingScope Root = Manager->getRootScope();
    mlir::TimingScope Parser = Root.nest("Parser");
    Parser.nest("Lexer").stop();
    Parser.stop();
    Root.nest("Output").stop();
  });
  EXPECT_EQ(outline(P), "Output 1\nParser 1\n  Lexer 1\n");
}

TEST(MLIR, HandsOutNullTimersWhenOff) {
  EXPECT_FALSE(createTimingManager()->getRootTimer());
}
