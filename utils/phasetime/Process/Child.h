//===- Child.h - Running a program, and measuring it ------------*- C++ -*-===//
//
// llvm::sys::ExecuteAndWait times out only in whole seconds, and then kills the
// shell but not what the shell started.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_UTILS_PHASETIME_PROCESS_CHILD_H
#define PHASETIME_UTILS_PHASETIME_PROCESS_CHILD_H

#include "Process/Signals.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <functional>

namespace phasetime::tool {

struct ChildOptions {
  /// A program from PATH, and its arguments.
  std::vector<std::string> Args;
  /// Variables to set, beside those of the tool.
  std::map<std::string, std::string> Environment;
  /// Descriptors for its standard output and error; -1 for the tool's own.
  int OutputFD = -1;
  int ErrorFD = -1;
  /// A background program has no input and a process group of its own, which
  /// is killed when the program ends, or two seconds after a signal. Any other
  /// shares the tool's input and terminal, and ends when it sees fit.
  bool Background = false;
  /// When to kill it.
  Deadline Limit = Deadline::max();
  /// What to do a few times a second while it runs, if anything.
  std::function<void()> Meanwhile;
  /// A folder to remove if ChildResult::LeftProcesses, once those processes
  /// and the tool have ended.
  std::string Scratch;
};

struct ChildResult {
  /// The exit code, or else the signal that ended the program.
  int ExitCode = 0;
  int Signal = 0;
  /// Whether it was killed at its limit.
  bool TimedOut = false;
  /// Whether processes that it started are still running.
  bool LeftProcesses = false;

  uint64_t ElapsedNs = 0;
  /// User and system time, of the program and of its descendants that ended.
  uint64_t CpuNs = 0;
  /// The peak resident memory of the largest of those processes.
  uint64_t PeakMemoryBytes = 0;
};

/// Returns the path of this program.
const std::string &toolPath();

/// Returns the library that was built or installed with this program, or an
/// empty string if there is none.
std::string findLibrary(llvm::StringRef Name);
inline constexpr const char *PluginName = "PhaseTimePlugin.so";

/// Runs a program to its end, and passes on any signal to end the tool. After
/// such a signal, at the limit, or if the tool is killed outright, no
/// descendant of a background program is left, and those of any other are asked
/// to end. It is an error only if the program cannot be started, or its
/// supervisor is killed.
llvm::Expected<ChildResult> runChild(const ChildOptions &Options,
                                     DeferredSignals &Signals);

/// Does what runChild() does, and passes the program's output on unchanged. The
/// program writes to a terminal where this process does.
///
/// \p OnLines is given the output in whole lines. \p OnIdle is called twice a
/// second while the output pauses between two lines. Only one thread at a time
/// calls them.
llvm::Expected<ChildResult>
relayChild(ChildOptions Options, DeferredSignals &Signals,
           llvm::function_ref<void(llvm::StringRef)> OnLines,
           llvm::function_ref<void()> OnIdle);

/// Closes the descriptors from \p First on, in a process that outlives the tool
/// and must not keep its caller's pipes open.
void closeDescriptorsFrom(int First);

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_PROCESS_CHILD_H
