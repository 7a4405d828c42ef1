//===- Loader.h - Finding the back end for a host's LLVM --------*- C++ -*-===//
//
// The plugin and the preload share this code. It uses neither LLVM nor the C++
// runtime, so any process can load it.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_ADAPTERS_LOADER_LOADER_H
#define PHASETIME_LIB_ADAPTERS_LOADER_LOADER_H

#include <climits>
#include <dlfcn.h>
#include <link.h>

/// Returns the function \p Name, of BackEnd.h, in an open part of a back end.
#define PHASETIME_FIND(Part, Name)                                             \
  reinterpret_cast<decltype(&(Name))>(dlsym(Part, #Name))

namespace phasetime::detail {

/// The program or a shared library, for as long as it stays loaded.
class Library {
public:
  /// Stands for no library.
  Library() = default;

  /// Returns the one that was loaded as number \p Index. The program is 0.
  static Library at(unsigned Index);
  static Library holding(const void *Address);

  explicit operator bool() const { return Segments; }
  bool operator==(const Library &Other) const { return id() == Other.id(); }
  bool operator!=(const Library &Other) const { return id() != Other.id(); }
  /// Returns what tells it from the others that are loaded.
  const void *id() const { return Segments; }

  /// Empty for the program.
  const char *path() const { return Path; }
  size_t codeSize() const;

  /// Returns a symbol of this library or of those that it needs, or null. For
  /// the program, that is any global symbol.
  void *find(const char *Symbol) const;

  /// Returns whether it has an ELF note by this name.
  bool hasNote(const char *Name) const;

  /// Returns the major version of the LLVM that its constants show it to hold,
  /// or 0. It may read them all.
  unsigned searchForLLVM() const;

private:
  using Segment = ElfW(Phdr);

  template <typename Fn> static Library first(Fn Matches);
  const Segment *begin() const { return Segments; }
  const Segment *end() const { return Segments + NumSegments; }
  const char *startOf(const Segment &S) const;

  const char *Path = "";
  ElfW(Addr) Bias = 0;
  const Segment *Segments = nullptr;
  unsigned NumSegments = 0;
};

/// As dlopen() with RTLD_NOW, but what the global scope lacks is looked for in
/// \p First and \p Second. Those stay private: RTLD_GLOBAL would bind libraries
/// that the host loads later to the wrong LLVM.
void *openBeside(const char *Path, const Library &First, const Library &Second);

/// The versions of LLVM for which a back end can be built.
inline constexpr unsigned OldestLLVM = PHASETIME_OLDEST_LLVM,
                          NewestLLVM = PHASETIME_NEWEST_LLVM;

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

/// Opens \p Part of the back end for \p Version, or says why not and returns
/// null. Give \p Caller and \p Home for an LLVM outside the global scope.
void *openBackEnd(const char *Part, unsigned Version,
                  const Library &Caller = {}, const Library &Home = {});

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
