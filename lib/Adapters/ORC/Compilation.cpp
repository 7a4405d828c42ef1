//===- Compilation.cpp - One module's way through the JIT -----------------===//

#include "Adapters/ORC/Compilation.h"

#include "Profile/Words.h"
#include "phasetime/Record/Control.h"
#include "phasetime/Record/Counter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace phasetime::detail {

static constexpr Phase Optimize(OptimizePhaseName, JITGroup);
static constexpr Phase Codegen(CodeGenPhaseName, JITGroup);
static constexpr Phase CodegenFunction(FunctionCodeGenPhaseName, JITGroup);
static constexpr Phase Link("link", JITGroup);

static constexpr Counter NumModules("modules", JITGroup, "Modules compiled");
static constexpr Counter NumFunctions("functions", JITGroup,
                                      "Functions compiled");
static constexpr Counter NumBytes("object-bytes", JITGroup,
                                  "Bytes of object code emitted");

/// The compilation whose code the calling thread is generating.
static thread_local Compilation *Generating = nullptr;

static auto definedFunctions(const Module &M) {
  return make_filter_range(
      M, [](const Function &F) { return !F.isDeclarationForLinker(); });
}

Compilation::~Compilation() {
  if (LinkScope) {
    runLink();
    LinkScope.reset();
    parkLink();
  }
  if (OnlyFunction)
    OnlyFunction->finish(Result);
}

void Compilation::chooseUnits(const Module &M) {
  auto Defined = definedFunctions(M);
  if (std::exchange(UnitsChosen, true) || !isRecording() ||
      !hasSingleElement(Defined))
    return;
  OnlyFunction.emplace(*Defined.begin(), M.getSourceFileName());
}

Scope Compilation::enter(const Phase &Stage) {
  return OnlyFunction ? Scope(Stage, *OnlyFunction) : Scope(Stage);
}

Error Compilation::optimize(Module &M, function_ref<Error()> Body) {
  chooseUnits(M);
  BorrowedUnits Lent(OnlyFunction ? nullptr : &Functions);
  Scope Timer = enter(Optimize);
  Error Err = Body();
  if (Err) {
    setFailed();
    Functions.finishAll(Result);
  }
  return Err;
}

Compilation::Object Compilation::codegen(Module &M,
                                         function_ref<Object()> Body) {
  chooseUnits(M);
  if (isRecording())
    hookCodeGen(planCodeGen);
  SaveAndRestore<Compilation *> Nest(Generating, this);
  Scope Timer = enter(Codegen);
  Object Code = Body();
  Timer.end();

  if (!Code)
    setFailed();
  Functions.finishAll(Result);
  if (!Code || !isRecording())
    return Code;

  NumModules.add();
  NumBytes.add((*Code)->getBufferSize());
  uint64_t NumInstructions = 0;
  for (const Function &F : definedFunctions(M)) {
    NumFunctions.add();
    NumInstructions += OnlyFunction ? sizeOf(F) : 0;
  }
  if (OnlyFunction)
    OnlyFunction->setOutputSize(NumInstructions);
  return Code;
}

std::optional<PipelinePlan> Compilation::planCodeGen(const Module &) {
  if (!Generating || !isRecording())
    return std::nullopt;
  PipelinePlan Plan;
  Plan.TimeWhole = false;
  if (!Generating->OnlyFunction) {
    Plan.FindUnits = [Units = &Generating->Functions](const Function &) {
      return Units;
    };
    Plan.PerFunction = &CodegenFunction;
  }
  return Plan;
}

void Compilation::runLink() {
  if (std::exchange(LinkRunning, true))
    return;
  LinkFiber.resume();
  if (!LinkScope)
    LinkScope.emplace(enter(Link));
}

void Compilation::parkLink() {
  if (std::exchange(LinkRunning, false))
    LinkFiber.park();
}

} // namespace phasetime::detail
