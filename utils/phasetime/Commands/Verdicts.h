//===- Verdicts.h - What gate, check and scale share ------------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_COMMANDS_VERDICTS_H
#define PHASETIME_UTILS_PHASETIME_COMMANDS_VERDICTS_H

#include "Compare/Output/Verdict.h"
#include "Subcommand.h"

namespace phasetime::tool {

/// A command that gives a verdict. Whatever stops it, no file that -o names is
/// left with the verdict of an earlier day.
class VerdictCommand : public Command {
public:
  /// Adds --format and -o. A gate takes too long to run once a format, so they
  /// may be repeated: the first format goes to the first file, and so on.
  void addOptions(OptionParser &Parser) override;
  llvm::Expected<ExitCode> run(llvm::ArrayRef<std::string> Operands) final;
  llvm::Error refuse(llvm::Error Why) final;

protected:
  VerdictCommand(llvm::StringRef Name, llvm::StringRef Title) {
    Blank.Command = Name;
    Blank.Title = Title;
  }

private:
  /// Fills in \p V. It may give a verdict and fail as well.
  virtual llvm::Error judge(llvm::ArrayRef<std::string> Operands,
                            compare::VerdictReport &V) = 0;

  llvm::Error write(const compare::VerdictReport &V, size_t Index) const;
  llvm::Error writeNoVerdict(llvm::StringRef Reason, size_t Index) const;

  compare::VerdictReport Blank;
  std::vector<compare::VerdictFormat> Formats;
  std::vector<std::string> Paths;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_COMMANDS_VERDICTS_H
