//===- CompileLines.h - Lines that tell of a compile ------------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_RUN_COMPILELINES_H
#define PHASETIME_UTILS_PHASETIME_RUN_COMPILELINES_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace phasetime::tool {

/// Returns whether \p Path names an object file or a precompiled header that a
/// compiler, and not an assembler, makes.
bool isCompilerOutput(llvm::StringRef Path);

/// The source files that a build says it compiles, in order.
class CompileList {
public:
  /// Adds those of a line of output: a shell's command line that runs GCC or
  /// clang, or a build tool's "Building CXX object a.cpp.o" or "CC a.o".
  void read(llvm::StringRef Line);

  const std::vector<std::string> &sources() const { return Sources; }

private:
  std::vector<std::string> Sources;
  /// The object file of the last source, if only a description told of it.
  std::string DescribedObject;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_RUN_COMPILELINES_H
