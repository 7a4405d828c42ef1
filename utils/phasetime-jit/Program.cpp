//===- Program.cpp - Reading the program ----------------------------------===//

#include "Program.h"
#include "Report/MakeError.h"

#include "phasetime/Record/Scope.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

#include <map>

using namespace llvm;
using phasetime::detail::makeError;

namespace phasetime::jit {

static Expected<std::unique_ptr<Module>> parse(const std::string &Path,
                                               LLVMContext &Context) {
  PHASETIME_SCOPE("parse", "jit");
  SMDiagnostic Problem;
  if (std::unique_ptr<Module> M = parseIRFile(Path, Problem, Context))
    return M;
  std::string Message;
  raw_string_ostream OS(Message);
  Problem.print(nullptr, OS, /*ShowColors=*/false, /*ShowKindLabel=*/false);
  return makeError(StringRef(OS.str()).rtrim());
}

static Error verify(const Module &M) {
  PHASETIME_SCOPE("verify", "jit");
  std::string Message;
  raw_string_ostream OS(Message);
  if (verifyModule(M, &OS))
    return makeError(M.getModuleIdentifier() +
                     ": invalid IR: " + StringRef(OS.str()).rtrim());
  return Error::success();
}

static void exportFunction(GlobalValue &F) {
  if (!F.hasName())
    F.setName("unnamed");
  F.setLinkage(GlobalValue::ExternalLinkage);
  F.setVisibility(GlobalValue::DefaultVisibility);
}

/// Removes the list of constructors or destructors called \p Name, and returns
/// its functions by rising priority. ORC's platforms would run them too, but
/// not alike in all versions, and with helpers that would show in the report.
static std::vector<std::string> takeStructors(Module &M, StringRef Name) {
  GlobalVariable *List = M.getNamedGlobal(Name);
  if (!List || !List->hasInitializer())
    return {};

  std::multimap<uint64_t, std::string> Found;
  for (Value *Element : List->getInitializer()->operands()) {
    auto *Entry = dyn_cast<ConstantStruct>(Element);
    if (!Entry)
      continue;
    auto *Priority = dyn_cast<ConstantInt>(Entry->getOperand(0));
    auto *F = dyn_cast<GlobalValue>(Entry->getOperand(1)->stripPointerCasts());
    if (!Priority || !F)
      continue;
    if (!F->isDeclaration())
      exportFunction(*F);
    Found.emplace(Priority->getZExtValue(), F->getName());
  }
  List->eraseFromParent();

  auto Names = make_second_range(Found);
  return {Names.begin(), Names.end()};
}

/// Does what a static linker would, for a module that is the whole program.
static void prepareForLinking(Module &M, bool Lazy) {
  // C++ passes this to __cxa_atexit.
  GlobalVariable *Handle = M.getNamedGlobal("__dso_handle");
  if (Handle && Handle->isDeclaration()) {
    Handle->setInitializer(Constant::getNullValue(Handle->getValueType()));
    Handle->setLinkage(GlobalValue::ExternalLinkage);
  }
  // No library need define these, and a lazy JIT would drop their bodies.
  for (Function &F : M)
    if (Lazy && F.hasAvailableExternallyLinkage() &&
        F.hasFnAttribute(Attribute::AlwaysInline)) {
      F.setName(F.getName() + ".inline");
      F.setLinkage(GlobalValue::InternalLinkage);
    }
  for (GlobalObject &Object : M.global_objects())
    Object.setComdat(nullptr);
  for (GlobalValue &Global : M.global_values()) {
    // ORC would expect a definition, which the optimiser is free to drop.
    if (Global.hasLinkOnceLinkage() && Global.getName() != "main")
      Global.setLinkage(GlobalValue::InternalLinkage);
    // ORC would compile a local function with its first caller, called or not.
    if (Lazy && Global.hasLocalLinkage() && isa<Function>(Global))
      exportFunction(Global);
    // Libraries may be far from the code.
    if (Global.isDeclaration() && !Global.isImplicitDSOLocal())
      Global.setDSOLocal(false);
  }
}

Expected<Program> readProgram(const std::string &Path, bool Lazy) {
  auto Context = std::make_unique<LLVMContext>();
  Expected<std::unique_ptr<Module>> Parsed = parse(Path, *Context);
  if (!Parsed)
    return Parsed.takeError();
  Module &M = **Parsed;
  if (Error Err = verify(M))
    return Err;

  const Function *Main = M.getFunction("main");
  if (!Main || Main->isDeclarationForLinker() || Main->hasLocalLinkage())
    return makeError(M.getModuleIdentifier() +
                     ": defines no external function 'main' to run");

  Program Result;
  Result.MainReturnsStatus = Main->getReturnType()->isIntegerTy();
  Result.Constructors = takeStructors(M, "llvm.global_ctors");
  Result.Destructors = takeStructors(M, "llvm.global_dtors");
  std::reverse(Result.Destructors.begin(), Result.Destructors.end());
  prepareForLinking(M, Lazy);
  Result.IR = orc::ThreadSafeModule(std::move(*Parsed), std::move(Context));
  return Result;
}

} // namespace phasetime::jit
