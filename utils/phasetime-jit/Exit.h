//===- Exit.h - Ending the program ------------------------------*- C++ -*-===//
//
// The program gets these in place of the C library's, whose exit() would
// destroy parts of LLVM before it ran handlers that have yet to be compiled.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_UTILS_JIT_EXIT_H
#define PHASETIME_UTILS_JIT_EXIT_H

#include "phasetime/Host/Threads.h"

#include <functional>
#include <set>

namespace phasetime::jit {

/// Adds work for exitProgram(), which does the latest first.
void addExitHandler(std::function<void()> Handler);

/// Stand in for atexit(), __cxa_atexit(), __cxa_thread_atexit() and exit().
int atExit(void (*Handler)());
int cxaAtExit(void (*Handler)(void *), void *Argument, void *Library);
int cxaThreadAtExit(void (*Handler)(void *), void *Argument, void *Library);
[[noreturn]] void exitProgram(int Status);

/// Stops a pthread_exit() of the main thread from unwinding the JIT's own
/// frames. Its destructor waits for the threads that have begun since it was
/// made, and then ends the program with status 0.
class MainThreadGuard {
public:
  MainThreadGuard();
  ~MainThreadGuard();

private:
  std::set<ThreadId> JITThreads;
};

} // namespace phasetime::jit

#endif // PHASETIME_UTILS_JIT_EXIT_H
