//===- Exit.h - Ending the program ------------------------------*- C++ -*-===//
//
// The program gets these in place of the C library's, whose exit() would
// destroy parts of LLVM before it ran handlers that have yet to be compiled.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_UTILS_JIT_EXIT_H
#define PHASETIME_UTILS_JIT_EXIT_H

#include <functional>

namespace phasetime::jit {

/// Adds work for exitProgram(), which does the latest first.
void addExitHandler(std::function<void()> Handler);

/// Stand in for atexit(), __cxa_atexit() and exit().
int atExit(void (*Handler)());
int cxaAtExit(void (*Handler)(void *), void *Argument, void *Library);
[[noreturn]] void exitProgram(int Status);

} // namespace phasetime::jit

#endif // PHASETIME_UTILS_JIT_EXIT_H
