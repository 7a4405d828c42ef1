//===- Supervisor.h - The process that watches a program --------*- C++ -*-===//
//
//   phasetime ──socket── phasetime --supervise ── the program ── its children
//
// The tool starts each program through a fresh copy of itself, for two reasons.
// The copy outlives the tool, and so can end the program if the tool is killed
// outright, or clean up after a daemon. And it is small: the peak memory that
// the kernel gives for a process is never less than the memory of the process
// that started it.
//
// Each byte that the tool sends says that the program must end, and is a signal
// to give it, or 0. The supervisor answers once, when the program has ended.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_UTILS_PHASETIME_PROCESS_SUPERVISOR_H
#define PHASETIME_UTILS_PHASETIME_PROCESS_SUPERVISOR_H

#include "Process/Child.h"

namespace phasetime::tool {

inline constexpr const char *SupervisorFlag = "--supervise";

/// How long processes have to clean up after a signal.
inline constexpr std::chrono::seconds Grace(2);

struct SupervisorReport {
  /// An errno, or 0 if the program ran.
  int StartFailure = 0;
  ChildResult Result;
};

/// Is the supervisor's main(). \p Args are the socket's descriptor, 1 for a
/// background program or else 0, ChildOptions::Scratch, the program and its
/// arguments, and a null.
[[noreturn]] void supervise(char **Args);

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_PROCESS_SUPERVISOR_H
