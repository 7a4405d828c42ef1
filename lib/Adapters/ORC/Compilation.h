//===- Compilation.h - One module's way through the JIT ---------*- C++ -*-===//

#ifndef PHASETIME_LIB_ADAPTERS_ORC_COMPILATION_H
#define PHASETIME_LIB_ADAPTERS_ORC_COMPILATION_H

#include "Adapters/CodeGen/LegacyTimer.h"
#include "phasetime/Record/Fiber.h"
#include "phasetime/Record/Scope.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Error.h"

#include <optional>

namespace llvm {
class MemoryBuffer;
class Module;
} // namespace llvm

namespace phasetime::detail {

/// The phases and units of one module or object. A module with one function,
/// as a lazy JIT makes, is that function's unit from end to end. In a larger
/// one, each function has the time spent on it alone.
class Compilation {
public:
  using Object = llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>;

  Compilation() = default;
  /// Ends the link, which must then be running on this thread, if at all.
  ~Compilation();

  /// Time \p Body as a stage of \p M, whose context the caller has locked.
  llvm::Error optimize(llvm::Module &M, llvm::function_ref<llvm::Error()> Body);
  Object codegen(llvm::Module &M, llvm::function_ref<Object()> Body);

  /// A link waits for the symbols that it needs, and goes on in the thread that
  /// supplied the last. These begin or continue it here, and stop its clock.
  /// Repeating either call does nothing.
  void runLink();
  void parkLink();

  /// Returns null unless the module defines just one function.
  Unit *onlyUnit() { return OnlyFunction ? &*OnlyFunction : nullptr; }

  void setFailed() { Result = Outcome::Failed; }

private:
  static std::optional<PipelinePlan> planCodeGen(const llvm::Module &);
  void chooseUnits(const llvm::Module &M);
  Scope enter(const Phase &Stage);

  bool UnitsChosen = false;
  std::optional<FunctionUnit> OnlyFunction;
  FunctionUnits Functions;
  Outcome Result = Outcome::Succeeded;

  Fiber LinkFiber;
  std::optional<Scope> LinkScope;
  bool LinkRunning = false;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_ORC_COMPILATION_H
