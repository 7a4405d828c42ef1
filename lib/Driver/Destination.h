//===- Destination.h - Where reports go -------------------------*- C++ -*-===//

#ifndef PHASETIME_LIB_DRIVER_DESTINATION_H
#define PHASETIME_LIB_DRIVER_DESTINATION_H

#include "phasetime/Report/ReportOptions.h"
#include "llvm/Support/Error.h"

namespace phasetime::detail {

/// The place that one process writes its reports to.
class Destination {
public:
  /// Takes Settings::Output. A relative path is fixed now, since the host may
  /// change directory. A forked child never gets its parent's file.
  Destination(std::string Output, Format Kind, bool IsForkedChild);

  /// Replaces the file with \p Report, or appends it to the stream.
  llvm::Error write(llvm::StringRef Report) const;

  /// Returns the output as the user gave it, made absolute.
  const std::string &pattern() const { return Pattern; }

private:
  std::string Pattern;
  std::string Path;
  /// Whether Path's directory was named as the output, and so may be created.
  bool InDirectory = false;
};

/// Ignores failure, since there is nowhere left to report it.
void writeToStandardError(llvm::StringRef Text);

/// Writes "phasetime: Severity: Message" to standard error.
void printDiagnostic(llvm::StringRef Severity, const llvm::Twine &Message);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_DESTINATION_H
