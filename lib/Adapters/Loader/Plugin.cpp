//===- Plugin.cpp - -time-phases for stock clang, opt, llc and lld --------===//

#include "Adapters/Loader/BackEnd.h"
#include "Adapters/Loader/Loader.h"

#include <cstdint>

using namespace phasetime::detail;

static void attachNothing(llvm::PassBuilder &) {}
static void (*AttachToPasses)(llvm::PassBuilder &) = attachNothing;

static void installFrontEnd(unsigned Version) {
  PartPath Path("Clang", Version);
  void *Part = Path.open();
  bool SeesTemplates = Part && PHASETIME_FIND(Part, phasetimeInstallFrontEnd)();
  // By hand, the report shows what it covers.
  if (SeesTemplates || !isUnderRun())
    return;
  if (Part)
    note("%u has no hook for templates, so they were not seen; phasetime run "
         "--time-trace sees them",
         Version);
  else
    note("%u was timed only in its code generator: %s libclang-%u-dev, and "
         "build PhaseTime again, or use phasetime run --time-trace",
         Version, Path.exists() ? "update" : "install", Version);
}

/// clang's -fplugin and the other tools' -load call nothing, and then parse the
/// flags.
[[gnu::constructor]] static void installPlugin() {
  Library Home = findGlobalLLVM();
  if (!Home) {
    if (isUnderRun())
      note("was not timed: it exports no LLVM symbols, as when it is linked "
           "statically; for clang, use phasetime run --time-trace");
    return;
  }

  unsigned Version = versionOfLLVM(Home);
  PartPath Path("LLVM", Version);
  void *Part = nullptr;
  if (hasOwnRecorder())
    note(
        "has its own copy of PhaseTime, so the plugin left the timing to that");
  else if (Part = Path.open(); !Part)
    explainFailure(Path, Version);
  if (!Part) {
    if (Version >= OldestLLVM && Version <= NewestLLVM)
      PartPath("IgnoredFlags", 0).open();
    return;
  }

  if (!PHASETIME_FIND(Part, phasetimeInstallPlugin)())
    return;
  AttachToPasses = PHASETIME_FIND(Part, phasetimeAttachPlugin);
  if (exportsClang(Library::at(0)))
    installFrontEnd(Version);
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
  const char *Name = "PhaseTime";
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
