//===- Plant.cpp - A pass plugin that slows one pass down -----------------===//
//
// With PLANT_PERCENT=10 in the environment, InlinerPass spins for a tenth as
// much CPU time as it took, not counting the analyses that it ran. Load this
// before PhaseTime's plugin, so that the spinning falls inside the pass's
// scope.
//
//===----------------------------------------------------------------------===//

#include "llvm/Passes/PassBuilder.h"

#if __has_include("llvm/Plugins/PassPlugin.h")
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

#include <cstdlib>
#include <ctime>

using namespace llvm;

static double threadSeconds() {
  timespec Now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Now);
  return Now.tv_sec + Now.tv_nsec * 1e-9;
}

namespace {
class Plant {
public:
  explicit Plant(double Fraction) : Fraction(Fraction) {}

  void enter(StringRef Name) {
    if (Depth == 0 && Name != "InlinerPass")
      return;
    if (Depth == 0)
      Since = threadSeconds();
    else if (Depth == 1)
      Debt += Fraction * (threadSeconds() - Since);
    ++Depth;
  }

  void leave() {
    if (Depth == 0)
      return;
    --Depth;
    if (Depth > 1)
      return;
    double Now = threadSeconds();
    if (Depth == 1) {
      Since = Now;
      return;
    }
    // Whatever this overshoots is owed less the next time.
    double Until = Now + Debt + Fraction * (Now - Since);
    while (Now < Until)
      Now = threadSeconds();
    Debt = Until - Now;
  }

private:
  double Fraction;
  /// 1 in the pass itself, and more in what it runs.
  unsigned Depth = 0;
  double Since = 0;
  double Debt = 0;
};
} // namespace

static void attach(PassBuilder &Builder) {
  const char *Percent = std::getenv("PLANT_PERCENT");
  double Value = 0;
  if (Percent && StringRef(Percent).getAsDouble(Value))
    report_fatal_error("PLANT_PERCENT is not a number", false);
  auto P = std::make_shared<Plant>(Value / 100);
  auto Enter = [P](StringRef Name, const Any &) { P->enter(Name); };
  auto Leave = [P](auto &&...) { P->leave(); };
  auto *Callbacks = Builder.getPassInstrumentationCallbacks();
  Callbacks->registerBeforeNonSkippedPassCallback(Enter);
  Callbacks->registerBeforeAnalysisCallback(Enter);
  Callbacks->registerAfterPassCallback(Leave);
  Callbacks->registerAfterPassInvalidatedCallback(Leave);
  Callbacks->registerAfterAnalysisCallback(Leave);
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Plant", "1", attach};
}
