//===- Plugin.cpp - -time-phases for stock clang, opt, llc and lld --------===//

#include "Adapters/Plugin/Plugin.h"

#include "Adapters/Clang/FrontEnd.h"
#include "Adapters/CodeGen/Hook.h"
#include "Adapters/Passes/PassTimer.h"
#include "Record/Hooks.h"
#include "phasetime/Driver/Recording.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/ManagedStatic.h"

#include <mutex>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;

namespace {

/// The recording, and what passes from one part of a compile to the next. It is
/// made when the first part begins, which is after the flags were parsed.
class TimedProcess {
public:
  TimedProcess() {
    if (isTiming())
      addToCrashReport();
  }

  bool isTiming() const { return Whole.isActive(); }

  /// The profile names a source file only if the process compiles just one.
  void noteSource(std::string_view File);
  void timeOptimizer(PassInstrumentationCallbacks &Callbacks);
  /// Returns the units that the optimiser left for \p M, or else new ones.
  std::unique_ptr<FunctionUnits> takeUnits(const Module &M);

private:
  /// First, so that it reports after the units below are finished.
  Recording Whole;

  std::mutex Mutex;
  std::optional<std::string> Source;
  SmallPtrSet<const PassInstrumentationCallbacks *, 4> Optimizers;
  std::vector<std::unique_ptr<FunctionUnits>> Optimized;
};

} // namespace

/// lld skips atexit() and static destructors, but every host shuts LLVM down.
static ManagedStatic<TimedProcess> Process;

void TimedProcess::noteSource(std::string_view File) {
  std::lock_guard Lock(Mutex);
  // Full LTO gives this name to all its inputs together.
  bool IsOnly = File != "ld-temp.o" && (!Source || *Source == File);
  Source = IsOnly ? File : "";
  setSourceFile(*Source);
}

void TimedProcess::timeOptimizer(PassInstrumentationCallbacks &Callbacks) {
  std::lock_guard Lock(Mutex);
  // Clang calls twice if it is given both -fplugin and -fpass-plugin.
  if (!Optimizers.insert(&Callbacks).second)
    return;
  addPassTimer(Callbacks, [this, Key = &Callbacks](auto Units) {
    if (Units->module())
      noteSource(Units->sourceFile());
    std::lock_guard Lock(Mutex);
    Optimizers.erase(Key);
    if (Units->module())
      Optimized.push_back(std::move(Units));
  });
}

std::unique_ptr<FunctionUnits> TimedProcess::takeUnits(const Module &M) {
  std::lock_guard Lock(Mutex);
  // From the back, since an earlier module may have had the same address.
  for (auto It = Optimized.end(); It != Optimized.begin();) {
    if ((*--It)->module() != &M)
      continue;
    std::unique_ptr<FunctionUnits> Found = std::move(*It);
    Optimized.erase(It);
    return Found;
  }
  return std::make_unique<FunctionUnits>();
}

static std::optional<CodeGenPlan> planCodeGen(const Module &M) {
  if (!Process->isTiming())
    return std::nullopt;
  Process->noteSource(M.getSourceFileName());
  CodeGenPlan Plan;
  Plan.OwnedUnits = Process->takeUnits(M);
  Plan.Units = Plan.OwnedUnits.get();
  return Plan;
}

void phasetime::detail::attachPlugin(PassBuilder &Builder) {
  if (!Process->isTiming())
    return;
#ifdef PHASETIME_HAVE_CLANG
  noteBackEndBegins();
#endif
  if (auto *Callbacks = Builder.getPassInstrumentationCallbacks())
    Process->timeOptimizer(*Callbacks);
}

void phasetime::detail::installPlugin() {
  registerOptions();
  hookCodeGen(planCodeGen);
#ifdef PHASETIME_HAVE_CLANG
  auto BeginCompile = [](std::string_view File) {
    Process->noteSource(File);
    return Process->isTiming();
  };
  registerFrontEnd({BeginCompile, attachPlugin});
#endif
}
