// In a host that exports no LLVM symbols, the plugin does nothing.
// RUN: %{cc} %s -o %t -ldl
// RUN: %{host} PHASETIME_OPTIONS=-time-phases %t %{plugin} 2>&1 | count 0

// It tells `phasetime run` why.
// RUN: rm -rf %t.notes && mkdir %t.notes
// RUN: %{host} PHASETIME_NOTES=%t.notes %t %{plugin} 2>&1 | count 0
// RUN: cat %t.notes/* | FileCheck %s
// CHECK: was not timed: it exports no LLVM symbols{{.*}}phasetime run --time-trace

#include <dlfcn.h>
#include <stdint.h>

/// The API version of a pass plugin goes by this mark of LLVM's.
const char Signature[] = "LLVM22.1.0";

typedef struct {
  uint32_t APIVersion;
  const char *Name, *Version;
  void (*Attach)(void *), (*PreCodeGen)(void);
} PluginInfo;

int main(int Argc, char **Argv) {
  void *Plugin = dlopen(Argv[Argc - 1], RTLD_LAZY | RTLD_GLOBAL);
  PluginInfo Info =
      ((PluginInfo(*)(void))dlsym(Plugin, "llvmGetPassPluginInfo"))();
  Info.Attach(0);
  return Info.APIVersion != 2 || Info.PreCodeGen;
}
