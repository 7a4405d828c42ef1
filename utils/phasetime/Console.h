//===- Console.h - Messages, progress and output ----------------*- C++ -*-===//
//
// Messages and progress go to standard error.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_UTILS_PHASETIME_CONSOLE_H
#define PHASETIME_UTILS_PHASETIME_CONSOLE_H

#include "Import/Import.h"
#include "Report/MakeError.h"
#include "phasetime/Profile/Profile.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

namespace phasetime::tool {

using detail::makeError;

/// Print "phasetime: error: ...", "warning" or "note", in place of any progress
/// line. Control characters, except newlines, are escaped.
void printError(const llvm::Twine &Message);
void printWarning(const llvm::Twine &Message);
void printNote(const llvm::Twine &Message);

struct ScreenSize {
  unsigned Rows = 24, Columns = 80;
};

/// Returns nothing unless \p FD is a screen: a terminal that can be redrawn.
std::optional<ScreenSize> screenOf(int FD);

/// Shows \p Text in place of the last progress line, if standard error is a
/// screen and the last is a tenth of a second old. A message or
/// writeOutput() erases it. One thread at a time may call these.
void showProgress(const llvm::Twine &Text);
void clearProgress();
/// Returns whether standard error is a screen.
bool showsProgress();

/// Does what importer::mergeInputs() does, with warnings and progress on
/// standard error. No operand means standard input, unless that is a terminal.
llvm::Expected<Profile> readInputs(llvm::ArrayRef<std::string> Operands,
                                   importer::InputOptions Options = {});

/// Serves as InputOptions::Progress.
void showReadingProgress(size_t Done, size_t Total);

inline bool isStandardOutput(llvm::StringRef Path) {
  return Path.empty() || Path == "-";
}

/// Has \p Write make the output, and sends it to \p Path or to standard output.
/// An existing file survives any failure.
llvm::Error writeOutput(llvm::StringRef Path,
                        llvm::function_ref<void(llvm::raw_ostream &)> Write);
/// Does the same with \p P as JSON.
llvm::Error writeProfile(llvm::StringRef Path, const Profile &P);

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_CONSOLE_H
