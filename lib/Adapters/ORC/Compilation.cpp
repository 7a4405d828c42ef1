//===- Compilation.cpp - One module's way through the JIT -----------------===//

#include "Adapters/ORC/Compilation.h"

#include "phasetime/Record/Control.h"
#include "phasetime/Record/Counter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace phasetime::detail {

static constexpr Phase Optimize("optimize", "jit");
static constexpr Phase Codegen("codegen", "jit");
static constexpr Phase CodegenFunction("codegen function", "jit");
static constexpr Phase Link("link", "jit");

static constexpr Counter NumModules("modules", "jit", "Modules compiled");
static constexpr Counter NumFunctions("functions", "jit", "Functions compiled");
static constexpr Counter NumBytes("object-bytes", "jit",
                                  "Bytes of object code emitted");

namespace {

/// A pass that changes nothing, and calls back when a function reaches it.
class Marker final : public FunctionPass {
public:
  explicit Marker(std::function<void(Function &)> Notify)
      : FunctionPass(ID), Notify(std::move(Notify)) {}

  StringRef getPassName() const override { return "PhaseTime marker"; }
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
  }
  bool runOnFunction(Function &F) override {
    Notify(F);
    return false;
  }

private:
  static inline char ID = 0;
  std::function<void(Function &)> Notify;
};

/// The legacy pass manager has no callbacks, so this one puts markers around
/// each row of function passes, which a function goes through in one stretch.
class MarkingPassManager final : public legacy::PassManager {
public:
  /// Adds no markers if \p Units is null.
  explicit MarkingPassManager(FunctionUnits *Units) : Units(Units) {}

  void add(Pass *P) override {
    if (P->getPassKind() == PT_Function)
      beginRow();
    else if (P->getPassKind() != PT_Loop && !P->getAsImmutablePass())
      endRow();
    PassManager::add(P);
  }

  void endRow() {
    if (std::exchange(InRow, false))
      PassManager::add(new Marker([this](Function &) { Timer.reset(); }));
  }

private:
  void beginRow() {
    if (!Units || std::exchange(InRow, true))
      return;
    PassManager::add(new Marker([this](Function &F) {
      Timer.emplace(CodegenFunction, Units->get(F));
    }));
  }

  FunctionUnits *Units;
  bool InRow = false;
  std::optional<Scope> Timer;
};

} // namespace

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
  OnlyFunction.emplace(makeUnit(*Defined.begin()));
}

Scope Compilation::enter(const Phase &Stage) {
  return OnlyFunction ? Scope(Stage, *OnlyFunction) : Scope(Stage);
}

Error Compilation::optimize(Module &M, function_ref<Error()> Run) {
  chooseUnits(M);
  BorrowedUnits Lent(OnlyFunction ? nullptr : &Functions);
  Scope Timer = enter(Optimize);
  Error Err = Run();
  if (Err) {
    setFailed();
    Functions.finishAll(Result);
  }
  return Err;
}

Compilation::Object Compilation::codegen(Module &M,
                                         function_ref<Object()> Run) {
  chooseUnits(M);
  Scope Timer = enter(Codegen);
  Object Code = Run();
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
    NumInstructions += F.getInstructionCount();
  }
  if (OnlyFunction)
    OnlyFunction->setOutputSize(NumInstructions);
  return Code;
}

Compilation::Object Compilation::emitObject(Module &M, TargetMachine &Target) {
  SmallVector<char, 0> Bytes;
  {
    raw_svector_ostream Stream(Bytes);
    MarkingPassManager Passes(isRecording() && !OnlyFunction ? &Functions
                                                             : nullptr);
    MCContext *Context;
    if (Target.addPassesToEmitMC(Passes, Context, Stream))
      return createStringError(inconvertibleErrorCode(),
                               "the target cannot emit machine code");
    Passes.endRow();
    Passes.run(M);
  }
  return std::make_unique<SmallVectorMemoryBuffer>(
      std::move(Bytes), M.getModuleIdentifier() + "-jitted-objectbuffer",
      /*RequiresNullTerminator=*/false);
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
