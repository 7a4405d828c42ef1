//===- LegacyTimer.cpp - Timing a legacy pass manager ---------------------===//

#include "Adapters/CodeGen/LegacyTimer.h"

#include "Adapters/Passes/PassTimer.h"
#include "Record/Hooks.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/CallGraphSCCPass.h"
#include "llvm/Analysis/LoopPass.h"
#include "llvm/IR/LegacyPassManagers.h"
#include "llvm/PassInfo.h"

using namespace llvm;

namespace phasetime::detail {

static constexpr Phase CodeGeneration("code generation", CodeGenGroup);
/// The passes' doFinalization(), in which the assembly printer emits globals
/// and debug information, and writes the file.
static constexpr Phase FinishObjectFile("finish object file", CodeGenGroup);

static char MarkerID;

namespace {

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
    Step S{At, Next, std::exchange(BeginsFunction, !Next), false};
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

void LegacyTimer::beginRun(PMTopLevelManager &Pipeline, PipelinePlan New) {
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
    LastOfFunction->EndsFunction = !Plan.IsOptimizer;
}

void LegacyTimer::closeScopes(size_t NumLeftOpen) {
  while (Open.size() > NumLeftOpen)
    Open.pop_back();
}

void LegacyTimer::endRun() {
  closeScopes(0);
  Running = false;
  if (Plan.AtEnd)
    Plan.AtEnd();
  Plan = PipelinePlan();
}

void LegacyTimer::take(const Step &S, const Function *F) {
  if (!Running)
    return;
  // A loop pass that deletes its loop skips the markers after it.
  closeScopes(S.Depth + (S.Next ? 1 : 0));
  if (Open.size() > S.Depth)
    return Open.back().switchTo(*S.Next);

  bool NeedsUnit = S.Next ? S.BeginsFunction : S.EndsFunction;
  FunctionUnits *Units =
      NeedsUnit && F && Plan.FindUnits ? Plan.FindUnits(*F) : nullptr;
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

} // namespace phasetime::detail
