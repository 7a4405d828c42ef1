//===- FunctionUnits.h - A unit for each LLVM function ----------*- C++ -*-===//

#ifndef PHASETIME_LIB_ADAPTERS_PASSES_FUNCTIONUNITS_H
#define PHASETIME_LIB_ADAPTERS_PASSES_FUNCTIONUNITS_H

#include "phasetime/Record/Unit.h"
#include "llvm/ADT/DenseMap.h"

#include <memory>
#include <string>
#include <vector>

namespace llvm {
class Function;
class Module;
class StringRef;
class Value;
} // namespace llvm

namespace phasetime::detail {

/// Returns the name that reports give the function \p F.
llvm::StringRef nameInReports(const llvm::Value &F);

/// Returns the size of \p F in instructions, less those for debug information.
uint64_t sizeOf(const llvm::Function &F);

/// Returns a unit with the name, kind, file and present size of \p F.
Unit makeUnit(const llvm::Function &F);

/// Finishes \p Work, and adds its time to the subject of the function \p Name.
void finishUnit(Unit &Work, llvm::StringRef Name, Outcome Result);

/// Gives each function a unit, under the name that it had when first seen, and
/// finishes the unit when the function is deleted. A pass that changes a
/// signature makes a new function that takes the old one's name; the unit goes
/// with the name.
class FunctionUnits {
public:
  FunctionUnits();
  ~FunctionUnits();

  /// Returns the unit of \p F, which must have a body.
  Unit &get(const llvm::Function &F);

  /// Finishes the unit of the function called \p Name, if nothing can call it
  /// any more. LLVM may put off deleting thousands of those.
  void finishIfDead(llvm::StringRef Name);

  /// Finishes and frees the unit of \p F, which is fully compiled.
  void finishCompiled(const llvm::Function &F);

  /// Frees the units of deleted functions. Until then, what get() returned for
  /// them stays valid, and is the address of no other unit.
  void releaseFinished();

  /// Finishes the units of all functions that are left.
  void finishAll(Outcome Result);

  /// Takes the present size of each function as its size after compilation.
  void fixOutputSizes();

  /// Return the module of the latest new function, which may have been freed,
  /// and the name of its source file.
  const llvm::Module *module() const { return LatestModule; }
  const std::string &sourceFile() const { return LatestSource; }

private:
  class Entry;
  Entry &add(const llvm::Function &F);
  void noteDeleted(Entry &E);
  void forgetFunction(Entry &E);
  void finish(Entry &E);

  llvm::DenseMap<const llvm::Value *, Entry *> ByFunction;
  /// Keyed by a hash, since a second copy of C++ names would take megabytes.
  llvm::DenseMap<uint64_t, std::unique_ptr<Entry>> ByName;
  std::vector<std::unique_ptr<Entry>> Finished;
  const llvm::Module *LatestModule = nullptr;
  std::string LatestSource;
};

/// While it lives, the passes that this thread runs charge the units in
/// \p Units, or if that is null mark no units, so that a host's units can go on
/// past the pipeline.
class BorrowedUnits {
public:
  explicit BorrowedUnits(FunctionUnits *Units);
  BorrowedUnits(const BorrowedUnits &) = delete;
  BorrowedUnits &operator=(const BorrowedUnits &) = delete;
  ~BorrowedUnits();

  /// Returns what the calling thread was lent, or else \p Own.
  static FunctionUnits *getOr(FunctionUnits *Own);

private:
  FunctionUnits *Units;
  const BorrowedUnits *Outer;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_PASSES_FUNCTIONUNITS_H
