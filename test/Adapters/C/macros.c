// clang-format off
// The macros time a block, and the flags come out of the arguments.
// RUN: %{compile}
// RUN: %t a --time-phases -time-phases-clock step b -time-phases-output=- -- -time-phases-x \
// RUN:   | FileCheck %s --implicit-check-not=Misuse
// Four scopes make eight events, with seven steps between them.
// CHECK:      arguments: a b -- -time-phases-x{{$}}
// CHECK:      0.0060 ( 85.7%) 0.0070 (100.0%) 3 2 load
// CHECK-NEXT: 0.0010 ( 14.3%) 0.0010 ( 14.3%) 1 0 verify
// CHECK:      1.00 ms {{.*}} Main

// RUN: %t -time-phases -time-phases-clock=step -time-phases-groups=checks 2>&1 \
// RUN:   | FileCheck %s --check-prefix=GROUP --implicit-check-not=load
// GROUP: 0.0010 (100.0%) 0.0010 (100.0%) 1 0 verify

// RUN: %t a 2>&1 | count 1

// RUN: not %t -time-phases -time-phases-fromat=json -time-phases-sort 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BAD
// BAD:      phasetime: error: unknown flag '-time-phases-fromat=json'; the flags are
// BAD-NEXT: phasetime: error: -time-phases-sort needs a value
// BAD-NEXT: {{^  -time-phases  +Time each phase}}
// BAD:      {{^  -time-phases-sort=<key>  +Order of rows}}

// With the macros compiled out, the program needs no library.
// RUN: %{c99} -DPHASETIME_DISABLE %s -o %t.off
// RUN: %t.off -time-phases 2>&1 | FileCheck %s --check-prefix=OFF --implicit-check-not=load
// OFF: arguments: -time-phases
// clang-format on

#include "phasetime/Adapters/CAPI.h"

#include <stdio.h>

static void load(int Depth) {
  PHASETIME_BEGIN(S, "load");
  if (Depth) {
    load(Depth - 1);
    PHASETIME_END(S);
    return;
  }
  PHASETIME_ONLY(phasetime_unit *Class = phasetime_unit_create("Main", NULL);)
  PHASETIME_BEGIN_FOR(Inner, Class, "verify", "checks");
  PHASETIME_END(Inner);
  PHASETIME_ONLY(phasetime_unit_destroy(Class);)
  PHASETIME_END(S);
}

int main(int Argc, char **Argv) {
  // These places are first reached with timing off.
  load(0);
  if (phasetime_start_from_args(&Argc, Argv) != PHASETIME_OK) {
    fputs(phasetime_flag_help(), stderr);
    return 2;
  }
  printf("arguments:");
  for (int I = 1; I < Argc; ++I)
    printf(" %s", Argv[I]);
  puts(Argv[Argc] ? " and no null" : "");
  load(2);
  PHASETIME_ONLY(if (phasetime_version() != PHASETIME_VERSION_NUMBER) return 3;)
  return 0;
}
