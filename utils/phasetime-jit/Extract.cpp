//===- Extract.cpp - One function as a module of its own ------------------===//

#include "Extract.h"

#include "phasetime/Record/Scope.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Transforms/IPO/FunctionImport.h"

using namespace llvm;

namespace phasetime::jit {

/// In instructions before optimisation: the largest callee to copy, and the
/// most that all copies may have together.
static constexpr unsigned MaxCalleeSize = 300;
static constexpr unsigned MaxCopiedSize = 3000;

bool canBeCopied(const Function &F) {
  return !F.hasFnAttribute(Attribute::Naked) &&
         none_of(F, [](const BasicBlock &B) { return B.hasAddressTaken(); });
}

Constant *constantAddress(const void *Address, Type *Pointer) {
  Type *Integer = Type::getIntNTy(Pointer->getContext(), 8 * sizeof(Address));
  return ConstantExpr::getIntToPtr(
      ConstantInt::get(Integer, reinterpret_cast<uintptr_t>(Address)), Pointer);
}

void setKnownAddress(Function &F, const void *Address) {
  F.replaceUsesWithIf(constantAddress(Address, F.getType()), [](Use &U) {
    if (auto *Call = dyn_cast<CallBase>(U.getUser()))
      return !Call->isCallee(&U);
    return !isa<BlockAddress, GlobalAlias, GlobalIFunc>(U.getUser());
  });
}

/// Returns \p Root, and then the callees to copy, nearest first.
static Expected<SetVector<Function *>> chooseBodies(Function &Root) {
  if (Error Err = Root.materialize())
    return Err;
  SetVector<Function *> Bodies;
  Bodies.insert(&Root);
  unsigned Room = MaxCopiedSize;
  for (size_t Next = 0; Next != Bodies.size(); ++Next) {
    for (Instruction &I : instructions(*Bodies[Next])) {
      auto *Call = dyn_cast<CallBase>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (!Callee || Callee->isDeclaration() || Bodies.count(Callee) ||
          Callee->hasFnAttribute(Attribute::NoInline))
        continue;
      if (Error Err = Callee->materialize())
        return Err;
      unsigned Size = Callee->getInstructionCount();
      if (Size > std::min(Room, MaxCalleeSize) || !canBeCopied(*Callee))
        continue;
      Room -= Size;
      Bodies.insert(Callee);
    }
  }
  return Bodies;
}

/// Leaves the definition of everything but \p Root to the rest of the program.
static void declareOthers(Function &Root, const SetVector<Function *> &Bodies) {
  Module &M = *Root.getParent();
  M.setModuleInlineAsm("");
  std::vector<GlobalValue *> Globals;
  for (GlobalValue &Global : M.global_values())
    Globals.push_back(&Global);
  for (GlobalValue *Global : Globals) {
    auto *Variable = dyn_cast<GlobalVariable>(Global);
    if (Global == &Root)
      Global->setLinkage(GlobalValue::ExternalLinkage);
    else if (Variable ? Variable->isConstant() &&
                            Variable->hasDefinitiveInitializer() &&
                            !Variable->hasAppendingLinkage()
                      : Bodies.count(dyn_cast<Function>(Global)))
      Global->setLinkage(GlobalValue::AvailableExternallyLinkage);
    else if (!Global->isDeclaration() && !convertToDeclaration(*Global))
      Global->eraseFromParent();
  }
  // The rest may lie far from this code.
  for (GlobalValue &Global : M.global_values()) {
    Global.setVisibility(GlobalValue::DefaultVisibility);
    Global.setDSOLocal(&Global == &Root);
  }
}

Expected<orc::ThreadSafeModule>
extractFunction(MemoryBufferRef Bitcode, StringRef Name, const void *Address) {
  PHASETIME_SCOPE("extract", "jit");
  auto Context = std::make_unique<LLVMContext>();
  Expected<std::unique_ptr<Module>> M = getLazyBitcodeModule(Bitcode, *Context);
  if (!M)
    return M.takeError();
  Function &Root = *(*M)->getFunction(Name);
  Expected<SetVector<Function *>> Bodies = chooseBodies(Root);
  if (!Bodies)
    return Bodies.takeError();
  declareOthers(Root, *Bodies);
  if (Error Err = (*M)->materializeAll())
    return Err;

  setKnownAddress(Root, Address);
  return orc::ThreadSafeModule(std::move(*M), std::move(Context));
}

} // namespace phasetime::jit
