//===- CodeGenTimer.cpp - Timing a legacy pass manager --------------------===//

#include "Adapters/CodeGen/CodeGenTimer.h"

#include "Record/Hooks.h"
#include "llvm/Analysis/LoopPass.h"
#include "llvm/IR/LegacyPassManagers.h"

using namespace llvm;

namespace phasetime::detail {

static constexpr const char *Group = "codegen";
static constexpr Phase CodeGeneration("code generation", Group);
/// The passes' doFinalization(), in which the assembly printer emits globals
/// and debug information, and writes the file.
static constexpr Phase FinishObjectFile("finish object file", Group);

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
  Marker(CodeGenTimer &Timer, const CodeGenTimer::Step &Action)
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

  CodeGenTimer &Timer;
  CodeGenTimer::Step Action;
};

struct ModuleMarker final : Marker<ModulePass> {
  using Marker::Marker;
  bool runOnModule(Module &) override { return act(nullptr); }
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

void CodeGenTimer::addMarkers(PMDataManager &Manager, unsigned Depth) {
  PassManagerType Level = Manager.getPassManagerType();
  bool BeginsFunction = true;
  // Call-graph and region passes get no markers, and share their manager's row.
  auto Mark = [&](unsigned At, const Phase *Next) {
    Step S{At, Next, std::exchange(BeginsFunction, false), false};
    Pass *New = nullptr;
    if (Level == PMT_ModulePassManager) {
      New = new ModuleMarker(*this, S);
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
      Mark(Inner, HasRow ? &Phase::get(P->getPassName(), Group) : nullptr);
    Passes::of(Manager).push_back(P);
    if (Nested)
      addMarkers(*Nested, Inner + HasRow);
  }
  if (TimesPasses || Inner != Depth)
    Mark(Depth, Level == PMT_ModulePassManager ? &FinishObjectFile : nullptr);
}

void CodeGenTimer::beginRun(PMTopLevelManager &Pipeline, CodeGenPlan New) {
  // A legacy::FunctionPassManager has no runs: its host calls it at will.
  if (!hasSingleElement(Managers::of(Pipeline)))
    return;
  PMDataManager &Top = *Managers::of(Pipeline).front();
  if (Top.getPassManagerType() != PMT_ModulePassManager ||
      Passes::of(Top).empty())
    return;
  Pass *First = Passes::of(Top).front();
  bool IsMarked = First->getPassID() == &MarkerID;
  if (IsMarked && &static_cast<ModuleMarker *>(First)->Timer != this)
    return;

  if (!IsMarked)
    TimesPasses = isGroupEnabled(Group);
  Plan = std::move(New);
  Running = true;
  if (Plan.TimeWhole)
    Open.emplace_back(CodeGeneration);
  if (IsMarked)
    return;
  addMarkers(Top, Open.size());
  if (LastOfFunction)
    LastOfFunction->EndsFunction = true;
}

void CodeGenTimer::endRun() {
  while (!Open.empty())
    Open.pop_back();
  Running = false;
  Plan = CodeGenPlan();
}

void CodeGenTimer::take(const Step &S, const Function *F) {
  if (!Running)
    return;
  // A loop pass that deletes its loop skips the markers after it.
  while (Open.size() > S.Depth + (S.Next ? 1 : 0))
    Open.pop_back();

  FunctionUnits *Units = F ? Plan.Units : nullptr;
  if (!S.Next) {
    if (Units && S.EndsFunction)
      Units->finishCompiled(*F);
  } else if (Open.size() > S.Depth) {
    Open.back().switchTo(*S.Next);
  } else if (Units && S.BeginsFunction) {
    Open.emplace_back(*S.Next, Units->get(*F));
  } else {
    Open.emplace_back(*S.Next);
  }
}

} // namespace phasetime::detail
