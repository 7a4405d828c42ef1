//===- Program.cpp - Reading the program ----------------------------------===//

#include "Program.h"
#include "Report/MakeError.h"

#include "phasetime/Record/Scope.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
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

void exportGlobal(GlobalValue &Global) {
  if (!Global.hasName())
    Global.setName("unnamed");
  Global.setLinkage(GlobalValue::ExternalLinkage);
  Global.setVisibility(GlobalValue::DefaultVisibility);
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
      exportGlobal(*F);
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
      exportGlobal(Global);
    // Libraries may be far from the code.
    if (Global.isDeclaration() && !Global.isImplicitDSOLocal())
      Global.setDSOLocal(false);
  }
}

namespace {
/// Keeps the linker's errors, which LLVM would print as it ended the process.
struct LinkErrors final : DiagnosticHandler {
  explicit LinkErrors(std::string &Text) : Text(Text) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (Info.getSeverity() != DS_Error)
      return false;
    raw_string_ostream OS(Text);
    DiagnosticPrinterRawOStream Printer(OS);
    Info.print(Printer);
    return true;
  }

  std::string &Text;
};
} // namespace

static Error linkInto(Module &Whole, std::unique_ptr<Module> Part) {
  PHASETIME_SCOPE("link modules", "jit");
  std::string Path = Part->getModuleIdentifier(), Cause;
  Whole.getContext().setDiagnosticHandler(std::make_unique<LinkErrors>(Cause));
  bool Failed = Linker::linkModules(Whole, std::move(Part));
  Whole.getContext().setDiagnosticHandler(
      std::make_unique<DiagnosticHandler>());
  return Failed ? makeError(Path + ": " + Cause) : Error::success();
}

static Expected<std::unique_ptr<Module>>
readModules(ArrayRef<std::string> Paths, LLVMContext &Context) {
  std::unique_ptr<Module> Whole;
  for (const std::string &Path : Paths) {
    Expected<std::unique_ptr<Module>> Part = parse(Path, Context);
    if (!Part)
      return Part.takeError();
    if (Error Err = verify(**Part))
      return Err;
    if (!Whole)
      Whole = std::move(*Part);
    else if (Error Err = linkInto(*Whole, std::move(*Part)))
      return Err;
  }
  return Whole;
}

Expected<Program> readProgram(ArrayRef<std::string> Paths, bool Lazy) {
  auto Context = std::make_unique<LLVMContext>();
  Expected<std::unique_ptr<Module>> Parsed = readModules(Paths, *Context);
  if (!Parsed)
    return Parsed.takeError();
  Module &M = **Parsed;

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
