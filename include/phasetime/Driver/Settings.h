//===- Settings.h - What a Recording does -----------------------*- C++ -*-===//
//
//   phasetime::Settings Chosen;
//   Chosen.Enabled = true;
//   Chosen.Output = "times.json";
//   std::string Problems = Chosen.applyFlags("-time-phases-format=json");
//   phasetime::Recording Timing(Chosen);
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_DRIVER_SETTINGS_H
#define PHASETIME_DRIVER_SETTINGS_H

#include "phasetime/Record/RecordOptions.h"
#include "phasetime/Report/ReportOptions.h"

#include <chrono>
#include <climits>
#include <functional>

#ifndef PHASETIME_WITHOUT_LLVM
namespace llvm {
class Error;
} // namespace llvm
#endif

namespace phasetime {

#ifndef PHASETIME_WITHOUT_LLVM
/// Adds -time-phases and its companions to llvm::cl. Call it before parsing the
/// command line; further calls do nothing.
void registerOptions();
#endif

/// Returns a description of each flag, for the host's own help text.
std::string flagHelp();

/// What a Recording does. Every flag sets one of these.
struct Settings {
  /// Whether to record at all.
  bool Enabled = false;
  RecordOptions Record;
  /// Format::Trace switches on a timeline, if Record asks for none.
  ReportOptions Report;

  /// Where reports go: a file, with %p for the process id; a directory, which
  /// gets one file a process; "-" for standard output; or, if empty, standard
  /// error or LLVM's -info-output-file.
  std::string Output;
  /// If not empty, a background thread writes a line of JSON here for each
  /// finished unit. It names a file or a directory, or is "-", as Output does.
  std::string UnitLog;
  /// If not zero, a background thread also reports this often.
  std::chrono::nanoseconds Interval{0};
  /// If set, it gets each profile and no report is written. Calls never
  /// overlap, and may come from the background thread. If the Recording is
  /// still going at exit(), they may come after static objects have been
  /// destroyed.
  std::function<void(const Profile &)> OnProfile;

  /// Applies \p Flags, such as "-time-phases -time-phases-format=json". Good
  /// flags take effect even beside bad ones. Returns a line for each bad one.
  [[nodiscard]] std::string applyFlags(std::string_view Flags);

  /// Applies PHASETIME_OPTIONS, as applyFlags() does, and then any flags that
  /// llvm::cl has parsed. A setuid or setgid process ignores the variable, and
  /// refuses a path among its arguments.
  [[nodiscard]] std::string applyProcessFlags();

  /// Applies the -time-phases flags among main()'s arguments, as applyFlags()
  /// does, and takes them out. It leaves all that follows "--", and any unknown
  /// flag that follows an operand.
  ///
  /// A host that passes some arguments on, as a VM does to its script, gives
  /// \p End. That leaves those from Argv[End] on; or, given FirstOperand, those
  /// from the first that is not an option or the value of one of these flags.
  [[nodiscard]] std::string takeFlags(int &Argc, char **Argv,
                                      int End = INT_MAX);
  static constexpr int FirstOperand = -1;

#ifndef PHASETIME_WITHOUT_LLVM
  /// As applyFlags() and applyProcessFlags(), with an error for each bad flag.
  llvm::Error parse(std::string_view Flags);
  llvm::Error parseProcessFlags();
#endif
};

} // namespace phasetime

#endif // PHASETIME_DRIVER_SETTINGS_H
