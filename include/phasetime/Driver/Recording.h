//===- Recording.h - Switching timing on, and reporting ---------*- C++ -*-===//
//
//   int main(int Argc, char **Argv) {
//     phasetime::Recording Timing(Argc, Argv);
//     compile(Argv[1]);
//   } // With -time-phases, the report appears here.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_DRIVER_RECORDING_H
#define PHASETIME_DRIVER_RECORDING_H

#include "phasetime/Driver/Settings.h"
#include "phasetime/Version.h"

namespace phasetime {

/// Records all threads for as long as it lives, and reports when it finishes or
/// the process calls exit(). One records at a time; a second warns and does
/// nothing. Trouble with the output is a warning, never a failure of the host.
class [[nodiscard]] Recording {
public:
  /// Takes its settings from PHASETIME_OPTIONS and llvm::cl, so without
  /// -time-phases it does nothing. Prints an error for a bad flag and goes on.
  Recording();
  /// As above, for a host that does not use llvm::cl: it also takes its own
  /// flags out of main()'s arguments.
  Recording(int &Argc, char **Argv);
  /// As above, with the host's own arguments ending as Settings::takeFlags()
  /// says.
  Recording(int &Argc, char **Argv, int End);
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

#ifndef PHASETIME_WITHOUT_LLVM
/// Has LLVM's crash report say what the crashing thread was doing, as
/// describeOpenScopes() does. This installs LLVM's signal handlers, if the host
/// has not; nothing else in PhaseTime installs any. Further calls do nothing.
void addToCrashReport();
#endif

} // namespace phasetime

#endif // PHASETIME_DRIVER_RECORDING_H
