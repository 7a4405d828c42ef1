//===- Signals.h - Putting off the signals that end the tool ----*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_PROCESS_SIGNALS_H
#define PHASETIME_UTILS_PHASETIME_PROCESS_SIGNALS_H

#include <chrono>
#include <csignal>
#include <map>

namespace phasetime::tool {

using Deadline = std::chrono::steady_clock::time_point;

/// Undoes DeferredSignals in the child of a fork. It blocks no signal, and
/// ignores those that the tool was started with ignored.
void resetSignals();

/// Ends the process as \p Signal would have, but leaves no core file.
void endBySignal(int Signal);

/// While this exists, a signal to end the process arrives only in wait(). The
/// destructor then ends the process by that signal. There may be only one at a
/// time, and it must be made before any other thread.
class DeferredSignals {
public:
  DeferredSignals();
  ~DeferredSignals();
  DeferredSignals(const DeferredSignals &) = delete;
  DeferredSignals &operator=(const DeferredSignals &) = delete;

  struct Event {
    bool Readable = false;
    /// The signal to end the process that has just arrived, or 0.
    int Signal = 0;
    /// Whether the terminal sent it, and so to the whole foreground group.
    bool FromTerminal = false;
  };

  /// Waits until \p FD, unless it is -1, can be read, a signal arrives, a child
  /// ends, or it is \p Limit.
  Event wait(int FD, Deadline Limit);

  /// Returns whether wait() has seen a signal to end the process.
  bool interrupted() const { return Ending != 0; }

private:
  int Ending = 0;
  sigset_t OldMask;
  std::map<int, struct sigaction> OldActions;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_PROCESS_SIGNALS_H
