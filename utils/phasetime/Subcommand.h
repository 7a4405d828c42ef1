//===- Subcommand.h - What a subcommand of phasetime is ---------*- C++ -*-===//
//
// A subcommand is one file that defines a Subcommand, and one line in
// Subcommands.def. It does not use llvm::cl, whose options are global, are
// built by static constructors, and end the process with the code that means a
// failed check.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_UTILS_PHASETIME_SUBCOMMAND_H
#define PHASETIME_UTILS_PHASETIME_SUBCOMMAND_H

#include "Report/NamePattern.h"
#include "Report/OptionTable.h"
#include "llvm/ADT/ArrayRef.h"

namespace phasetime::tool {

using detail::BadValue;

enum class ExitCode {
  Success = 0,
  CheckFailed = 1,
  /// Bad usage too.
  BadInput = 2,
  Inconclusive = 3
};

/// One run of a subcommand, which first adds its options, with its own
/// variables for their targets, and then calls parse().
class Invocation : public detail::OptionTable {
public:
  using HelpHandler = llvm::function_ref<void(const OptionTable &)>;

  /// \p OnHelp is shown the options if \p Args ask for help.
  Invocation(llvm::ArrayRef<const char *> Args, HelpHandler OnHelp)
      : OptionTable(Style::GNU), Args(Args), OnHelp(OnHelp) {}

  /// Adds `-o FILE`, for writeOutput().
  template <typename T> void addOutput(T &Target) {
    add("o", "FILE", "Write to FILE, not to standard output", Target);
  }

  /// Adds `--jobs N`, for a subcommand that reads many files.
  void addJobs(unsigned &Target) {
    add("jobs", "N", "Read at most N files at once", Target);
  }

  /// Applies the options, which may stand anywhere before a `--`, even those
  /// that follow a bad one. Returns false if the subcommand has no more to do,
  /// since it was asked for help or there is a Complaint.
  bool parse();

  /// The arguments that are not options.
  std::vector<std::string> Operands;
  /// What is wrong with the first bad option.
  std::string Complaint;
  /// How the tool is to exit, unless the subcommand fails.
  ExitCode Code = ExitCode::Success;

private:
  llvm::ArrayRef<const char *> Args;
  HelpHandler OnHelp;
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
  /// An error is printed, and becomes ExitCode::BadInput.
  llvm::Error (*Main)(Invocation &Call);
};

#define SUBCOMMAND(Name) extern const Subcommand Name##Subcommand;
#include "Subcommands.def"

inline constexpr const Subcommand *Subcommands[] = {
#define SUBCOMMAND(Name) &Name##Subcommand,
#include "Subcommands.def"
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_SUBCOMMAND_H
