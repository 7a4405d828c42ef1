// Compiled code can time itself, and its phases join the JIT's report.

// RUN: %{emit-ir} -I%{src}/include %s -o %t.bc
// RUN: phasetime-jit -O0 -lazy %{json} %{step} %t.bc 2>%t.json
// RUN: %{describe} <%t.json | FileCheck %s

// Loading the shared library changes nothing: there is still one recorder.
// RUN: phasetime-jit -O0 -lazy %{json} %{step} -dlopen=%{build}/lib/libPhaseTime.so \
// RUN:   %t.bc 2>&1 | diff %t.json -

// step() is first called, and so compiled, inside the phase.
// CHECK: node execute > interpret: count 3,
// CHECK: node execute > interpret > materialize > codegen: count 1,

#include "phasetime/Adapters/CAPI.h"

static void step(void) {}

int main(void) {
  const phasetime_phase *Interpret = phasetime_get_phase("interpret", "vm");
  for (int I = 0; I < 3; ++I) {
    // The parentheses skip the header's inline tests, which would be compiled too.
    phasetime_scope Scope = (phasetime_enter)(Interpret);
    step();
    (phasetime_leave)(Scope);
  }
  return 0;
}
