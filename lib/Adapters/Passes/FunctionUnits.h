//===- FunctionUnits.h - A unit for each LLVM function ----------*- C++ -*-===//

#ifndef PHASETIME_LIB_ADAPTERS_PASSES_FUNCTIONUNITS_H
#define PHASETIME_LIB_ADAPTERS_PASSES_FUNCTIONUNITS_H

#include "phasetime/Record/Unit.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/SaveAndRestore.h"

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace llvm {
class Function;
class Module;
class StringRef;
} // namespace llvm

namespace phasetime::detail {

/// Returns the size of \p F in instructions, less those for debug information.
uint64_t sizeOf(const llvm::Function &F);

/// The unit of one function, whose time also goes to the function's subject. It
/// keeps no pointer into the IR.
class FunctionUnit : public Unit {
public:
  /// Takes the name, kind and present size of \p F, whose file is \p Path.
  FunctionUnit(const llvm::Function &F, llvm::StringRef Path);

  /// Adds the subject, even if the host has finished the unit itself. Only the
  /// first call has any effect.
  void finish(Outcome Result);
  bool hasSubject() const { return HasSubject; }

private:
  std::string Name;
  /// Empty for a function that many files may define, such as an inline one.
  std::string LocalTo;
  bool HasSubject = false;
};

/// Gives each function a unit, under the name that it had when first seen, and
/// finishes the unit when the function is deleted. A pass that changes a
/// signature makes a new function that takes the old one's name; the unit goes
/// with the name.
///
/// Like the functions, this is for one thread at a time.
class FunctionUnits {
public:
  /// Returns a path for the name of a module's source file.
  using PathFinder = std::string (*)(llvm::StringRef Source);

  /// Linking, too, replaces a function with a new one. With \p FollowsLinking,
  /// the unit of a deleted function that another module could name waits for
  /// that, until a module's code has been generated or too many are waiting.
  /// With no \p FindPath, the names of source files serve as paths.
  explicit FunctionUnits(bool FollowsLinking = false,
                         PathFinder FindPath = nullptr);
  ~FunctionUnits();

  /// Returns the unit of \p F, which must have a body.
  Unit &get(const llvm::Function &F);

  /// Finishes the unit of the function called \p Name, if nothing can call it
  /// any more. LLVM may put off deleting thousands of those.
  void finishIfDead(llvm::StringRef Name);

  /// Finishes and frees the unit of \p F, which is fully compiled.
  void finishCompiled(const llvm::Function &F);
  /// Does that for all that are left of \p M, and for those that are waiting.
  void finishCompiled(const llvm::Module &M);

  /// Frees the units of deleted functions. Until then, what get() returned for
  /// them stays valid, and is the address of no other unit.
  void releaseFinished();

  /// Finishes the units of all functions that are left.
  void finishAll(Outcome Result);

  /// Finishes all units with no look at the IR, so any thread may call it. Does
  /// nothing if another thread is changing this table. A function that is seen
  /// again gets a new unit.
  void finishFromAnyThread();

  /// Takes the present size of each function, or each of \p M, as its size
  /// after compilation.
  void fixOutputSizes();
  void fixOutputSizes(const llvm::Module &M);

private:
  class Entry;
  Entry &add(const llvm::Function &F);
  void noteDeleted(Entry &E);
  void forgetFunction(Entry &E);
  void finish(Entry &E);
  void finishWaiting();

  /// Held while ByName or a unit's sizes change, for finishFromAnyThread().
  std::mutex Mutex;
  llvm::DenseMap<const void *, Entry *> ByFunction;
  /// Keyed by a hash of the name. Those that are not in ByFunction are waiting.
  llvm::DenseMap<uint64_t, std::unique_ptr<Entry>> ByName;
  std::vector<std::unique_ptr<Entry>> Finished;
  const bool FollowsLinking;
  const PathFinder FindPath;
  /// The source file of the latest new function.
  std::string LatestSource, LatestPath;
};

/// Returns the table that holds a function's unit, or null to charge none.
using UnitFinder = std::function<FunctionUnits *(const llvm::Function &)>;

/// While it lives, the passes that this thread runs charge the units in
/// \p Units, or if that is null mark no units, so that a host's units can go on
/// past the pipeline.
class BorrowedUnits {
public:
  explicit BorrowedUnits(FunctionUnits *Units);
  BorrowedUnits(const BorrowedUnits &) = delete;
  BorrowedUnits &operator=(const BorrowedUnits &) = delete;

  /// Returns a finder of what the calling thread was lent or, if nothing, of a
  /// table that the finder owns.
  static UnitFinder orOwn();

private:
  FunctionUnits *Units;
  llvm::SaveAndRestore<const BorrowedUnits *> Lending;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_PASSES_FUNCTIONUNITS_H
