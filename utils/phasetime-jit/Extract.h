//===- Extract.h - One function as a module of its own ----------*- C++ -*-===//

#ifndef PHASETIME_JIT_EXTRACT_H
#define PHASETIME_JIT_EXTRACT_H

#include "llvm/ExecutionEngine/Orc/ThreadSafeModule.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace phasetime::jit {

/// Reads from \p Bitcode a module that defines only the function \p Name, and
/// has copies of its small callees and of constants for the optimiser to use.
/// Nothing in the bitcode may have local linkage. The rest of the program knows
/// the function by \p Address, so that is what it gets if it takes its own.
llvm::Expected<llvm::orc::ThreadSafeModule>
extractFunction(llvm::MemoryBufferRef Bitcode, llvm::StringRef Name,
                const void *Address);

/// Returns whether a second copy of \p F would work. It would not if the
/// program holds addresses of its labels.
bool canBeCopied(const llvm::Function &F);

/// Has the module of \p F use \p Address wherever it takes F's address. Other
/// modules know a lazily compiled function by its stub, and pointers to one
/// function must be equal.
void setKnownAddress(llvm::Function &F, const void *Address);

/// Returns \p Address as a constant of the pointer type \p Pointer.
llvm::Constant *constantAddress(const void *Address, llvm::Type *Pointer);

} // namespace phasetime::jit

#endif // PHASETIME_JIT_EXTRACT_H
