//===- Settings.h - What a Recording does -----------------------*- C++ -*-===//

#ifndef PHASETIME_DRIVER_SETTINGS_H
#define PHASETIME_DRIVER_SETTINGS_H

#include "phasetime/Record/RecordOptions.h"
#include "phasetime/Report/ReportOptions.h"

#include <chrono>
#include <functional>

namespace llvm {
class Error;
} // namespace llvm

namespace phasetime {

/// Adds -time-phases and its companions to llvm::cl. Call it before parsing the
/// command line; further calls do nothing.
void registerOptions();

/// What a Recording does. Every flag sets one of these.
struct Settings {
  /// Whether to record at all.
  bool Enabled = false;
  RecordOptions Record;
  /// Format::Trace switches on a timeline, if Record asks for none.
  ReportOptions Report;

  /// Where reports go: a file, with %p for the process id; a directory, which
  /// gets one file a process; "-" for standard output; or, if empty, where
  /// LLVM's own reports go.
  std::string Output;
  /// If not zero, a background thread also reports this often.
  std::chrono::nanoseconds Interval{0};
  /// If set, it gets each profile and no report is written. Calls never
  /// overlap, and may come from the background thread. If the Recording is
  /// still going at exit(), they may come after static objects have been
  /// destroyed.
  std::function<void(const Profile &)> OnProfile;

  /// Applies \p Flags, such as "-time-phases -time-phases-format=json". Good
  /// flags take effect even beside bad ones, which the error describes.
  llvm::Error parse(std::string_view Flags);

  /// Applies PHASETIME_OPTIONS and then the command line, as parse() does.
  llvm::Error parseProcessFlags();
};

} // namespace phasetime

#endif // PHASETIME_DRIVER_SETTINGS_H
