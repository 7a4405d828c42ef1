//===- Help.h - What the tool says of itself --------------------*- C++ -*-===//
//
// All of it follows from the subcommands' descriptions and tables of options.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_UTILS_PHASETIME_HELP_HELP_H
#define PHASETIME_UTILS_PHASETIME_HELP_HELP_H

#include "Subcommand.h"

namespace phasetime::tool {

inline constexpr char Purpose[] =
    "time compilers and JITs, and add up and compare their timing reports";
inline constexpr char ExitCodeHelp[] =
    "0 fine, 1 a check failed, 2 bad input or usage, 3 inconclusive.";

/// Shows \p Visit all the options of \p S, --help among them.
void visitOptions(const Subcommand &S, Invocation::HelpHandler Visit);

/// Fails with the nearest name if there is no such subcommand.
llvm::Expected<const Subcommand &> findSubcommand(llvm::StringRef Name);

void printOverview(llvm::raw_ostream &OS);
void printHelp(const Subcommand &S, llvm::raw_ostream &OS);

/// Writes phasetime(1), in roff.
void writeManual(llvm::raw_ostream &OS);
void writeBashCompletions(llvm::raw_ostream &OS);
void writeZshCompletions(llvm::raw_ostream &OS);
void writeFishCompletions(llvm::raw_ostream &OS);

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_HELP_HELP_H
