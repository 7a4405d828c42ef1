//===- CodeGenTest.cpp - A compiler that drives its own code generator ----===//

#include "phasetime/Adapters/CodeGen.h"

#include "../Tree.h"
#include "phasetime/Adapters/Passes.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace phasetime;

namespace {

struct IdlePass : PassInfoMixin<IdlePass> {
  static StringRef name() { return "IdlePass"; }
  static PreservedAnalyses run(Function &, FunctionAnalysisManager &) {
    return PreservedAnalyses::all();
  }
};

class OwnCodeGen : public testing::Test {
protected:
  OwnCodeGen() {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    Machine = cantFail(cantFail(orc::JITTargetMachineBuilder::detectHost())
                           .createTargetMachine());
    SMDiagnostic Problem;
    M = parseAssemblyString("define void @f() { ret void }"
                            "define void @g() { ret void }",
                            Problem, Context);
    M->setDataLayout(Machine->createDataLayout());
  }

  void optimize() {
    PassInstrumentationCallbacks Callbacks;
    timePasses(Callbacks);
    FunctionAnalysisManager Analyses;
    Analyses.registerPass(
        [&] { return PassInstrumentationAnalysis(&Callbacks); });
    FunctionPassManager Passes;
    Passes.addPass(IdlePass());
    for (Function &F : *M)
      Passes.run(F, Analyses);
  }

  /// Calls timeCodeGen() as often as asked, before and after adding the passes.
  std::string emit(int CallsBefore, int CallsAfter) {
    SmallString<0> Bytes;
    raw_svector_ostream Out(Bytes);
    legacy::PassManager Passes;
    for (int I = 0; I < CallsBefore; ++I)
      timeCodeGen(Passes);
    MCContext *Unused;
    EXPECT_FALSE(Machine->addPassesToEmitMC(Passes, Unused, Out));
    for (int I = 0; I < CallsAfter; ++I)
      timeCodeGen(Passes);
    Passes.run(*M);
    return Bytes.str().str();
  }

  static Figure countOf(const Profile &P, std::string_view Name) {
    const PhaseTotals *Found = P.find(Name, "codegen");
    return Found ? Found->Count : std::nullopt;
  }

  LLVMContext Context;
  std::unique_ptr<TargetMachine> Machine;
  std::unique_ptr<Module> M;
};

TEST_F(OwnCodeGen, TimesEachPassOnceAndChangesNoByte) {
  std::string Plain = emit(0, 0);
  for (std::pair Calls : {std::pair(1, 0), {0, 1}, {1, 1}}) {
    Profile P =
        recordSteps([&] { EXPECT_EQ(emit(Calls.first, Calls.second), Plain); });
    EXPECT_EQ(countOf(P, "code generation"), 1u);
    EXPECT_EQ(countOf(P, "Free MachineFunction"), 2u);
    EXPECT_EQ(P.Units.size(), 2u);
    EXPECT_EQ(P.Misuse.total(), 0u);
  }
}

TEST_F(OwnCodeGen, SharedUnitsHoldBothPipelines) {
  Profile P = recordSteps([&] {
    SharedFunctionUnits Units;
    optimize();
    emit(1, 0);
  });
  ASSERT_EQ(P.Units.size(), 2u);
  std::set<std::string> Groups;
  for (const PhaseDuration &Part : P.Units[0].Phases)
    Groups.insert(P.Phases[Part.Phase].Group);
  EXPECT_EQ(Groups, (std::set<std::string>{"codegen", "pass"}));
}

TEST_F(OwnCodeGen, OtherwiseEachPipelineHasItsOwnUnits) {
  Profile P = recordSteps([&] {
    optimize();
    emit(1, 0);
  });
  EXPECT_EQ(P.Units.size(), 4u);
}

} // namespace
