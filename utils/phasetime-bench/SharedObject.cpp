//===- SharedObject.cpp - A scope in a loaded library ---------------------===//

#include "Harness.h"
#include "llvm/Support/DynamicLibrary.h"

using namespace phasetime::bench;

static void scopeInSharedObject(benchmark::State &State) {
  std::string Error;
  auto Module = llvm::sys::DynamicLibrary::getPermanentLibrary(
      PHASETIME_BENCH_MODULE, &Error);
  if (!Module.isValid())
    return State.SkipWithError(Error.c_str());
  auto *RunScopes = reinterpret_cast<void (*)(unsigned)>(
      Module.getAddressOfSymbol("runScopes"));
  compareBatchWithFloor(State, [&] { RunScopes(BatchSize); });
}
BENCHMARK(scopeInSharedObject);
