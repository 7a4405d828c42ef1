//===- Plugin.cpp - -time-phases for stock opt, clang and lld -------------===//

#include "phasetime/Adapters/Passes.h"
#include "phasetime/Driver/Recording.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/ManagedStatic.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

#include <cstdio>

using namespace llvm;

/// Null in hosts before LLVM 16.
extern "C" LLVM_ATTRIBUTE_WEAK void
LLVMGetVersion(unsigned *Major, unsigned *Minor, unsigned *Patch);

/// Returns the host's major version, or ours if the host does not say.
static unsigned hostVersion() {
  unsigned Major = LLVM_VERSION_MAJOR;
  if (LLVMGetVersion)
    LLVMGetVersion(&Major, nullptr, nullptr);
  return Major;
}

/// lld skips atexit() and static destructors, but every host shuts LLVM down.
static ManagedStatic<phasetime::Recording> TheRecording;

/// Runs once a pipeline, after the flags were parsed; under ThinLTO, on several
/// threads at once.
static void attach(PassBuilder &Builder) {
  if (hostVersion() != LLVM_VERSION_MAJOR || !TheRecording->isActive())
    return;
  phasetime::addToCrashReport();
  if (auto *Callbacks = Builder.getPassInstrumentationCallbacks())
    phasetime::timePasses(*Callbacks);
}

/// clang's -fplugin and lld's -load call nothing, and then parse the flags.
[[gnu::constructor]] static void registerFlags() {
  if (hostVersion() == LLVM_VERSION_MAJOR)
    phasetime::registerOptions();
  else
    std::fprintf(stderr,
                 "phasetime: warning: the plugin was built for LLVM %d and "
                 "cannot time LLVM %u; build it with "
                 "-DPHASETIME_LLVM_VERSION=%u\n",
                 LLVM_VERSION_MAJOR, hostVersion(), hostVersion());
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "PhaseTime", PHASETIME_VERSION, attach};
}
