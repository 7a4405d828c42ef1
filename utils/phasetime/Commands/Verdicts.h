//===- Verdicts.h - Where gate, check and scale write -----------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_COMMANDS_VERDICTS_H
#define PHASETIME_UTILS_PHASETIME_COMMANDS_VERDICTS_H

#include "Compare/Output/Findings.h"
#include "Subcommand.h"

namespace phasetime::tool {

/// The options --format and -o. A gate takes too long to run once a format, so
/// they may be repeated: the first format goes to the first file, and so on.
class VerdictOutput {
public:
  void addOptions(OptionParser &Parser);

  /// Fails if the formats and the files do not pair up.
  llvm::Error validate() const;

  /// Writes every format, and returns the exit code for the verdict.
  llvm::Expected<ExitCode> write(const compare::Findings &F) const;

private:
  std::vector<compare::FindingsFormat> Formats;
  std::vector<std::string> Paths;
};

/// Returns the text of a file that a user wrote, however it was saved.
llvm::Expected<std::string> readUsersFile(const std::string &Path);

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_COMMANDS_VERDICTS_H
