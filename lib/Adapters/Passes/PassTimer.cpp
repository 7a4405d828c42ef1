//===- PassTimer.cpp - Timing LLVM's passes -------------------------------===//
//
// These callbacks run some 100,000 times a second, with cold caches, so they
// touch little: a pass is found by the address of its name, the IR is looked at
// only above the level of a function, and the passes of one pass manager share
// their clock reads.
//
//===----------------------------------------------------------------------===//

#include "Adapters/Passes/PassTimer.h"

#include "phasetime/Record/Scope.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;
using namespace phasetime;
using phasetime::detail::BorrowedUnits;
using phasetime::detail::FunctionUnits;
using phasetime::detail::UnitSink;

/// Returns the \p T that \p IR points to, or null if it is something else.
template <typename T> static const T *getIf(const Any &IR) {
#if LLVM_VERSION_MAJOR < 16
  return any_isa<const T *>(IR) ? any_cast<const T *>(IR) : nullptr;
#else
  const T *const *Found = any_cast<const T *>(&IR);
  return Found ? *Found : nullptr;
#endif
}

namespace {

/// What a name that LLVM reports stands for.
struct Meaning {
  /// Null for pass managers and adaptors, which -debug-pass-manager omits too.
  const Phase *Timed = nullptr;
  bool IsManager = false;
};

/// What a running pass works on.
struct Operand {
  /// The function's unit, if the pass works on just one.
  Unit *Own = nullptr;
  /// The unit that the open scopes charge.
  Unit *Charged = nullptr;
  /// Whether all that runs inside works on the same function.
  bool InFunction = false;
};

/// A running pass or analysis.
struct Frame {
  Frame() = default;
  Frame(const Meaning &Kind, const Operand &On, bool ChangesUnit)
      : Timer(!Kind.Timed   ? Scope()
              : ChangesUnit ? Scope(*Kind.Timed, *On.Charged)
                            : Scope(*Kind.Timed)),
        On(On), IsManager(Kind.IsManager), IsTimed(Kind.Timed) {}

  Scope Timer;
  Operand On;
  bool IsManager = false;
  bool IsTimed = false;
};

class PassTimer {
public:
  explicit PassTimer(UnitSink Sink) : Sink(std::move(Sink)) {
    Stack.emplace_back();
  }
  ~PassTimer() {
    while (!Stack.empty())
      Stack.pop_back();
    OwnUnits->fixOutputSizes();
    if (Sink)
      Sink(std::move(OwnUnits));
  }

  void enter(StringRef Name, const Any &IR, bool IsAnalysis);
  void leave();
  void noteCleared(StringRef Name);

private:
  Meaning classify(StringRef Name, bool IsAnalysis);
  Operand findOperand(const Any &IR, const Operand &Outer, bool IsAnalysis);

  /// Whether the top frame's pass has ended. Its scope stays open for the few
  /// instructions until its pass manager begins the next, or ends.
  bool Lingering = false;
  /// Begins with a frame that stands for the host.
  SmallVector<Frame, 16> Stack;
  DenseMap<const char *, Meaning> Kinds;
  std::unique_ptr<FunctionUnits> OwnUnits = std::make_unique<FunctionUnits>();
  UnitSink Sink;
};

} // namespace

Meaning PassTimer::classify(StringRef Name, bool IsAnalysis) {
  auto Known = Kinds.find(Name.begin());
  if (LLVM_LIKELY(Known != Kinds.end()))
    return Known->second;

  Meaning Kind;
  if (IsAnalysis)
    Kind.Timed = &Phase::get(Name, "analysis");
  else if (isSpecialPass(Name, {"PassManager"}))
    Kind.IsManager = true;
  else if (!isSpecialPass(Name, {"PassAdaptor"}))
    Kind.Timed = &Phase::get(Name, "pass");
  return Kinds[Name.begin()] = Kind;
}

Operand PassTimer::findOperand(const Any &IR, const Operand &Outer,
                               bool IsAnalysis) {
  // An analysis is part of the pass that asks for it: what the inliner asks
  // about a callee goes to the caller.
  if (IsAnalysis || Outer.InFunction)
    return Outer;

  Operand Result;
  Result.Charged = Outer.Charged;
  const Function *F = getIf<Function>(IR);
  Result.InFunction = F;
  if (!F)
    if (const auto *SCC = getIf<LazyCallGraph::SCC>(IR))
      F = SCC->size() == 1 ? &SCC->begin()->getFunction() : nullptr;
  if (!F || F->isDeclaration())
    return Result;

  if (FunctionUnits *Units = BorrowedUnits::getOr(OwnUnits.get())) {
    if (!Outer.Charged && !Lingering)
      Units->releaseFinished();
    Result.Own = &Units->get(*F);
  }
  return Result;
}

void PassTimer::enter(StringRef Name, const Any &IR, bool IsAnalysis) {
  Meaning Kind = classify(Name, IsAnalysis);
  Operand On = findOperand(IR, Stack.end()[Lingering ? -2 : -1].On, IsAnalysis);
  bool ChangesUnit = Kind.Timed && On.Own && On.Own != On.Charged;
  if (ChangesUnit)
    On.Charged = On.Own;

  if (std::exchange(Lingering, false)) {
    Frame &Previous = Stack.back();
    if (Kind.Timed && Previous.On.Charged == On.Charged) {
      Previous.On = On;
      Previous.Timer.switchTo(*Kind.Timed);
      return;
    }
    Stack.pop_back();
  }
  Stack.emplace_back(Kind, On, ChangesUnit);
}

void PassTimer::leave() {
  if (std::exchange(Lingering, false))
    Stack.pop_back();
  // The host may have attached us in the middle of a pass.
  if (Stack.size() == 1)
    return;
  if (Stack.back().IsTimed && Stack.end()[-2].IsManager)
    Lingering = true;
  else
    Stack.pop_back();
}

/// Passes clear the analyses of a function that they have made dead.
void PassTimer::noteCleared(StringRef Name) {
  if (FunctionUnits *Units = BorrowedUnits::getOr(OwnUnits.get()))
    Units->finishIfDead(Name);
}

void phasetime::detail::addPassTimer(PassInstrumentationCallbacks &Callbacks,
                                     UnitSink Sink) {
  // The first callback owns the timer; all are destroyed together.
  auto Owner = std::make_unique<PassTimer>(std::move(Sink));
  PassTimer *Timer = Owner.get();
  Callbacks.registerBeforeNonSkippedPassCallback(
      [Owner = std::move(Owner)](StringRef Name, const Any &IR) {
        Owner->enter(Name, IR, /*IsAnalysis=*/false);
      });
  Callbacks.registerBeforeAnalysisCallback(
      [Timer](StringRef Name, const Any &IR) {
        Timer->enter(Name, IR, /*IsAnalysis=*/true);
      });

  auto Leave = [Timer](const auto &...) { Timer->leave(); };
  Callbacks.registerAfterPassCallback(Leave);
  Callbacks.registerAfterPassInvalidatedCallback(Leave);
  Callbacks.registerAfterAnalysisCallback(Leave);
  Callbacks.registerAnalysesClearedCallback(
      [Timer](StringRef Name) { Timer->noteCleared(Name); });
}
