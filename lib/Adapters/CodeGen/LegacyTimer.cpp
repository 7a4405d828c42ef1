//===- LegacyTimer.cpp - Timing a legacy pass manager ---------------------===//
//
// The code generator and older optimisers run under the legacy pass manager,
// which has no callbacks. So a marker pass goes before each real pass, and at
// the end of each manager:
//
//   [A] A  [-] FunctionPassManager( [B] B  [C] C  [-] )  [finish object file]
//
// A marker ends the scope at its depth, and begins the one named in brackets.
// Markers go in after LLVM has scheduled the real passes. Added sooner, they
// would change which analyses run.
//
//===----------------------------------------------------------------------===//

#include "Adapters/CodeGen/LegacyTimer.h"

#include "Adapters/Passes/PassTimer.h"
#include "Record/Hooks.h"
#include "phasetime/Adapters/CodeGen.h"
#include "phasetime/Record/Control.h"
#include "phasetime/Record/Scope.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/CallGraphSCCPass.h"
#include "llvm/Analysis/LoopPass.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/LegacyPassManagers.h"
#include "llvm/PassInfo.h"

#if LLVM_VERSION_MAJOR >= 21
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#else
#include "llvm/CodeGen/GCMetadata.h"
#include "llvm/InitializePasses.h"
#endif

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;

static constexpr Phase CodeGeneration("code generation", CodeGenGroup);
/// The passes' doFinalization(), in which the assembly printer emits globals
/// and debug information, and writes the file.
static constexpr Phase FinishObjectFile("finish object file", CodeGenGroup);

static char MarkerID;

static PMTopLevelManager &pipelineOf(Pass &P) {
  return *P.getResolver()->getPMDataManager().getTopLevelManager();
}

namespace {

/// Times the passes of one pass manager, which it must not outlive.
class LegacyTimer {
public:
  /// What a marker does.
  struct Step {
    /// The number of this timer's scopes that stay open.
    unsigned Depth = 0;
    /// The phase that begins, if any.
    const Phase *Next = nullptr;
    /// Whether it takes the function's unit: to charge it, as the first scope
    /// of its pass manager, or to finish it, as the last step of the pipeline.
    bool NeedsUnit = false;
  };

  /// Call these before the first pass of \p Holder's pipeline is initialised,
  /// and after the last is finalised. The first run adds the markers, unless
  /// another timer has. An optimiser's runs may all count as one.
  void beginRun(Pass &Holder, PipelinePlan New);
  void endRun() {
    Open.clear();
    Running = false;
    if (Plan.AtEnd)
      Plan.AtEnd();
    Plan = PipelinePlan();
  }

  /// \p F is the function that the marker runs on, if there is just one.
  void take(const Step &S, const Function *F);

private:
  void addMarkers(PMDataManager &Manager, unsigned Depth);
  const Phase &phaseOf(const Pass &P) const;

  PipelinePlan Plan;
  bool Running = false;
  bool HasMarked = false;
  /// False if the passes' group is off. They then get no markers, and so cost
  /// nothing and add nothing to the units.
  bool TimesPasses = false;
  /// The last step of the last function pass manager; null before the first
  /// run.
  Step *LastOfFunction = nullptr;
  /// It destroys its elements from the last, which is the innermost.
  SmallVector<Scope, 4> Open;
};

/// LLVM shows these lists only to subclasses.
struct Managers : PMTopLevelManager {
  static auto &of(PMTopLevelManager &Top) {
    return Top.*&Managers::PassManagers;
  }
};
struct Passes : PMDataManager {
  static auto &of(PMDataManager &Manager) {
    return Manager.*&Passes::PassVector;
  }
};

template <typename PassT> struct Marker : PassT {
  Marker(LegacyTimer &Timer, const LegacyTimer::Step &Action)
      : PassT(MarkerID), Timer(Timer), Action(Action) {}

  StringRef getPassName() const final { return "PhaseTime marker"; }
  void getAnalysisUsage(AnalysisUsage &Usage) const final {
    Usage.setPreservesAll();
  }

  /// Returns that the IR is unchanged.
  bool act(const Function *F) {
    Timer.take(Action, F);
    return false;
  }

  LegacyTimer &Timer;
  LegacyTimer::Step Action;
};

struct ModuleMarker final : Marker<ModulePass> {
  using Marker::Marker;
  bool runOnModule(Module &) override { return act(nullptr); }
};
struct CallGraphMarker final : Marker<CallGraphSCCPass> {
  using Marker::Marker;
  bool runOnSCC(CallGraphSCC &SCC) override {
    const Function *F =
        SCC.isSingular() ? (*SCC.begin())->getFunction() : nullptr;
    return act(F && !F->isDeclaration() ? F : nullptr);
  }
};
struct FunctionMarker final : Marker<FunctionPass> {
  using Marker::Marker;
  bool runOnFunction(Function &F) override { return act(&F); }
};
struct LoopMarker final : Marker<LoopPass> {
  using Marker::Marker;
  bool runOnLoop(Loop *, LPPassManager &) override { return act(nullptr); }
};

// An immutable pass takes no place in a pipeline's order, and is initialised
// before all others and finalised after them. So one of those holds the timer.

/// Adds a timer to the immutable pass \p Base.
template <typename Base> class WithTimer final : public Base {
public:
  explicit WithTimer(CodeGenPlanner Planner) : Planner(Planner) {}

  bool doInitialization(Module &M) override {
    if (std::optional<PipelinePlan> Plan = Planner(M))
      Timer.beginRun(*this, std::move(*Plan));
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

/// Times the legacy pipeline that it is added to. It counts as an analysis, so
/// a pass manager keeps the first, and deletes any more at once.
class OptimizerTimer final : public ImmutablePass {
public:
  explicit OptimizerTimer(UnitFinder FindUnits = nullptr)
      : ImmutablePass(ID), FindUnits(std::move(FindUnits)) {
    static RegisterPass<OptimizerTimer> Known(
        "phasetime-optimizer-timer", "PhaseTime timer", /*CFGOnly=*/false,
        /*is_analysis=*/true);
  }

  void initializePass() override {
    // The code generator has a timer of its own.
    if (pipelineOf(*this).findAnalysisPass(&MachineModuleInfoWrapperPass::ID))
      return;
    PipelinePlan Plan{FindUnits};
    Plan.IsOptimizer = true;
    Plan.TimeWhole = false;
    Timer.beginRun(*this, std::move(Plan));
  }

  static inline char ID = 0;

private:
  UnitFinder FindUnits;
  LegacyTimer Timer;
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

const Phase &LegacyTimer::phaseOf(const Pass &P) const {
  if (!Plan.IsOptimizer)
    return Phase::get(P.getPassName(), CodeGenGroup);
  const PassInfo *Info = Pass::lookupPassInfo(P.getPassID());
  return Phase::get(P.getPassName(),
                    Info && Info->isAnalysis() ? AnalysisGroup : PassGroup);
}

void LegacyTimer::addMarkers(PMDataManager &Manager, unsigned Depth) {
  PassManagerType Level = Manager.getPassManagerType();
  bool BeginsFunction = true;
  // Region passes get no markers, and share their manager's row.
  auto Mark = [&](unsigned At, const Phase *Next) {
    Step S{At, Next, std::exchange(BeginsFunction, !Next) && Next};
    Pass *New = nullptr;
    if (Level == PMT_ModulePassManager) {
      New = new ModuleMarker(*this, S);
    } else if (Level == PMT_CallGraphPassManager) {
      New = new CallGraphMarker(*this, S);
    } else if (Level == PMT_LoopPassManager) {
      New = new LoopMarker(*this, S);
    } else if (Level == PMT_FunctionPassManager) {
      auto *OnFunction = new FunctionMarker(*this, S);
      LastOfFunction = &OnFunction->Action;
      New = OnFunction;
    }
    if (New)
      Manager.add(New, /*ProcessAnalysis=*/false);
  };

  SmallVector<Pass *, 16> Real;
  Real.swap(Passes::of(Manager));
  unsigned Inner = Depth;
  if (Level == PMT_FunctionPassManager && Plan.PerFunction)
    Mark(Inner++, Plan.PerFunction);
  for (Pass *P : Real) {
    // As under -time-passes, a function pass manager has no row.
    PMDataManager *Nested = P->getAsPMDataManager();
    bool HasRow = TimesPasses && (!Nested || Nested->getPassManagerType() !=
                                                 PMT_FunctionPassManager);
    if (TimesPasses)
      Mark(Inner, HasRow ? &phaseOf(*P) : nullptr);
    Passes::of(Manager).push_back(P);
    if (Nested)
      addMarkers(*Nested, Inner + HasRow);
  }
  bool EndsObjectFile = Level == PMT_ModulePassManager && !Plan.IsOptimizer;
  if (TimesPasses || Inner != Depth)
    Mark(Depth, EndsObjectFile ? &FinishObjectFile : nullptr);
}

void LegacyTimer::beginRun(Pass &Holder, PipelinePlan New) {
  PMTopLevelManager &Pipeline = pipelineOf(Holder);
  if (!hasSingleElement(Managers::of(Pipeline)))
    return;
  PMDataManager &Top = *Managers::of(Pipeline).front();
  // A legacy::FunctionPassManager has no runs: its host calls it at will.
  bool HasRuns = Top.getPassManagerType() == PMT_ModulePassManager;
  if ((!HasRuns && !New.IsOptimizer) || Passes::of(Top).empty())
    return;
  bool IsMarked = Passes::of(Top).front()->getPassID() == &MarkerID;
  if (IsMarked && !HasMarked)
    return;

  Plan = std::move(New);
  Running = true;
  if (Plan.TimeWhole)
    Open.emplace_back(CodeGeneration);
  if (std::exchange(HasMarked, true))
    return;
  TimesPasses = Plan.IsOptimizer
                    ? isGroupEnabled(PassGroup) || isGroupEnabled(AnalysisGroup)
                    : isGroupEnabled(CodeGenGroup);
  addMarkers(Top, Open.size());
  if (LastOfFunction)
    LastOfFunction->NeedsUnit = !Plan.IsOptimizer;
}

void LegacyTimer::take(const Step &S, const Function *F) {
  if (!Running)
    return;
  // A loop pass that deletes its loop skips the markers after it.
  while (Open.size() > S.Depth + (S.Next ? 1 : 0))
    Open.pop_back();
  if (Open.size() > S.Depth)
    return Open.back().switchTo(*S.Next);

  FunctionUnits *Units =
      S.NeedsUnit && F && Plan.FindUnits ? Plan.FindUnits(*F) : nullptr;
  if (!S.Next) {
    if (Units)
      Units->finishCompiled(*F);
  } else if (Units) {
    Units->releaseFinished();
    Open.emplace_back(*S.Next, Units->get(*F));
  } else {
    Open.emplace_back(*S.Next);
  }
}

void phasetime::detail::hookCodeGen(CodeGenPlanner Planner) {
  // Its destructor takes the hook out, should this code be unloaded before
  // LLVM.
  static Hook Installed(Planner);
}

static std::optional<PipelinePlan> planForHost(const Module &) {
  return PipelinePlan{BorrowedUnits::orOwn()};
}

void phasetime::timeCodeGen(legacy::PassManager &Passes) {
  if (isRecording())
    Passes.add(new WithTimer<IdlePass>(planForHost));
}

void phasetime::detail::timeLegacyOptimizer(legacy::PassManagerBase &Passes,
                                            UnitFinder FindUnits) {
  Passes.add(new OptimizerTimer(std::move(FindUnits)));
}
