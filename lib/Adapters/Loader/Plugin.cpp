//===- Plugin.cpp - -time-phases for stock clang, opt, llc and lld --------===//

#include "Adapters/Loader/BackEnd.h"
#include "Adapters/Loader/Loader.h"
#include "Profile/Words.h"

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <unistd.h>

using namespace phasetime::detail;

static void attachNothing(llvm::PassBuilder &) {}
static void (*AttachToPasses)(llvm::PassBuilder &) = attachNothing;

/// Returns the open LLVM part for the host, or else null after a note.
static void *openLLVMPart(unsigned Version) {
  if (hasOwnRecorder())
    note("has its own copy of PhaseTime, so the plugin left the timing to it");
  else if (void *Part = openBackEnd("LLVM", Version))
    return Part;

  if (Version >= OldestLLVM && Version <= NewestLLVM)
    PartPath("IgnoredFlags", 0).open();
  return nullptr;
}

static bool installFrontEnd(unsigned Version) {
  PartPath Path("Clang", Version);
  void *Part = Path.open();
  if (Part)
    PHASETIME_FIND(Part, phasetimeInstallFrontEnd)();
  else if (isUnderRun()) // By hand, the report shows what it covers.
    note("%u was timed at most in its code generator: %s libclang-%u-dev, and "
         "build PhaseTime again, or use phasetime run --time-trace",
         Version, Path.exists() ? "update" : "install", Version);
  return Part;
}

/// Returns whether the arguments of clang's driver, or of `clang -cc1`, may
/// have it record its command line in the object. So may any file of arguments.
static bool recordsCommandLine(char **Argv) {
  auto HasAny = [&](std::initializer_list<const char *> Prefixes) {
    for (char **Word = Argv; *Word; ++Word)
      for (const char *Prefix : Prefixes)
        if (!std::strncmp(*Word, Prefix, std::strlen(Prefix)))
          return true;
    return false;
  };
  // For this target, debug information is CodeView, which always records it.
  bool IsForMSVC = false;
  for (char **Word = Argv; *Word; ++Word)
    IsForMSVC |= std::strstr(*Word, "-windows-msvc") != nullptr;
  return (IsForMSVC && HasAny({"-g"})) ||
         HasAny({"-grecord-", "-frecord-", "-dwarf-debug-flags",
                 "-record-command-line", "-fembed-bitcode", "-gcodeview", "-Z7",
                 "/Z7", "-Zi", "/Zi", "@", "--config"});
}

/// Takes \p Added, and the -load that it became, out of the arguments of
/// `clang -cc1`. Returns whether they had it.
static bool eraseFromCompiler(char **Argv, const char *Added) {
  const char *Plugin = std::strrchr(Added, ' ');
  char **Kept = Argv;
  for (; *Argv; ++Argv) {
    char *Word = *Argv;
    if (!std::strcmp(Word, "-load") && Argv[1] && Plugin &&
        !std::strcmp(Argv[1], Plugin + 1)) {
      ++Argv;
      continue;
    }
    if (char *Found = std::strstr(Word, Added); Found && Found != Word) {
      const char *Rest = Found + std::strlen(Added);
      std::memmove(Found - 1, Rest, std::strlen(Rest) + 1);
    }
    *Kept++ = Word;
  }
  *Kept = nullptr;
  return Kept != Argv;
}

/// Does the same for clang's driver, whose environment adds the arguments.
static bool eraseFromDriver() {
  char *Edits = std::getenv(ClangEditsVariable), *Ours = nullptr;
  for (char *Next = Edits; Next && (Next = std::strstr(Next, FirstAddedEdit));
       ++Next)
    Ours = Next;
  if (Ours)
    *Ours = '\0';
  return Ours;
}

/// Only the Clang part can keep the arguments that load the plugin out of an
/// object; see Clang/CommandLine.cpp. A clang that lacks it, and would record
/// them, starts again without them. It has not yet opened its input.
[[maybe_unused]] static void restartIfRecording(int Argc, char **Argv) {
  const char *Added = std::getenv(AddedArgumentsVariable);
  if (!Added || !*Added || Argc < 2 || !recordsCommandLine(Argv))
    return;
  if (std::strcmp(Argv[1], "-cc1") ? eraseFromDriver()
                                   : eraseFromCompiler(Argv, Added)) {
    unsetenv(AddedArgumentsVariable);
    execv("/proc/self/exe", Argv);
  }
}

/// clang's -fplugin and the other tools' -load call nothing, and then parse the
/// flags. glibc passes main()'s arguments to a constructor.
[[gnu::constructor]] static void installPlugin([[maybe_unused]] int Argc,
                                               [[maybe_unused]] char **Argv) {
  bool HasFrontEnd = false;
  if (Library Home = findGlobalLLVM()) {
    unsigned Version = versionOfLLVM(Home);
    if (void *Part = openLLVMPart(Version)) {
      if (!PHASETIME_FIND(Part, phasetimeInstallPlugin)())
        return;
      AttachToPasses = PHASETIME_FIND(Part, phasetimeAttachPlugin);
      if (!exportsClang(Library::at(0)))
        return;
      HasFrontEnd = installFrontEnd(Version);
    }
  } else if (isUnderRun()) {
    note("was not timed: it exports no LLVM symbols, as when it is linked "
         "statically; for clang, use phasetime run --time-trace");
  }
#ifdef __GLIBC__
  if (!HasFrontEnd)
    restartIfRecording(Argc, Argv);
#endif
}

/// llvm::PassPluginLibraryInfo, as the host's version has it. It is made in the
/// host's own memory, where the last member has room only from LLVM 22 on.
struct PluginInfo {
  explicit PluginInfo(unsigned Version) : APIVersion(Version >= 22 ? 2 : 1) {
    if (Version >= 22)
      PreCodeGen = nullptr;
  }
  /// Being non-trivial, this forbids a temporary copy of the returned value.
  PluginInfo(const PluginInfo &);

  uint32_t APIVersion;
  const char *Name = ProductName.data();
  const char *Version = PHASETIME_VERSION;
  void (*Attach)(llvm::PassBuilder &) = AttachToPasses;
  void (*PreCodeGen)();
};

PluginInfo getPluginInfo() asm("llvmGetPassPluginInfo");

PluginInfo getPluginInfo() {
  // Even a host that exports nothing refuses a plugin of another API version.
  Library Home = findGlobalLLVM();
  return PluginInfo(versionOfLLVM(
      Home ? Home : Library::holding(__builtin_return_address(0))));
}
