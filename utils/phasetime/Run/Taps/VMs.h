//===- VMs.h - What the taps of VMs share -----------------------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_RUN_TAPS_VMS_H
#define PHASETIME_UTILS_PHASETIME_RUN_TAPS_VMS_H

#include "Run/Tap.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <cstdlib>

namespace phasetime::tool {

/// Returns whether the user asked for --jit. If not, suggests it when the
/// command names one of \p Programs.
inline bool wantsJit(Collector &C, llvm::ArrayRef<llvm::StringRef> Programs) {
  if (C.options().Jit)
    return true;
  for (llvm::StringRef Program : Programs)
    if (llvm::any_of(C.commandWords(), [&](llvm::StringRef Word) {
          return llvm::sys::path::filename(Word) == Program;
        }))
      C.warningHandler()("add --jit to time the JIT of " + Program);
  return false;
}

/// Returns whether the command or \p Variable has a flag that matches \p
/// Pattern.
inline bool givesFlag(const Collector &C, const std::string &Pattern,
                      const char *Variable) {
  llvm::Regex Flag(Pattern + "($|[^-a-zA-Z])");
  auto Has = [&](llvm::StringRef Text) { return Flag.match(Text); };
  const char *Own = std::getenv(Variable);
  return (Own && Has(Own)) || llvm::any_of(C.commandWords(), Has);
}

/// Returns the report in a file that a VM wrote, if it is there and has one.
inline std::optional<Profile> readIfAny(const llvm::Twine &Path) {
  std::optional<Profile> P;
  llvm::consumeError(
      importer::readProfileFile(Path.str(), [](const llvm::Twine &) {
      }).moveInto(P));
  return P;
}

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_RUN_TAPS_VMS_H
