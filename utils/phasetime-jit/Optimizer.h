//===- Optimizer.h - The IR pipeline, within a budget -----------*- C++ -*-===//

#ifndef PHASETIME_UTILS_JIT_OPTIMIZER_H
#define PHASETIME_UTILS_JIT_OPTIMIZER_H

#include "phasetime/Record/SingleTimer.h"

#include <mutex>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace phasetime::jit {

/// Limits the wall time in which any thread is optimising or generating code.
class CompileBudget {
public:
  explicit CompileBudget(double Seconds) : Limit(Seconds) {}

  /// Call these around each compile, on any thread.
  void beginCompile();
  void endCompile();

  bool isSpent();

private:
  const double Limit;
  std::mutex Mutex;
  SingleTimer Timer{"compile budget"};
  unsigned NumCompiling = 0;
};

/// Runs LLVM's pipeline for \p Level, 0 to 3, on \p M. Once \p Budget, if any,
/// is spent, it runs only the passes that are required, and marks the functions
/// so that their code is generated as at -O0.
void optimize(llvm::Module &M, llvm::TargetMachine &Target, unsigned Level,
              CompileBudget *Budget);

} // namespace phasetime::jit

#endif // PHASETIME_UTILS_JIT_OPTIMIZER_H
