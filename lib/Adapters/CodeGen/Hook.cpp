//===- Hook.cpp - Getting into the code generator's pipelines -------------===//
//
// An immutable pass takes no place in a pipeline's order, and is initialised
// before all others and finalised after them. So one of those holds the timer.
//
//===----------------------------------------------------------------------===//

#include "Adapters/CodeGen/Hook.h"

#include "phasetime/Adapters/CodeGen.h"
#include "phasetime/Record/Control.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/LegacyPassManagers.h"

#if LLVM_VERSION_MAJOR >= 21
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#else
#include "llvm/CodeGen/GCMetadata.h"
#include "llvm/InitializePasses.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#endif

using namespace llvm;
using namespace phasetime::detail;

namespace {

/// Adds a timer to the immutable pass \p Base.
template <typename Base> class WithTimer final : public Base {
public:
  explicit WithTimer(CodeGenPlanner Planner) : Planner(Planner) {}

  bool doInitialization(Module &M) override {
    PMDataManager &Manager = this->getResolver()->getPMDataManager();
    if (std::optional<PipelinePlan> Plan = Planner(M))
      Timer.beginRun(*Manager.getTopLevelManager(), std::move(*Plan));
    return Base::doInitialization(M);
  }

  bool doFinalization(Module &M) override {
    Timer.endRun();
    return Base::doFinalization(M);
  }

private:
  CodeGenPlanner Planner;
  LegacyTimer Timer;
};

struct IdlePass : ImmutablePass {
  IdlePass() : ImmutablePass(ID) {
    static RegisterPass<IdlePass> Known("phasetime-timer", "PhaseTime timer");
  }
  static inline char ID = 0;
};

#if LLVM_VERSION_MAJOR >= 21

class Hook {
public:
  explicit Hook(CodeGenPlanner Planner)
      : Registered([Planner](TargetMachine &, legacy::PassManagerBase &Passes,
                             TargetPassConfig *) {
          Passes.add(new WithTimer<IdlePass>(Planner));
        }) {}

private:
  RegisterTargetPassConfigCallback Registered;
};

#else

/// These versions have no callback. But every pipeline requires GCModuleInfo,
/// and has the pass registry make it.
class Hook {
public:
  explicit Hook(CodeGenPlanner New) {
    initializeGCModuleInfoPass(*PassRegistry::getPassRegistry());
    Planner = New;
    setConstructor(
        []() -> Pass * { return new WithTimer<GCModuleInfo>(Planner); });
  }
  ~Hook() { setConstructor(Original); }

private:
  void setConstructor(PassInfo::NormalCtor_t New) {
    // Shutting LLVM down may have emptied the registry.
    if (const PassInfo *Info = Pass::lookupPassInfo(&GCModuleInfo::ID)) {
      Original = Info->getNormalCtor();
      const_cast<PassInfo *>(Info)->setNormalCtor(New);
    }
  }

  static inline CodeGenPlanner Planner = nullptr;
  PassInfo::NormalCtor_t Original = nullptr;
};

#endif

} // namespace

void phasetime::detail::hookCodeGen(CodeGenPlanner Planner) {
  // Its destructor takes the hook out, should this code be unloaded before
  // LLVM.
  static Hook Installed(Planner);
}

static std::optional<PipelinePlan> planForHost(const Module &) {
  PipelinePlan Plan;
  Plan.FindUnits = BorrowedUnits::orOwn();
  return Plan;
}

void phasetime::timeCodeGen(legacy::PassManager &Passes) {
  if (isRecording())
    Passes.add(new WithTimer<IdlePass>(planForHost));
}
