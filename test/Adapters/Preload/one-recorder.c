// A host that links libPhaseTime.so has one report, with LLVM's passes inside
// its own scopes.
// RUN: %{cc} -I%{src}/include %s %S/Inputs/compiler.c -o %t %{with-llvm} \
// RUN:   -L%{build}/lib -Wl,-rpath,%{build}/lib -lPhaseTime
// RUN: %{timed} %t %S/Inputs/program.ll 2>&1 | %{describe} | FileCheck %s
// CHECK: node query > code generation: count 1,

// So it does if only the host asks for timing.
// RUN: env LD_PRELOAD=%{preload} %t %{options} %S/Inputs/program.ll 2>&1 \
// RUN:   | %{describe} | FileCheck %s

#include "phasetime/Adapters/CAPI.h"

void initialize(void);
void compile(const char *Input, const char *Output);

int main(int Argc, char **Argv) {
  initialize();
  phasetime_start_from_args(&Argc, Argv);
  PHASETIME_BEGIN(Query, "query");
  compile(Argv[1], "/dev/null");
  PHASETIME_END(Query);
}
