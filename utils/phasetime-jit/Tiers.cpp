//===- Tiers.cpp - Recompiling the functions that get hot -----------------===//

#include "Tiers.h"
#include "Adapters/ORC/Compat.h"
#include "Extract.h"
#include "Program.h"

#include "phasetime/Adapters/ORC.h"
#include "phasetime/PhaseTime.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cerrno>

using namespace llvm;
using namespace llvm::orc;
using namespace phasetime::detail;
using std::chrono::steady_clock;

namespace phasetime::jit {

static constexpr const char *BaselineKind = "baseline";
static constexpr const char *OptimizedKind = "optimized";
/// The attribute from which a function's unit takes its kind.
static constexpr const char *KindAttribute = "phasetime-kind";

/// In instructions. A larger function would hold up all the others.
static constexpr unsigned MaxOptimizedSize = 50000;

static constexpr Gauge QueueLength("queue-length", "jit",
                                   "Hot functions waiting to be optimised");

namespace {

/// Defines the symbols that optimised code needs as the baseline JIT has them,
/// so that both tiers share one copy of the program's data and stubs.
class BaselineSymbols final : public DefinitionGenerator {
public:
  explicit BaselineSymbols(LLJIT &Baseline) : Baseline(Baseline) {}

  Error tryToGenerate(LookupState &, LookupKind, JITDylib &Imports,
                      JITDylibLookupFlags,
                      const SymbolLookupSet &Needed) override {
    ExecutionSession &Session = Baseline.getExecutionSession();
    SymbolLookupSet Wanted;
    for (const auto &Symbol : Needed)
      Wanted.add(Session.intern(*Symbol.first),
                 SymbolLookupFlags::WeaklyReferencedSymbol);
    JITDylibSearchOrder Order = Baseline.getMainJITDylib().withLinkOrderDo(
        [](const JITDylibSearchOrder &Own) { return Own; });
    Expected<SymbolMap> Found = Session.lookup(Order, Wanted);
    if (!Found)
      return Found.takeError();

    SymbolMap Same;
    for (const auto &Symbol : *Found)
      Same[Imports.getExecutionSession().intern(*Symbol.first)] = {
          Symbol.second.getAddress(), JITSymbolFlags::Exported};
    return Same.empty() ? Error::success()
                        : Imports.define(absoluteSymbols(std::move(Same)));
  }

private:
  LLJIT &Baseline;
};

} // namespace

Tiers::Tiers(Module &Program, unsigned HotThreshold)
    : HotThreshold(HotThreshold) {
  PHASETIME_SCOPE("copy program", "jit");
  for (GlobalValue &Global : Program.global_values())
    if (Global.hasLocalLinkage())
      exportGlobal(Global);
  for (Function &F : Program) {
    if (F.isDeclarationForLinker())
      continue;
    auto &Entry = *Methods.try_emplace(F.getName()).first;
    Method &M = Entry.getValue();
    M.Owner = this;
    M.Name = Entry.getKey();
    M.Size = F.getInstructionCount();
    if (!canBeCopied(F))
      M.Refusal = "cannot be copied";
    else if (M.Size > MaxOptimizedSize)
      M.Refusal = "too large";
    // clang -O0 gives every function these two, but here the heat decides.
    if (F.hasOptNone()) {
      F.removeFnAttr(Attribute::OptimizeNone);
      F.removeFnAttr(Attribute::NoInline);
    }
    F.addFnAttr(KindAttribute, OptimizedKind);
  }
  raw_svector_ostream OS(Bitcode);
  WriteBitcodeToFile(Program, OS);
  for (Function &F : Program)
    if (!F.isDeclarationForLinker())
      F.addFnAttr(KindAttribute, BaselineKind);
}

void Tiers::shareStubs(LLLazyJITBuilder &Builder, const Triple &Target) {
  Builder.setIndirectStubsManagerBuilder([this, Target] {
    auto Manager = createLocalIndirectStubsManagerBuilder(Target)();
    Stubs = Manager.get();
    return Manager;
  });
}

static Type *pointerTo(FunctionType *Callee) {
#if LLVM_VERSION_MAJOR < 17
  return PointerType::getUnqual(Callee);
#else
  return PointerType::getUnqual(Callee->getContext());
#endif
}

/// Returns the instructions that begin another turn of a loop of \p F.
static SmallVector<Instruction *> loopEnds(Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Edges;
  FindFunctionBackedges(F, Edges);
  SmallVector<Instruction *> Ends;
  for (const auto &Edge : Edges)
    Ends.push_back(const_cast<Instruction *>(Edge.first->getTerminator()));
  return Ends;
}

/// A recursive call does not go through the stub, so it gets its own way to
/// \p Optimized, which may be null.
static void redirectRecursion(Function &F, Value *Optimized) {
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || Call->getCalledOperand() != &F)
      continue;
    IRBuilder<> Builder(Call);
    Call->setCalledOperand(
        Builder.CreateSelect(Builder.CreateIsNull(Optimized), &F, Optimized));
  }
}

void Tiers::prepareBaseline(Module &M) {
  for (Function &F : M) {
    auto It = Methods.find(F.getName());
    if (F.isDeclarationForLinker() || It == Methods.end() ||
        F.hasFnAttribute(Attribute::Naked))
      continue;
    auto *WarmType =
        FunctionType::get(F.getType(), {F.getType()}, /*isVarArg=*/false);
    auto CallWarm = [&](Instruction *Before) {
      return IRBuilder<>(Before).CreateCall(
          WarmType,
          constantAddress(reinterpret_cast<void *>(&warm), pointerTo(WarmType)),
          {constantAddress(&It->getValue(), F.getType())});
    };
    for (Instruction *End : loopEnds(F))
      CallWarm(End);
    redirectRecursion(F, CallWarm(&F.getEntryBlock().front()));
  }
}

void Tiers::prepareOptimized(Module &M) {
  Unit *Work = currentFunctionUnit();
  for (Function &F : M) {
    if (!Work || F.isDeclarationForLinker())
      continue;
    if (const auto &Wait = Methods.find(F.getName())->getValue().QueueWait)
      Work->setQueueWait(*Wait);
  }
}

void Tiers::start(LLJIT &BaselineJIT, LLJIT &OptimizingJIT, bool InForeground) {
  Baseline = &BaselineJIT;
  Optimizing = &OptimizingJIT;
  Imports = &Optimizing->getExecutionSession().createBareJITDylib("imports");
  Imports->addGenerator(std::make_unique<BaselineSymbols>(*Baseline));
  if (InForeground)
    return;
  std::lock_guard<std::mutex> Lock(Mutex);
  Thread = std::thread([this] { serve(); });
}

void *Tiers::warm(Method *M) {
  unsigned Threshold = M->Owner->HotThreshold;
  if (M->Heat.load(std::memory_order_relaxed) < Threshold &&
      M->Heat.fetch_add(1) + 1 == Threshold)
    M->Owner->request(*M);
  return M->OptimizedCode.load(std::memory_order_acquire);
}

void Tiers::request(Method &M) {
  SaveAndRestore<int> ProgramsErrno(errno);
  if (M.Refusal)
    return abandon(M, M.Refusal);
  std::unique_lock<std::mutex> Lock(Mutex);
  if (!Thread.joinable()) {
    Lock.unlock();
    return recompile(M);
  }
  M.QueuedAt = steady_clock::now();
  Queue.push_back(&M);
  QueueLength.set(Queue.size());
  Changed.notify_one();
}

void Tiers::serve() {
  setThreadName("optimizer");
  for (;;) {
    std::unique_lock<std::mutex> Lock(Mutex);
    Changed.wait(Lock, [this] { return !Queue.empty() || !Thread.joinable(); });
    if (!Thread.joinable())
      return;
    Method &M = *Queue.front();
    Queue.pop_front();
    QueueLength.set(Queue.size());
    Lock.unlock();
    M.QueueWait = steady_clock::now() - M.QueuedAt;
    recompile(M);
  }
}

void Tiers::stopThread(const char *Reason) {
  std::unique_lock<std::mutex> Lock(Mutex);
  std::thread Ending = std::move(Thread);
  if (!Ending.joinable())
    return;
  std::deque<Method *> Waiting = std::exchange(Queue, {});
  QueueLength.set(0);
  Lock.unlock();
  Changed.notify_one();
  for (Method *M : Waiting) {
    M->QueueWait = steady_clock::now() - M->QueuedAt;
    abandon(*M, Reason);
  }
  Ending.join();
}

void Tiers::abandon(const Method &M, const char *Reason) {
  // As an optimized unit of no time, it would pull the percentiles down.
  Unit Work(M.Name, "skipped");
  Work.setInputSize(M.Size);
  if (M.QueueWait)
    Work.setQueueWait(*M.QueueWait);
  Work.finish(Outcome::Abandoned, Reason);
}

void Tiers::recompile(Method &M) {
  PHASETIME_SCOPE("recompile", "jit");
  if (Error Err = compileAndRedirect(M))
    errs() << ("phasetime-jit: warning: '" + M.Name +
               "' stays unoptimised: " + toString(std::move(Err)) + "\n")
                  .str();
}

Error Tiers::compileAndRedirect(Method &M) {
  auto Stub = Baseline->lookup(M.Name);
  if (!Stub)
    return Stub.takeError();
  Expected<ThreadSafeModule> IR =
      extractFunction({{Bitcode.data(), Bitcode.size()}, M.Name}, M.Name,
                      reinterpret_cast<void *>(toFunction<void()>(*Stub)));
  if (!IR)
    return IR.takeError();

  // In a library of its own, it cannot hide its stub from other functions.
  JITDylib &Home = Optimizing->getExecutionSession().createBareJITDylib(
      ("optimized " + M.Name).str());
  Home.addToLinkOrder(*Imports);
  if (Error Err = Optimizing->addIRModule(Home, std::move(*IR)))
    return Err;
  auto Symbol = Optimizing->lookup(Home, M.Name);
  if (!Symbol)
    return Symbol.takeError();
  auto *Code = reinterpret_cast<void *>(toFunction<void()>(*Symbol));
  M.OptimizedCode.store(Code, std::memory_order_release);
  return Stubs->updatePointer(Baseline->mangle(M.Name), toOrcAddress(Code));
}

} // namespace phasetime::jit
