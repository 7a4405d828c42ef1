//===- Tap.h - One way to time a command's processes ------------*- C++ -*-===//
//
// A tap has some kind of program report its time, with no change to the command
// that starts it. A new one is a file in Taps/ and a line in Taps.def.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_UTILS_PHASETIME_RUN_TAP_H
#define PHASETIME_UTILS_PHASETIME_RUN_TAP_H

#include "Run/Collector.h"

namespace phasetime::tool {

/// Lives for one run of a command. Every tap is made for every run, and looks
/// in Collector::options() for whether it is wanted.
class Tap {
public:
  virtual ~Tap() = default;

  /// Sets up the environment before the command starts.
  virtual llvm::Error attach(Collector &C) = 0;

  /// Is shown each line of the command's output.
  virtual void read(llvm::StringRef) {}

  /// Gives \p C the profiles, and notes on what was not timed, once the command
  /// has ended.
  virtual llvm::Error collect(Collector &C) = 0;

  /// May add notes that depend on what was timed.
  virtual void review(Collector &, const TimedWork &) {}
};

#define TAP(Name) std::unique_ptr<Tap> create##Name##Tap();
#include "Run/Taps.def"

/// Returns the library that was built or installed with this program, or an
/// empty string if there is none.
std::string findLibrary(llvm::StringRef Name);

/// Returns whether the user asked for --jit. If not, suggests it when the
/// command names one of \p Programs.
bool wantsJit(Collector &C, llvm::ArrayRef<llvm::StringRef> Programs);

/// Returns whether the command or \p Variable has a flag that \p Pattern
/// matches.
bool givesFlag(const Collector &C, const std::string &Pattern,
               const char *Variable);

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
