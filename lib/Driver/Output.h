//===- Output.h - Where reports and warnings go -----------------*- C++ -*-===//

#ifndef PHASETIME_LIB_DRIVER_OUTPUT_H
#define PHASETIME_LIB_DRIVER_OUTPUT_H

#include <string>
#include <string_view>
#include <system_error>

namespace phasetime::detail {

/// Ignores failure, since there is nowhere left to report it. Allocates
/// nothing.
void writeToStandardError(std::string_view Text);

/// Returns "phasetime: Severity: Line" for each of \p Lines.
std::string formatDiagnostic(std::string_view Severity, std::string_view Lines);
inline void printDiagnostic(std::string_view Severity, std::string_view Lines) {
  writeToStandardError(formatDiagnostic(Severity, Lines));
}

/// What an output flag stands for. If that is a file, no other recording of
/// this command writes it.
class OutputPath {
public:
  /// \p Pattern is as Settings::Output. If it is relative, it starts from
  /// \p Base, which is taken as it is. In a directory, the file's name ends in
  /// \p Extension.
  OutputPath(const std::string &Pattern, const std::string &Base,
             const char *Extension);

  /// Returns false for standard output, and for where LLVM's reports go.
  bool hasPath() const { return !Path.empty() && !isStandardOutput(); }
  bool isStandardOutput() const { return Path == "-"; }
  /// Returns whether it is a pipe, a device or a descriptor, which processes
  /// share.
  bool isStream() const { return IsStream; }

  /// Returns the path, after making its directory if the pattern named that.
  const std::string &prepare() const;

  /// Returns a message such as "cannot write 'PATH': CAUSE".
  std::string describeFailure(std::error_code Cause) const;

private:
  std::string Path;
  bool InDirectory = false, IsStream = true;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_OUTPUT_H
