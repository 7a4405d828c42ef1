//===- CAPI.cpp - What a scope costs through the C API --------------------===//

#include "phasetime/Adapters/CAPI.h"
#include "Harness.h"

#include <dlfcn.h>

using namespace phasetime::bench;

static constexpr const char *Flags =
    "-time-phases -time-phases-output=/dev/null";

static void scopeInC(benchmark::State &State) {
  phasetime::Recording Active(quietSettings());
  const phasetime_phase *Leaf = phasetime_get_phase("leaf", nullptr);
  compareWithFloor(State, [&] { phasetime_leave(phasetime_enter(Leaf)); });
}
BENCHMARK(scopeInC);

/// Loads the library as a JVM would. Linking it would mix it with the static
/// copy in this program.
static void scopeInCSharedLibrary(benchmark::State &State) {
  void *Library = dlopen(PHASETIME_SHARED_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  if (!Library)
    return State.SkipWithError(dlerror());
#define FIND(Name) reinterpret_cast<decltype(&(Name))>(dlsym(Library, #Name))
  if (phasetime_status Status = FIND(phasetime_start)(Flags, nullptr, 0))
    return State.SkipWithError(FIND(phasetime_status_text)(Status));
  const phasetime_phase *Leaf = FIND(phasetime_get_phase)("leaf", nullptr);
  auto *Enter = FIND(phasetime_enter);
  auto *Leave = FIND(phasetime_leave);
  compareWithFloor(State, [&] { Leave(Enter(Leaf)); });
  FIND(phasetime_finish)();
#undef FIND
}
BENCHMARK(scopeInCSharedLibrary);
