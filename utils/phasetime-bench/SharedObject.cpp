//===- SharedObject.cpp - A scope in a loaded library ---------------------===//

#include "Harness.h"

#include <dlfcn.h>

using namespace phasetime::bench;

static void scopeInSharedObject(benchmark::State &State) {
  // Loaded globally, its recorder would replace that of libPhaseTime.so.
  void *Module = dlopen(PHASETIME_BENCH_MODULE, RTLD_NOW | RTLD_LOCAL);
  if (!Module)
    return State.SkipWithError(dlerror());
  auto *RunScopes =
      reinterpret_cast<void (*)(unsigned)>(dlsym(Module, "runScopes"));
  compareBatchWithFloor(State, [&] { RunScopes(BatchSize); });
}
BENCHMARK(scopeInSharedObject);
