//===- Libraries.h - The program and libraries of this process --*- C++ -*-===//

#ifndef PHASETIME_LIB_ADAPTERS_LOADER_LIBRARIES_H
#define PHASETIME_LIB_ADAPTERS_LOADER_LIBRARIES_H

#include <link.h>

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

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_LOADER_LIBRARIES_H
