// A JVM may unload the library while threads that used it live on.
// UNSUPPORTED: sanitizer
// RUN: %{cc} -pthread -I%{src}/include %s -o %t -ldl
// RUN: %t %{build}/lib/libPhaseTime.so | FileCheck %s
// CHECK-COUNT-2: 0.0010 (100.0%) 1 0 work

#include "Inputs/Check.h"

#include <dlfcn.h>
#include <pthread.h>

#define CALL(Name) ((__typeof__(&Name))dlsym(Library, #Name))

static void *useAndUnload(void *Path) {
  void *Library = dlopen(Path, RTLD_NOW);
  EXPECT(Library);
  OK(CALL(phasetime_start)(STEP "-time-phases-format=tree", NULL, 0));
  const phasetime_phase *Work = CALL(phasetime_get_phase)("work", NULL);
  OK(CALL(phasetime_leave)(CALL(phasetime_enter)(Work)));
  OK(CALL(phasetime_finish)());
  EXPECT(dlclose(Library) == 0);
  EXPECT(!dlopen(Path, RTLD_NOW | RTLD_NOLOAD));
  return NULL;
}

int main(int Argc, char **Argv) {
  EXPECT(Argc == 2);
  for (int I = 0; I < 2; ++I) {
    pthread_t Thread;
    EXPECT(pthread_create(&Thread, NULL, useAndUnload, Argv[1]) == 0);
    pthread_join(Thread, NULL);
  }
}
