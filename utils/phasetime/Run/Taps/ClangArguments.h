//===- ClangArguments.h - Giving every clang more arguments -----*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_RUN_TAPS_CLANGARGUMENTS_H
#define PHASETIME_UTILS_PHASETIME_RUN_TAPS_CLANGARGUMENTS_H

#include "Run/Collector.h"

namespace phasetime::tool {

/// Puts \p Arguments, which have no spaces, before those of every clang that
/// the command starts. Clang does not warn if it has no use for them. Only one
/// tap may call this.
///
/// A clang before 14 would fail. So if the command seems to use one, and the
/// user has not named a plugin, this does nothing and returns that clang's
/// path.
std::string addClangArguments(Collector &C,
                              llvm::ArrayRef<llvm::StringRef> Arguments);

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_RUN_TAPS_CLANGARGUMENTS_H
