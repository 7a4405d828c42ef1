//===- Tap.h - One way to time a command's processes ------------*- C++ -*-===//
//
// A tap has some kind of program report its time, with no change to the command
// that starts it. A new one is a file in Taps/ and a name in Taps below.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_UTILS_PHASETIME_RUN_TAP_H
#define PHASETIME_UTILS_PHASETIME_RUN_TAP_H

#include "Run/Collector.h"

namespace phasetime::tool {

/// Sets up the environment before each run of a command, if Collector::Options
/// say that it is wanted, and tells \p C what to do once the command has ended.
using Tap = llvm::Error(Collector &C);

Tap tapHotSpot, tapLLVM, tapNode, tapReportFiles, tapTimeTrace;
inline constexpr Tap *Taps[] = {tapHotSpot, tapLLVM, tapNode, tapReportFiles,
                                tapTimeTrace};

/// Returns whether the user asked for --jit. If not, suggests it when the
/// command names one of \p Programs.
bool wantsJit(Collector &C, llvm::ArrayRef<llvm::StringRef> Programs);

/// Returns whether the command or \p Variable has a flag that \p Pattern
/// matches.
bool givesFlag(const Collector &C, const std::string &Pattern,
               const char *Variable);

/// Gives \p Why as the reason, if the command turns out to have untimed
/// compiles.
void explainIfUntimed(Collector &C, const std::string &Why);

/// Returns the report in a file that a VM wrote, if it is there and has one.
std::optional<Profile> readIfAny(const llvm::Twine &Path);

/// Puts \p Arguments, which have no spaces, before those of every clang that
/// the command starts. Clang does not warn if it has no use for them. Only one
/// tap may call this.
///
/// A clang before 14 would fail. So if the command seems to use one, and the
/// user has not named a plugin, this does nothing and returns that clang's
/// path.
std::string addClangArguments(Collector &C,
                              llvm::ArrayRef<llvm::StringRef> Arguments);

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_RUN_TAP_H
