//===- ORCTest.cpp - Timing JITs that are not phasetime-jit ---------------===//

#include "phasetime/Adapters/ORC.h"

#include "../Tree.h"
#include "Adapters/ORC/Compat.h"
#include "phasetime/Record/Scope.h"
#include "phasetime/Record/Unit.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/ExecutionEngine/Orc/RTDyldObjectLinkingLayer.h"
#include "llvm/ExecutionEngine/SectionMemoryManager.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace llvm::orc;
using namespace phasetime;
using namespace phasetime::detail;

namespace {

class ORC : public testing::Test {
protected:
  ORC() {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    Builder.setJITTargetMachineBuilder(
        cantFail(JITTargetMachineBuilder::detectHost()));
    Builder.setPlatformSetUp(setUpInactivePlatform);
    preferJITLink(Builder);
  }

  static ThreadSafeModule parse(StringRef Source) {
    auto Context = std::make_unique<LLVMContext>();
    SMDiagnostic Problem;
    auto M = parseAssemblyString(Source, Problem, *Context);
    return {std::move(M), std::move(Context)};
  }

  static void add(LLJIT &JIT, StringRef Source) {
    cantFail(JIT.addIRModule(parse(Source)));
  }

  /// Runs a function whose link needs another module compiled.
  Profile runTwoModules(ModuleOptimizer Optimize = nullptr,
                        const char *HiddenGroup = "codegen") {
    auto Run = [&] {
      auto JIT = cantFail(createTimedJIT(Builder, Optimize));
      add(*JIT, "define i32 @callee() { ret i32 7 }");
      add(*JIT, "declare i32 @callee() define i32 @caller() {"
                "  %x = call i32 @callee() ret i32 %x }");
      PHASETIME_SCOPE("ask");
      EXPECT_EQ(toFunction<int()>(cantFail(JIT->lookup("caller")))(), 7);
      joinCompileThreads(*JIT);
    };
    return recordSteps(Run, HiddenGroup);
  }

  LLJITBuilder Builder;
};

TEST_F(ORC, ALinkDoesNotIncludeTheCompilesThatItWaitsFor) {
  Profile P = runTwoModules([](Module &) { return Error::success(); });
  EXPECT_EQ(outline(P), "ask 1\n"
                        "  materialize 2\n"
                        "    codegen 2\n"
                        "    link 2\n"
                        "    optimize 2\n");
  EXPECT_EQ(P.Misuse.total(), 0u);
  ASSERT_EQ(P.Units.size(), 2u);
  EXPECT_EQ(P.Units[0].Phases.size(), 3u);
  EXPECT_EQ(P.Units[1].Phases.size(), 3u);
}

TEST_F(ORC, ALinkMayEndOnAnotherThread) {
  Builder.setNumCompileThreads(2);
  Profile P = runTwoModules();
  EXPECT_EQ(outline(P), "ask 1\n"
                        "  materialize 2\n"
                        "    codegen 2\n"
                        "    link 2\n");
  EXPECT_EQ(P.Misuse.total(), 0u);
  EXPECT_EQ(P.Units.size(), 2u);
}

// A lazy JIT links a local function with its caller, and renames it.
TEST_F(ORC, ACallerIsNotReadyBeforeItsCallee) {
  for (int Round = 0; Round < 10; ++Round) {
    LLLazyJITBuilder Lazy;
    Lazy.setJITTargetMachineBuilder(*Builder.JTMB);
    Lazy.setPlatformSetUp(setUpInactivePlatform).setNumCompileThreads(1);
    preferJITLink(Lazy);
    Profile P = recordSteps([&] {
      auto JIT = cantFail(createTimedJIT(Lazy));
      cantFail(JIT->addLazyIRModule(parse(
          "define internal i32 @callee() { ret i32 7 }"
          "define i32 @caller() { %x = call i32 @callee() ret i32 %x }")));
      EXPECT_EQ(toFunction<int()>(cantFail(JIT->lookup("caller")))(), 7);
      joinCompileThreads(*JIT);
    });
    ASSERT_EQ(P.Units.size(), 2u);
    EXPECT_EQ(P.Units[0].Name, "callee");
    EXPECT_EQ(P.Units[1].Name, "caller");
  }
}

TEST_F(ORC, KeepsTheHostsCompilerAndLinker) {
  bool MadeCompiler = false;
  Builder.setCompileFunctionCreator([&](JITTargetMachineBuilder Target) {
    MadeCompiler = true;
    return std::make_unique<ConcurrentIRCompiler>(std::move(Target));
  });
  Builder.setObjectLinkingLayerCreator([](ExecutionSession &Session,
                                          auto &...) {
    return std::make_unique<RTDyldObjectLinkingLayer>(Session, [](auto &...) {
      return std::make_unique<SectionMemoryManager>();
    });
  });
  Profile P = runTwoModules(nullptr, /*HiddenGroup=*/nullptr);
  EXPECT_TRUE(MadeCompiler);
  EXPECT_EQ(P.Misuse.total(), 0u);
  ASSERT_TRUE(P.find("link", "jit"));
  EXPECT_EQ(P.find("link", "jit")->Count, 2u);
  EXPECT_EQ(P.find("codegen", "jit")->Count, 2u);
  ASSERT_TRUE(P.find("Free MachineFunction", "codegen"));
  EXPECT_EQ(P.find("Free MachineFunction", "codegen")->Count, 2u);
}

TEST_F(ORC, TheHostMayDescribeAFunctionsUnit) {
  Profile P = runTwoModules([](Module &) {
    currentFunctionUnit()->setInputSize(99);
    return Error::success();
  });
  ASSERT_EQ(P.Units.size(), 2u);
  EXPECT_EQ(P.Units[0].InputSize, 99u);
  EXPECT_EQ(currentFunctionUnit(), nullptr);
}

TEST_F(ORC, AUnitThatTheHostFinishesKeepsItsSubject) {
  Profile P = runTwoModules([](Module &) {
    currentFunctionUnit()->finish(Outcome::Failed, "too large");
    return Error::success();
  });
  ASSERT_EQ(P.Units.size(), 2u);
  EXPECT_EQ(P.Units[0].Reason, "too large");
  EXPECT_EQ(P.Subjects.size(), 2u);
}

TEST_F(ORC, AnAttributeGivesTheKindOfUnit) {
  Profile P = recordSteps([&] {
    auto JIT = cantFail(createTimedJIT(Builder));
    add(*JIT, R"(define void @f() "phasetime-kind"="baseline" { ret void })");
    cantFail(JIT->lookup("f"));
  });
  ASSERT_EQ(P.Units.size(), 1u);
  EXPECT_EQ(P.Units[0].Kind, "baseline");
}

TEST_F(ORC, CountsAFailedCompile) {
  Profile P = recordSteps([&] {
    auto JIT = cantFail(createTimedJIT(Builder, [](Module &) {
      return createStringError(inconvertibleErrorCode(), "refused");
    }));
    std::string Reported;
    JIT->getExecutionSession().setErrorReporter(
        [&](Error Err) { Reported = toString(std::move(Err)); });
    add(*JIT, "define void @f() { ret void }");
    EXPECT_TRUE(errorToBool(JIT->lookup("f").takeError()));
    EXPECT_EQ(Reported, "refused");
  });
  ASSERT_EQ(P.Units.size(), 1u);
  EXPECT_EQ(P.Units[0].Result, Outcome::Failed);
}

TEST_F(ORC, RefusesTheHostsProcessControl) {
  Builder.EPC = cantFail(SelfExecutorProcessControl::Create());
  EXPECT_EQ(toString(createTimedJIT(Builder).takeError()),
            "createTimedJIT makes the JIT's session and process control, but "
            "the builder already has one");
}

} // namespace
