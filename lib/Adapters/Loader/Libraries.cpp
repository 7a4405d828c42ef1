//===- Libraries.cpp - The program and libraries of this process ----------===//

#include "Adapters/Loader/Loader.h"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <iterator>
#include <sys/mman.h>
#include <unistd.h>

using namespace phasetime::detail;

template <typename Fn> Library Library::first(Fn Matches) {
  struct Search {
    Fn &Matches;
    Library Latest;
  } State{Matches, {}};
  auto Visit = [](dl_phdr_info *Info, size_t, void *Opaque) -> int {
    auto &[Matches, Latest] = *static_cast<Search *>(Opaque);
    Latest.Path = Info->dlpi_name;
    Latest.Bias = Info->dlpi_addr;
    Latest.Segments = Info->dlpi_phdr;
    Latest.NumSegments = Info->dlpi_phnum;
    return Matches(Latest);
  };
  return dl_iterate_phdr(Visit, &State) ? State.Latest : Library();
}

Library Library::at(unsigned Index) {
  return first([&](const Library &) { return Index-- == 0; });
}

Library Library::holding(const void *Address) {
  return first([&](const Library &Each) {
    ElfW(Addr) Offset = reinterpret_cast<ElfW(Addr)>(Address) - Each.Bias;
    for (const Segment &S : Each)
      if (S.p_type == PT_LOAD && Offset - S.p_vaddr < S.p_memsz)
        return true;
    return false;
  });
}

const char *Library::startOf(const Segment &S) const {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the linker gives a number.
  return reinterpret_cast<const char *>(Bias + S.p_vaddr);
}

size_t Library::codeSize() const {
  size_t Size = 0;
  for (const Segment &S : *this)
    if (S.p_type == PT_LOAD && S.p_flags & PF_X)
      Size += S.p_memsz;
  return Size;
}

void *Library::find(const char *Symbol) const {
  void *Handle =
      *this ? dlopen(*Path ? Path : nullptr, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  if (!Handle)
    return nullptr;
  void *Found = dlsym(Handle, Symbol);
  dlclose(Handle);
  return Found;
}

bool Library::hasNote(const char *Name) const {
  return std::any_of(begin(), end(), [&](const Segment &S) {
    return S.p_type == PT_NOTE &&
           memmem(startOf(S), S.p_memsz, Name, std::strlen(Name) + 1);
  });
}

/// Looks for what the bitcode writer signs its files with: "LLVM19.1.7".
static unsigned searchForSignature(const char *Next, const char *End) {
  auto ReadNumberAndDot = [&](unsigned &Number) {
    auto [Stop, Failure] = std::from_chars(Next, End, Number);
    if (Failure != std::errc() || Stop == End || *Stop != '.')
      return false;
    Next = Stop + 1;
    return true;
  };
  while (const void *Found = memmem(Next, End - Next, "LLVM", 4)) {
    Next = static_cast<const char *>(Found) + 4;
    if (unsigned Major = 0, Minor = 0;
        ReadNumberAndDot(Major) && ReadNumberAndDot(Minor))
      return Major;
  }
  return 0;
}

unsigned Library::searchForLLVM() const {
  // Older linkers put the constants in with the code.
  auto HoldsOnlyConstants = [](const Segment &S) {
    return S.p_type == PT_LOAD && S.p_flags == PF_R;
  };
  unsigned Flags =
      std::any_of(begin(), end(), HoldsOnlyConstants) ? PF_R : PF_R | PF_X;
  for (const Segment &S : *this)
    if (S.p_type == PT_LOAD && S.p_flags == Flags)
      if (unsigned Version =
              searchForSignature(startOf(S), startOf(S) + S.p_filesz))
        return Version;
  return 0;
}

/// The linker gives this name to the ELF header of the file that it makes.
extern const ElfW(Ehdr) OwnHeader asm("__ehdr_start")
    __attribute__((visibility("hidden")));

namespace {

/// The whole file of a shared library that has nothing but needs. The libraries
/// that are loaded for one see each other's symbols.
class LibraryGroup {
public:
  LibraryGroup() {
    Header.e_entry = Header.e_shoff = Header.e_shnum = Header.e_shstrndx = 0;
    Header.e_phoff = offsetof(LibraryGroup, Segments);
    Header.e_phnum = std::size(Segments);
    describe(Segments[0], PT_LOAD, 0, sizeof(LibraryGroup));
    Segments[0].p_align = sysconf(_SC_PAGESIZE);
    describe(Segments[1], PT_DYNAMIC, offsetof(LibraryGroup, Entries),
             sizeof(Entries));
    // Without this, loading it would make the stacks executable.
    describe(Segments[2], PT_GNU_STACK, 0, 0);
    addEntry(DT_SYMTAB, offsetof(LibraryGroup, NoSymbol));
    addEntry(DT_STRTAB, offsetof(LibraryGroup, Paths));
    addEntry(DT_STRSZ, sizeof(Paths));
  }

  /// May be called MaxNeeds times.
  void need(const char *Path) {
    if (!*Path)
      return;
    addEntry(DT_NEEDED, NumNeeds * PATH_MAX);
    std::snprintf(Paths[NumNeeds++], PATH_MAX, "%s", Path);
  }

private:
  static constexpr unsigned MaxNeeds = 3;

  static void describe(ElfW(Phdr) & S, unsigned Type, size_t At, size_t Size) {
    S.p_type = Type;
    S.p_flags = PF_R | PF_W;
    S.p_offset = S.p_vaddr = At;
    S.p_filesz = S.p_memsz = Size;
  }
  void addEntry(int Tag, size_t Value) {
    Entries[NumEntries].d_tag = Tag;
    Entries[NumEntries++].d_un.d_val = Value;
  }

  ElfW(Ehdr) Header = OwnHeader;
  ElfW(Phdr) Segments[3] = {};
  /// The last stays null, to end the list.
  ElfW(Dyn) Entries[MaxNeeds + 4] = {};
  [[maybe_unused]] ElfW(Sym) NoSymbol = {};
  char Paths[MaxNeeds][PATH_MAX] = {};
  size_t NumEntries = 0, NumNeeds = 0;
};

} // namespace

void *phasetime::detail::openBeside(const char *Path, const Library &First,
                                    const Library &Second) {
  LibraryGroup Group;
  Group.need(First.path());
  Group.need(Second.path());
  Group.need(Path);

  int FD = memfd_create("phasetime", MFD_CLOEXEC);
  char GroupPath[64];
  std::snprintf(GroupPath, sizeof(GroupPath), "/proc/thread-self/fd/%d", FD);
  // If this fails, so does dlopen(), and the caller learns that from dlerror().
  [[maybe_unused]] ssize_t Written = write(FD, &Group, sizeof(Group));
  void *Whole = dlopen(GroupPath, RTLD_NOW);
  close(FD);
  if (!Whole)
    return nullptr;
  void *Handle = dlopen(Path, RTLD_NOW | RTLD_NOLOAD);
  dlclose(Whole);
  return Handle;
}
