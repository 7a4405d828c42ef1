//===- Loader.cpp - Finding the back end for a host's LLVM ----------------===//

#include "Adapters/Loader/Loader.h"
#include "Profile/Hash.h"
#include "Profile/Words.h"

#include <cinttypes>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>

using namespace phasetime;
using namespace phasetime::detail;

Library detail::findGlobalLLVM() {
  // This is the constructor of llvm::LLVMContext.
  void *Found = Library::at(0).find("_ZN4llvm11LLVMContextC1Ev");
  return Found ? Library::holding(Found) : Library();
}

bool detail::exportsClang(const Library &Host) {
  // This is the destructor of clang::FrontendAction.
  return Host.find("_ZN5clang14FrontendActionD1Ev");
}

unsigned detail::versionOfLLVM(const Library &Home) {
  // These functions of the C API first came with LLVM 16, 15 and 14.
  if (void *Found = Home.find("LLVMGetVersion")) {
    using GetVersion = void(unsigned *Major, unsigned *Minor, unsigned *Patch);
    unsigned Major = 0;
    reinterpret_cast<GetVersion *>(Found)(&Major, nullptr, nullptr);
    return Major;
  }
  if (Home.find("LLVMDeleteInstruction"))
    return 15;
  if (Home.find("LLVMGetGEPSourceElementType"))
    return 14;
  return Home.searchForLLVM();
}

const char *detail::fileName(const char *Path) {
  const char *Slash = std::strrchr(Path, '/');
  return Slash ? Slash + 1 : Path;
}

bool detail::hasOwnRecorder() {
  // The Driver has this note. Its shared library is the one that we use.
  for (unsigned I = 0; Library Each = Library::at(I); ++I)
    if (Each.hasNote(ProductName.data()) &&
        !std::strstr(fileName(Each.path()), "libPhaseTime.so"))
      return true;
  return false;
}

PartPath::PartPath(const char *Part, unsigned Version) {
  // A link to the loader may lie anywhere.
  static const char Here = 0;
  char Own[PATH_MAX];
  if (!realpath(Library::holding(&Here).path(), Own))
    *Own = '\0';
  std::snprintf(Text, sizeof(Text), "%.*sphasetime/PhaseTime%s%.0u.so",
                int(fileName(Own) - Own), Own, Part, Version);
}

bool PartPath::exists() const { return access(Text, F_OK) == 0; }

void *PartPath::open() const {
  // Another copy of the loader may have opened its own.
  void *Loaded = dlopen(fileName(Text), RTLD_NOW | RTLD_NOLOAD);
  return Loaded ? Loaded : dlopen(Text, RTLD_NOW);
}

void *detail::openBackEnd(const char *Part, unsigned Version,
                          const Library &Caller, const Library &Home) {
  // The caller may define the symbols by which its LLVM tells types apart.
  PartPath Path(Part, Version);
  if (void *Handle = Home ? openBeside(Path.Text, Caller, Home) : Path.open())
    return Handle;

  const char *Cause = dlerror();
  if (!Version)
    note("was not timed: its version of LLVM is unknown");
  else if (Path.exists())
    note("was not timed: the back end for LLVM %u does not load in it (%s)",
         Version, Cause ? Cause : "no cause is known");
  else if (!PartPath("IgnoredFlags", 0).exists())
    note("was not timed: the folder %.*s is missing; copy it with the plugin",
         int(fileName(Path.Text) - Path.Text), Path.Text);
  else if (Version < OldestLLVM || Version > NewestLLVM)
    note("was not timed: it has LLVM %u, and PhaseTime knows %u to %u", Version,
         OldestLLVM, NewestLLVM);
  else
    note("was not timed: there is no back end for LLVM %u; install llvm-%u-dev "
         "(and libclang-%u-dev for clang), and build PhaseTime again",
         Version, Version, Version);
  return nullptr;
}

static const char *notesFolder() {
  const char *Folder = secure_getenv(NotesVariable);
  return Folder && *Folder ? Folder : nullptr;
}

bool detail::isUnderRun() { return notesFolder(); }

/// Returns a descriptor for a new file in the folder of notes, or -1 if \p Key
/// has one already.
static int createNoteFile(const char *Key) {
  char Path[PATH_MAX];
  std::snprintf(Path, sizeof(Path), "%s/%016" PRIx64, notesFolder(),
                hashText(Key));
  return open(Path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

/// A note is about the file that was linked, under whatever name it was
/// started.
static const char *programPath(char (&Buffer)[PATH_MAX]) {
  return realpath("/proc/self/exe", Buffer) ? Buffer : "a program";
}

bool detail::isFirstToAsk(const Library &Subject) {
  char Buffer[PATH_MAX];
  int FD =
      createNoteFile(*Subject.path() ? Subject.path() : programPath(Buffer));
  return FD >= 0 && close(FD) == 0;
}

void detail::note(const char *Format, ...) {
  char Buffer[PATH_MAX], Text[1024];
  int Start = std::snprintf(Text, sizeof(Text), "%.255s ",
                            fileName(programPath(Buffer)));
  va_list Arguments;
  va_start(Arguments, Format);
  std::vsnprintf(Text + Start, sizeof(Text) - Start, Format, Arguments);
  va_end(Arguments);

  if (!isUnderRun()) {
    std::fprintf(stderr, "phasetime: warning: %s\n", Text);
  } else if (int FD = createNoteFile(Text); FD >= 0) {
    dprintf(FD, "%s", Text);
    close(FD);
  }
}
