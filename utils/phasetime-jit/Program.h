//===- Program.h - Reading the program --------------------------*- C++ -*-===//

#ifndef PHASETIME_UTILS_JIT_PROGRAM_H
#define PHASETIME_UTILS_JIT_PROGRAM_H

#include "llvm/ExecutionEngine/Orc/ThreadSafeModule.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace phasetime::jit {

/// A valid module with a main function, which needs no start-up code.
struct Program {
  llvm::orc::ThreadSafeModule IR;
  /// The functions to call before and after main, in order.
  std::vector<std::string> Constructors;
  std::vector<std::string> Destructors;
  bool MainReturnsStatus = true;
};

/// Parses, verifies and links the IR or bitcode in \p Paths, of which there
/// must be one at least; "-" is standard input. \p Lazy says whether its
/// functions will be compiled one at a time.
llvm::Expected<Program> readProgram(llvm::ArrayRef<std::string> Paths,
                                    bool Lazy);

/// Lets other modules refer to \p Global by name.
void exportGlobal(llvm::GlobalValue &Global);

} // namespace phasetime::jit

#endif // PHASETIME_UTILS_JIT_PROGRAM_H
