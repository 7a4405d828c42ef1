//===- Subcommand.h - What a subcommand of phasetime is ---------*- C++ -*-===//
//
// A subcommand is one file that defines a Subcommand, and one line in
// Subcommands.def.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_UTILS_PHASETIME_SUBCOMMAND_H
#define PHASETIME_UTILS_PHASETIME_SUBCOMMAND_H

#include "OptionParser.h"

#include <memory>

namespace phasetime::tool {

enum class ExitCode {
  Success = 0,
  CheckFailed = 1,
  /// Bad usage too.
  BadInput = 2,
  Inconclusive = 3
};

/// One run of a subcommand.
class Command {
public:
  virtual ~Command() = default;

  /// Declares the options, whose values it keeps in its own members.
  virtual void addOptions(OptionParser &Parser) = 0;

  /// Does the work. \p Operands are the arguments that are not options. An
  /// error is printed, and becomes ExitCode::BadInput.
  virtual llvm::Expected<ExitCode>
  run(llvm::ArrayRef<std::string> Operands) = 0;

  /// Is called in place of run() if an option was bad. Returns \p Why, with any
  /// errors of its own.
  virtual llvm::Error refuse(llvm::Error Why) { return Why; }
};

struct Subcommand {
  const char *Name;
  /// One line for the list of subcommands: "print any report".
  const char *Summary;
  /// What follows the name: "[OPTION]... INPUT...".
  const char *Usage;
  /// For its --help, as whole lines of at most 80 columns.
  const char *Description;
  /// Likewise; the help indents them.
  const char *Examples;
  std::unique_ptr<Command> (*Create)();
};

/// The usual value of Subcommand::Create.
template <typename T> std::unique_ptr<Command> create() {
  return std::make_unique<T>();
}

#define SUBCOMMAND(Name) extern const Subcommand Name##Subcommand;
#include "Subcommands.def"

inline constexpr const Subcommand *Subcommands[] = {
#define SUBCOMMAND(Name) &Name##Subcommand,
#include "Subcommands.def"
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_SUBCOMMAND_H
