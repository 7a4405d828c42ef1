//===- Verdicts.h - Where gate, check and scale write -----------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_COMMANDS_VERDICTS_H
#define PHASETIME_UTILS_PHASETIME_COMMANDS_VERDICTS_H

#include "Compare/Output/Verdict.h"
#include "Subcommand.h"

namespace phasetime::tool {

/// The options --format and -o. A gate takes too long to run once a format, so
/// they may be repeated: the first format goes to the first file, and so on.
class VerdictOutput {
public:
  VerdictOutput(llvm::StringRef Command, llvm::StringRef Title) {
    Blank.Command = Command;
    Blank.Title = Title;
  }

  void addOptions(OptionParser &Parser);

  /// Has \p Judge fill in a report, writes that in every format, and returns
  /// the exit code for its verdict. If \p Judge fails without giving one, the
  /// files say so, since they may hold the verdict of an earlier day.
  llvm::Expected<ExitCode>
  write(llvm::function_ref<llvm::Error(compare::VerdictReport &)> Judge) const;

  /// Takes any earlier verdict out of the files, in case the tool is killed.
  llvm::Error withdraw() const;

private:
  llvm::Error writeOne(const compare::VerdictReport &V, size_t Index) const;
  compare::VerdictReport noVerdict(llvm::StringRef Reason) const;

  compare::VerdictReport Blank;
  std::vector<compare::VerdictFormat> Formats;
  std::vector<std::string> Paths;
};

/// Returns the text of a file that a user wrote, however it was saved.
llvm::Expected<std::string> readUsersFile(const std::string &Path);

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_COMMANDS_VERDICTS_H
