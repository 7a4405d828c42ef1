//===- Tiers.h - Recompiling the functions that get hot ---------*- C++ -*-===//
//
// A lazy JIT compiles each function at -O0 when it is first called, and the
// code counts its calls and the turns of its loops. When that count reaches a
// threshold, a second JIT optimises the function, and the stub through which it
// is called is pointed at the new code. A call that is already running stays in
// the old code.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_JIT_TIERS_H
#define PHASETIME_JIT_TIERS_H

#include "llvm/ADT/StringMap.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>

namespace phasetime::jit {

/// Joins the two JITs. It is never destroyed, since compiled code refers to it.
class Tiers {
public:
  /// Notes the functions of \p Program, and keeps a copy to recompile from.
  Tiers(llvm::Module &Program, unsigned HotThreshold);

  /// Has the baseline JIT that \p Builder makes share its stubs with this.
  void shareStubs(llvm::orc::LLLazyJITBuilder &Builder,
                  const llvm::Triple &Target);

  /// Call these on each module, before the JIT of that tier optimises it.
  void prepareBaseline(llvm::Module &M);
  void prepareOptimized(llvm::Module &M);

  /// Starts recompiling: on a new thread or, with \p InForeground, on the
  /// thread that finds a function hot.
  void start(llvm::orc::LLJIT &Baseline, llvm::orc::LLJIT &Optimizing,
             bool InForeground);

  /// Ends the thread once it has finished its function, and abandons those that
  /// wait, for \p Reason. Later ones are recompiled in the foreground.
  void stopThread(const char *Reason);

private:
  struct Method {
    Tiers *Owner = nullptr;
    llvm::StringRef Name;
    /// In instructions before optimisation.
    unsigned Size = 0;
    /// Why it is not to be recompiled, or null.
    const char *Refusal = nullptr;
    /// Calls and turns of its loops, up to the threshold.
    std::atomic<uint64_t> Heat{0};
    std::atomic<void *> OptimizedCode{nullptr};
    std::chrono::steady_clock::time_point QueuedAt;
    std::optional<std::chrono::nanoseconds> QueueWait;
  };

  /// Baseline code calls this, which returns the optimised code, if any.
  static void *warm(Method *M);
  void request(Method &M);
  void serve();
  void recompile(Method &M);
  llvm::Error compileAndRedirect(Method &M);
  static void abandon(const Method &M, const char *Reason);

  const unsigned HotThreshold;
  llvm::SmallVector<char, 0> Bitcode;
  llvm::StringMap<Method> Methods;
  llvm::orc::LLJIT *Baseline = nullptr, *Optimizing = nullptr;
  llvm::orc::JITDylib *Imports = nullptr;
  llvm::orc::IndirectStubsManager *Stubs = nullptr;

  /// Guards the rest.
  std::mutex Mutex;
  std::condition_variable Changed;
  std::deque<Method *> Queue;
  /// Joinable while it takes requests.
  std::thread Thread;
};

} // namespace phasetime::jit

#endif // PHASETIME_JIT_TIERS_H
