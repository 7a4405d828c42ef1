// Details, thread names and allocations reach the report.
// RUN: %{compile}
// The two-file build writes no trace.
// REQUIRES: full-build
// RUN: %t -time-phases-format=trace | FileCheck %s
// RUN: %t '-time-phases-format=json -time-phases-metrics=memory' \
// RUN:   | FileCheck %s --check-prefix=MEMORY
// CHECK-DAG: "interpreter"
// CHECK-DAG: "main.lua"
// MEMORY: "self_memory_bytes": 48

#include "Inputs/Check.h"

int main(int Argc, char **Argv) {
  char Flags[256];
  EXPECT(Argc == 2);
  sprintf(Flags, "-time-phases -time-phases-output=- %s", Argv[1]);
  OK(phasetime_start(Flags, NULL, 0));
  OK(phasetime_set_thread_name("interpreter"));
  phasetime_scope Load = enter("load");
  if (phasetime_wants_detail())
    OK(phasetime_set_detail(Load, "main.lua"));
  phasetime_note_allocation(48);
  OK(phasetime_leave(Load));
  OK(phasetime_finish());
}
