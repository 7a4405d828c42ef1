//===- LLVMCallLock.h - Keeping LLVM's locks out of a fork ------*- C++ -*-===//

#ifndef PHASETIME_LIB_DRIVER_LLVM_LLVMCALLLOCK_H
#define PHASETIME_LIB_DRIVER_LLVM_LLVMCALLLOCK_H

#include <mutex>

namespace phasetime::detail {

/// Held around calls that take LLVM's own locks, and across a fork, so that no
/// child inherits one of those from a thread of ours.
extern std::mutex LLVMCallLock;

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_LLVM_LLVMCALLLOCK_H
