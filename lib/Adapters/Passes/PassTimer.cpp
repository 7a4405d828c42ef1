//===- PassTimer.cpp - Timing LLVM's passes -------------------------------===//
//
// These callbacks run some 100,000 times a second, with cold caches, so they
// touch little: a pass is found by the address of its name, the IR is looked at
// only above the level of a function, and the passes of one pass manager share
// their clock reads.
//
//===----------------------------------------------------------------------===//

#include "Adapters/Passes/PassTimer.h"

#include "Host/Process.h"
#include "Record/Registry.h"
#include "phasetime/Adapters/Passes.h"
#include "phasetime/Record/Control.h"
#include "phasetime/Record/Scope.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;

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
struct OpenPass {
  OpenPass() = default;
  OpenPass(const Meaning &Kind, const Operand &On, bool ChangesUnit)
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
  explicit PassTimer(UnitFinder FindUnits) : FindUnits(std::move(FindUnits)) {
    Stack.emplace_back();
  }

  void enterPass(StringRef Name, const Any &IR);
  void enterAnalysis(StringRef Name);
  void leave();
  /// Passes clear the analyses of a function that they have made dead.
  void noteCleared(StringRef Name) {
    if (LatestUnits)
      LatestUnits->finishIfDead(Name);
  }
  bool isIdle() const { return Stack.size() == 1; }

private:
  Operand findOperand(const Any &IR, const Operand &Outer);
  LLVM_ATTRIBUTE_ALWAYS_INLINE void push(const Meaning &Kind, Operand On);

  UnitFinder FindUnits;
  /// What that last returned; null between the outermost passes.
  FunctionUnits *LatestUnits = nullptr;
  /// Whether the top frame's pass has ended. Its scope stays open for the few
  /// instructions until its pass manager begins the next, or ends.
  bool Lingering = false;
  /// Begins with a frame that stands for the host. It destroys the innermost
  /// first, and before their units.
  SmallVector<OpenPass, 16> Stack;
};

} // namespace

/// One table serves the whole process, since a JIT builds a pipeline for each
/// small module.
using Meanings = phasetime::detail::Registry<Meaning, 11>;

LLVM_ATTRIBUTE_NOINLINE static Meaning
learnMeaning(uint64_t Key, StringRef Name, bool IsAnalysis) {
  Meaning Kind;
  if (IsAnalysis)
    Kind.Timed = &Phase::get(Name, AnalysisGroup);
  else if (isSpecialPass(Name, {"PassManager"}))
    Kind.IsManager = true;
  else if (!isSpecialPass(Name, {"PassAdaptor"}))
    Kind.Timed = &Phase::get(Name, PassGroup);
  theOnly<Meanings>().findOrAdd(
      Key, [](const Meaning &) { return true; },
      [&](Meaning &New) { New = Kind; });
  return Kind;
}

LLVM_ATTRIBUTE_ALWAYS_INLINE static Meaning meaningOf(StringRef Name,
                                                      bool IsAnalysis) {
  // A name is a constant of LLVM's. No two addresses get the same key.
  uint64_t Key = reinterpret_cast<uintptr_t>(Name.begin()) * 0xbf58476d1ce4e5b9;
  Key = Key << 32 | Key >> 32;
  const Meaning *Known = theOnly<Meanings>().find(Key);
  return LLVM_LIKELY(Known) ? *Known : learnMeaning(Key, Name, IsAnalysis);
}

Operand PassTimer::findOperand(const Any &IR, const Operand &Outer) {
  Operand Result;
  Result.Charged = Outer.Charged;
  const Function *F = getIf<Function>(IR);
  Result.InFunction = F;
  if (!F)
    if (const auto *SCC = getIf<LazyCallGraph::SCC>(IR))
      F = SCC->size() == 1 ? &SCC->begin()->getFunction() : nullptr;
  if (!F || F->isDeclaration())
    return Result;

  LatestUnits = FindUnits(*F);
  if (LatestUnits) {
    if (!Outer.Charged && !Lingering)
      LatestUnits->releaseFinished();
    Result.Own = &LatestUnits->get(*F);
  }
  return Result;
}

/// An analysis is part of the pass that asks for it: what the inliner asks
/// about a callee goes to the caller.
void PassTimer::enterAnalysis(StringRef Name) {
  Meaning Kind = meaningOf(Name, /*IsAnalysis=*/true);
  push(Kind, Stack.end()[Lingering ? -2 : -1].On);
}

void PassTimer::enterPass(StringRef Name, const Any &IR) {
  Meaning Kind = meaningOf(Name, /*IsAnalysis=*/false);
  const Operand &Outer = Stack.end()[Lingering ? -2 : -1].On;
  push(Kind, Outer.InFunction ? Outer : findOperand(IR, Outer));
}

inline void PassTimer::push(const Meaning &Kind, Operand On) {
  bool ChangesUnit = Kind.Timed && On.Own && On.Own != On.Charged;
  if (ChangesUnit)
    On.Charged = On.Own;

  if (std::exchange(Lingering, false)) {
    OpenPass &Previous = Stack.back();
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
  if (isIdle())
    return;
  Lingering = Stack.back().IsTimed && Stack.end()[-2].IsManager;
  if (Lingering)
    return;
  Stack.pop_back();
  if (isIdle())
    LatestUnits = nullptr;
}

/// Has \p Callbacks call what \p Timer points to.
template <typename Pointer>
static void connect(PassInstrumentationCallbacks &Callbacks, Pointer Timer) {
  Callbacks.registerBeforeNonSkippedPassCallback(
      [Timer](StringRef Name, const Any &IR) { Timer->enterPass(Name, IR); });
  Callbacks.registerBeforeAnalysisCallback(
      [Timer](StringRef Name, const Any &) { Timer->enterAnalysis(Name); });

  auto Leave = [Timer](const auto &...) { Timer->leave(); };
  Callbacks.registerAfterPassCallback(Leave);
  Callbacks.registerAfterPassInvalidatedCallback(Leave);
  Callbacks.registerAfterAnalysisCallback(Leave);
  Callbacks.registerAnalysesClearedCallback(
      [Timer](StringRef Name) { Timer->noteCleared(Name); });
}

void phasetime::detail::addPassTimer(PassInstrumentationCallbacks &Callbacks,
                                     UnitFinder FindUnits) {
  connect(Callbacks, std::make_shared<PassTimer>(std::move(FindUnits)));
}

namespace {

/// Gives each thread a timer of its own, for as long as it is in a pass.
struct TimerOfThread {
  PassTimer &get() const {
    return *(Running ? Running : Running = new PassTimer(FindUnits));
  }
  void enterPass(StringRef Name, const Any &IR) const {
    get().enterPass(Name, IR);
  }
  void enterAnalysis(StringRef Name) const { get().enterAnalysis(Name); }
  void leave() const {
    Running->leave();
    if (Running->isIdle())
      delete std::exchange(Running, nullptr);
  }
  void noteCleared(StringRef Name) const {
    if (Running)
      Running->noteCleared(Name);
  }

  FunctionUnits *(*FindUnits)(const Function &);
  static inline thread_local PassTimer *Running = nullptr;
};

} // namespace

PassInstrumentationCallbacks &phasetime::detail::sharedPassTimer(
    FunctionUnits *(*FindUnits)(const Function &)) {
  static PassInstrumentationCallbacks *const Shared = [&] {
    auto *Callbacks = new PassInstrumentationCallbacks;
    connect(*Callbacks, new TimerOfThread{FindUnits});
    return Callbacks;
  }();
  return *Shared;
}

void phasetime::timePasses(PassInstrumentationCallbacks &Callbacks) {
  if (isRecording())
    addPassTimer(Callbacks, BorrowedUnits::orOwn());
}

struct SharedFunctionUnits::State {
  FunctionUnits Units;
  BorrowedUnits Lent{&Units};
};

SharedFunctionUnits::SharedFunctionUnits()
    : Shared(isRecording() ? std::make_unique<State>() : nullptr) {}

SharedFunctionUnits::~SharedFunctionUnits() = default;
