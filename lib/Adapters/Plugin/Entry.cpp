//===- Entry.cpp - How a host of any version meets the plugin -------------===//
//
// LLVM's C++ interface changes with each major version, so a host of another
// version must not reach the rest of the plugin. The build makes all references
// to LLVM and clang weak, which lets any host load the plugin and get this far.
//
//===----------------------------------------------------------------------===//

#include "Adapters/Plugin/Plugin.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"

#include <cstdio>
#include <cstring>

namespace cl = llvm::cl;
using llvm::StringRef;

extern "C" {
/// These functions of the C API first came with LLVM 16, 15, 14 and 2.6.
[[gnu::weak]] void LLVMGetVersion(unsigned *Major, unsigned *, unsigned *);
[[gnu::weak]] void LLVMDeleteInstruction(void *);
[[gnu::weak]] void *LLVMGetGEPSourceElementType(void *);
[[gnu::weak]] void *LLVMContextCreate();
}

/// Returns the host's major version; 13 for any before 14, and ours if the host
/// hides the C API.
static unsigned hostVersion() {
  unsigned Major = LLVMDeleteInstruction         ? 15
                   : LLVMGetGEPSourceElementType ? 14
                   : LLVMContextCreate           ? 13
                                                 : LLVM_VERSION_MAJOR;
  if (LLVMGetVersion)
    LLVMGetVersion(&Major, nullptr, nullptr);
  return Major;
}

static bool Installed = false;

namespace {

/// Accepts and ignores every flag that begins with -time-phases, in a host of
/// another version. From LLVM 14 to 22, cl::Option differs only in its last
/// member: a set, which all those versions read as empty if it is all zeros.
class IgnoredFlags final : public cl::Option {
public:
  static bool suits(unsigned Version) { return Version >= 14 && Version <= 22; }

  IgnoredFlags() : Option(cl::ZeroOrMore, cl::ReallyHidden) {
    std::memset(static_cast<void *>(&Subs), 0, sizeof(Subs));
    ArgStr = "time-phases";
    setFormattingFlag(cl::Prefix);
    // This gives way to the real flags, or to another copy of the plugin.
    setMiscFlag(cl::DefaultOption);
    addArgument();
  }

private:
  bool handleOccurrence(unsigned, StringRef, StringRef) override {
    return false;
  }
  size_t getOptionWidth() const override { return 0; }
  void printOptionInfo(size_t) const override {}
  void printOptionValue(size_t, bool) const override {}
  void setDefault() override {}

  [[maybe_unused]] void *RoomForALargerSet[4] = {};
};

} // namespace

/// llvm::PassPluginLibraryInfo, as the host's version has it. It is made in the
/// host's own memory, where the last member has room only from LLVM 22 on.
struct PluginInfo {
  explicit PluginInfo(unsigned Host) : APIVersion(Host >= 22 ? 2 : 1) {
    if (Installed)
      Attach = phasetime::detail::attachPlugin;
    if (Host >= 22)
      PreCodeGen = nullptr;
  }
  /// Being non-trivial, this forbids a temporary copy of the returned value.
  PluginInfo(const PluginInfo &);

  uint32_t APIVersion;
  const char *Name = "PhaseTime";
  const char *Version = PHASETIME_VERSION;
  void (*Attach)(llvm::PassBuilder &) = [](llvm::PassBuilder &) {};
  void (*PreCodeGen)();
};

/// clang's -fplugin and the other tools' -load call nothing, and then parse the
/// flags.
[[gnu::constructor]] static void onLoad() {
  unsigned Host = hostVersion();
  if (Host == LLVM_VERSION_MAJOR) {
    // If another copy of PhaseTime has the flags, it does the timing.
    Installed = !cl::getRegisteredOptions().count("time-phases");
    if (Installed)
      phasetime::detail::installPlugin();
    return;
  }

  if (Host < 14)
    std::fputs(
        "phasetime: warning: the plugin was built for LLVM " LLVM_VERSION_STRING
        " and cannot time one before 14\n",
        stderr);
  else
    std::fprintf(stderr,
                 "phasetime: warning: the plugin was built for LLVM %d and "
                 "cannot time LLVM %u; build it with "
                 "-DPHASETIME_LLVM_VERSION=%u\n",
                 LLVM_VERSION_MAJOR, Host, Host);
  if (IgnoredFlags::suits(Host))
    new IgnoredFlags;
}

PluginInfo getPluginInfo() asm("llvmGetPassPluginInfo");
PluginInfo getPluginInfo() { return PluginInfo(hostVersion()); }
