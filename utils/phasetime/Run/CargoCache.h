//===- CargoCache.h - The reports that cargo prints again -------*- C++ -*-===//
//
// Cargo stores what rustc printed for each crate, and prints it again whenever
// it finds the crate up to date.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_UTILS_PHASETIME_RUN_CARGOCACHE_H
#define PHASETIME_UTILS_PHASETIME_RUN_CARGOCACHE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Chrono.h"

namespace phasetime::tool {

/// Returns whether \p Line begins as a row of rustc's report does.
inline bool isRustcRow(llvm::StringRef Line) {
  return Line.consume_front("time:");
}

/// Calls \p Visit on the rows of each report that cargo stored before \p Start.
/// It looks in the target folders that the current folder, cargo's variables
/// and \p CommandWords suggest.
void forEachStoredByCargo(
    llvm::ArrayRef<llvm::StringRef> CommandWords, llvm::sys::TimePoint<> Start,
    llvm::function_ref<void(llvm::ArrayRef<llvm::StringRef> Rows)> Visit);

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_RUN_CARGOCACHE_H
