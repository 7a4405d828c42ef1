//===- Loader.h - Finding the back end for a host's LLVM --------*- C++ -*-===//
//
// The plugin and the preload share this code. It uses neither LLVM nor the C++
// runtime, so any process can load it.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_ADAPTERS_LOADER_LOADER_H
#define PHASETIME_LIB_ADAPTERS_LOADER_LOADER_H

#include "Adapters/Loader/Libraries.h"

#include <climits>
#include <dlfcn.h>

/// Returns the function \p Name, of BackEnd.h, in an open part of a back end.
#define PHASETIME_FIND(Part, Name)                                             \
  reinterpret_cast<decltype(&(Name))>(dlsym(Part, #Name))

namespace phasetime::detail {

/// The versions of LLVM for which a back end can be built.
inline constexpr unsigned OldestLLVM = 14, NewestLLVM = 22;

/// Returns the library whose LLVM is in the global scope, if any is.
Library findGlobalLLVM();

/// Returns whether \p Host, or a library that it needs, exports clang.
bool exportsClang(const Library &Host);

/// Returns the major version of the LLVM in \p Home, or 0 if that is unknown.
unsigned versionOfLLVM(const Library &Home);

/// Returns whether the host has linked PhaseTime statically. Timing it with a
/// second recorder would count its compiles twice.
bool hasOwnRecorder();

/// A file of the folder lib/phasetime, whether or not it exists.
struct PartPath {
  /// \p Version is 0 for a part that serves them all.
  PartPath(const char *Part, unsigned Version);

  bool exists() const;
  /// Returns a handle or null, as dlopen() does.
  void *open() const;

  char Text[PATH_MAX + 64];
};

/// Says why the back end at \p Path has just failed to open.
void explainFailure(const PartPath &Path, unsigned Version);

/// Returns whether `phasetime run` is collecting notes.
bool isUnderRun();

/// Says what is not timed, and what to do, in a sentence that the program's
/// name begins. It goes to `phasetime run`, or else to standard error.
[[gnu::format(printf, 1, 2)]] void note(const char *Format, ...);

/// Returns true in only the first process of a `phasetime run` that asks about
/// \p Subject.
bool isFirstToAsk(const Library &Subject);

/// Returns the last part of \p Path.
const char *fileName(const char *Path);

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_LOADER_LOADER_H
