//===- TimedProcess.cpp - Timing all of a process's compiles --------------===//

#include "Adapters/BackEnd/TimedProcess.h"

#include "Adapters/CodeGen/LegacyTimer.h"
#include "Adapters/Loader/BackEnd.h"
#include "Adapters/Passes/PassTimer.h"
#include "Driver/Integration.h"
#include "Host/Process.h"
#include "Profile/Words.h"
#include "Record/Hooks.h"
#include "phasetime/Driver/Recording.h"
#include "phasetime/Record/Control.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/ManagedStatic.h"
#include "llvm/Support/Path.h"

#include <cstdlib>

using namespace llvm;

namespace phasetime::detail {

/// Whether the plugin was loaded. Its hosts are compilers that turn files into
/// files; of any other host, nothing is known.
static bool IsCompiler = false;
static void (*PipelineListener)(PassInstrumentationCallbacks &) = nullptr;

std::string findSourcePath(StringRef Source) {
  SmallString<256> Path;
  bool IsFound = IsCompiler && sys::path::is_relative(Source) &&
                 !sys::fs::real_path(Source, Path);
  return (IsFound ? Path.str() : Source).str();
}

namespace {

/// The units of one context's functions. LLVM lets one thread at a time use a
/// context, so the threads that hand a module on hand these on too.
class ContextUnits final : CallbackVH {
public:
  /// A context deletes its constants after its modules.
  explicit ContextUnits(LLVMContext &Context)
      : CallbackVH(UndefValue::get(Type::getInt1Ty(Context))),
        Context(Context) {}

  FunctionUnits Units{/*FollowsLinking=*/true, findSourcePath};

private:
  void deleted() override;

  const LLVMContext &Context;
};

/// What passes from one part of a compile to the next. It is never destroyed,
/// since contexts may outlive all static objects.
struct Compiles {

  std::mutex Mutex;
  std::optional<std::string> Source;
  SmallPtrSet<const PassInstrumentationCallbacks *, 4> Optimizers;
  DenseMap<const LLVMContext *, std::shared_ptr<ContextUnits>> Contexts;
};

} // namespace

static std::shared_ptr<ContextUnits> findUnits(LLVMContext &Context) {
  Compiles &All = theOnly<Compiles>();
  std::lock_guard Lock(All.Mutex);
  std::shared_ptr<ContextUnits> &Found = All.Contexts[&Context];
  if (!Found)
    Found = std::make_shared<ContextUnits>(Context);
  return Found;
}

FunctionUnits *unitsOfContext(const Function &F) {
  return &findUnits(F.getContext())->Units;
}

void ContextUnits::deleted() {
  setValPtr(nullptr);
  Compiles &All = theOnly<Compiles>();
  std::lock_guard Lock(All.Mutex);
  All.Contexts.erase(&Context);
}

/// Counts the functions that were optimised, but never emitted or freed.
static void finishUnitsLeft() {
  // A forked child may find the lock held by a thread that it does not have.
  Compiles &All = theOnly<Compiles>();
  if (std::unique_lock Lock{All.Mutex, std::try_to_lock})
    for (auto &ContextAndUnits : All.Contexts)
      ContextAndUnits.second->Units.finishFromAnyThread();
}

/// The time that those units have gathered belongs to the parent.
static void dropUnitsInChild() {
  suspendRecording();
  finishUnitsLeft();
  resumeRecording();
}

namespace {

class ProcessRecording {
public:
  ProcessRecording() {
    if (!isRecording())
      Own.emplace();
    if (!isRecording())
      return;
    // These run before the Recording reports, and after it has begun anew.
    std::atexit(finishUnitsLeft);
    callAroundFork([] {}, [] {}, dropUnitsInChild);
    // This installs LLVM's signal handlers, which only a compiler has anyway.
    if (IsCompiler)
      addToCrashReport();
  }
  ~ProcessRecording() { finish(); }

  void finish() {
    finishUnitsLeft();
    Own.reset();
  }

private:
  std::optional<Recording> Own;
};

/// Lives as long as the callbacks of one timed optimiser.
class TimedOptimizer {
public:
  explicit TimedOptimizer(const PassInstrumentationCallbacks &Callbacks)
      : Callbacks(Callbacks) {}

  ~TimedOptimizer() {
    // A compiler may generate no code. Another host may have given the module
    // to another thread by now.
    if (auto Latest = LatestUnits.lock(); Latest && IsCompiler)
      Latest->Units.fixOutputSizes();
    Compiles &All = theOnly<Compiles>();
    std::lock_guard Lock(All.Mutex);
    All.Optimizers.erase(&Callbacks);
  }

  FunctionUnits *unitsOf(const Function &F) {
    std::shared_ptr<ContextUnits> Found = findUnits(F.getContext());
    if (std::exchange(LatestModule, F.getParent()) != F.getParent()) {
      noteSourceFile(LatestModule->getSourceFileName());
      LatestUnits = Found;
    }
    return &Found->Units;
  }

private:
  const PassInstrumentationCallbacks &Callbacks;
  /// Of the latest function. The module may have been freed.
  const Module *LatestModule = nullptr;
  std::weak_ptr<ContextUnits> LatestUnits;
};

} // namespace

/// lld skips atexit() and static destructors, but shuts LLVM down.
static ManagedStatic<ProcessRecording> Process;

bool beginCompile() {
  (void)*Process;
  return isRecording();
}

void finishTiming() {
  if (Process.isConstructed())
    Process->finish();
}

void noteSourceFile(StringRef Source) {
  if (!IsCompiler)
    return;
  std::string File = findSourcePath(Source);
  Compiles &All = theOnly<Compiles>();
  std::lock_guard Lock(All.Mutex);
  // Full LTO gives this name to all its inputs together.
  bool IsOnly =
      File != LinkedModuleName && (!All.Source || *All.Source == File);
  All.Source = IsOnly ? File : "";
  setSourceFile(*All.Source);
}

void timeOptimizer(PassInstrumentationCallbacks &Callbacks) {
  Compiles &All = theOnly<Compiles>();
  if (std::lock_guard Lock(All.Mutex);
      !All.Optimizers.insert(&Callbacks).second)
    return;
  addPassTimer(Callbacks,
               [Optimizer = std::make_shared<TimedOptimizer>(Callbacks)](
                   const Function &F) { return Optimizer->unitsOf(F); });
}

static std::optional<PipelinePlan> planCodeGen(const Module &M) {
  if (!beginCompile())
    return std::nullopt;
  noteSourceFile(M.getSourceFileName());
  FunctionUnits *Units = &findUnits(M.getContext())->Units;
  Units->fixOutputSizes(M);
  return PipelinePlan{[Units](const Function &) { return Units; },
                      /*AtEnd=*/[Units, &M] { Units->finishCompiled(M); }};
}

void timeAllCodeGen() { hookCodeGen(planCodeGen); }

void setPipelineListener(void (*Notify)(PassInstrumentationCallbacks &)) {
  PipelineListener = Notify;
}

bool phasetimeInstallPlugin() {
  if (cl::getRegisteredOptions().count(MainFlag))
    return false;
  IsCompiler = true;
  registerOptions();
  useSupport(linkedSupport());
  timeAllCodeGen();
  return true;
}

void phasetimeAttachPlugin(PassBuilder &Builder) {
  auto *Callbacks = Builder.getPassInstrumentationCallbacks();
  if (!Callbacks || !beginCompile())
    return;
  if (PipelineListener)
    PipelineListener(*Callbacks);
  timeOptimizer(*Callbacks);
}

} // namespace phasetime::detail
