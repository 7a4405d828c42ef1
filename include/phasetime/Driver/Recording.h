//===- Recording.h - Switching timing on, and reporting ---------*- C++ -*-===//

#ifndef PHASETIME_DRIVER_RECORDING_H
#define PHASETIME_DRIVER_RECORDING_H

#include "phasetime/Driver/Settings.h"

namespace phasetime {

/// Records all threads for as long as it lives, and reports when it finishes or
/// the process calls exit(). One records at a time; a second warns and does
/// nothing. Trouble with the output is a warning, never a failure of the host.
class [[nodiscard]] Recording {
public:
  /// Takes its settings from PHASETIME_OPTIONS and the command line, so without
  /// -time-phases it does nothing. Prints an error for a bad flag and goes on.
  Recording();
  /// Uses \p Chosen alone.
  explicit Recording(Settings Chosen);
  Recording(const Recording &) = delete;
  Recording &operator=(const Recording &) = delete;
  ~Recording() { finish(); }

  /// Returns whether this object is recording.
  bool isActive() const;

  /// Reports all that has been recorded so far, and goes on recording. Any
  /// thread may call it.
  void report();

  /// Stops recording and reports, with scopes that are still open marked as
  /// such. Only the first call has any effect.
  void finish();

private:
  /// Tells this recording from others; 0 if it never began.
  uint64_t Serial = 0;
};

/// Has LLVM's crash report say what the crashing thread was doing, as
/// describeOpenScopes() does. This installs LLVM's signal handlers, if the host
/// has not; nothing else in PhaseTime installs any. Further calls do nothing.
void addToCrashReport();

} // namespace phasetime

#endif // PHASETIME_DRIVER_RECORDING_H
