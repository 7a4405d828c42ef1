// Reasons, queue waits, files, gauges, spans and subjects, and the unit log.
// RUN: %{compile}
// RUN: %t -time-phases-unit-log=%t.log | FileCheck %s
// RUN: FileCheck %s --check-prefix=LOG < %t.log

#include "Inputs/Check.h"

static void compile(const char *Tier, int Outcome, const char *Reason) {
  phasetime_unit *Unit = phasetime_unit_create("f", Tier);
  OK(phasetime_unit_set_queue_wait(Unit, 250));
  BAD_ARGUMENT(phasetime_unit_set_queue_wait(Unit, PHASETIME_ABSENT));
  OK(phasetime_unit_set_file(Unit, "a.js"));
  OK(phasetime_leave(phasetime_enter_for(phase("compile"), Unit, NULL)));
  OK(phasetime_unit_finish_with_reason(Unit, Outcome, Reason));
  BAD_ORDER(phasetime_unit_set_queue_wait(Unit, 1));
  BAD_ORDER(phasetime_unit_set_file(Unit, "b.js"));
  phasetime_unit_destroy(Unit);
}

int main(int Argc, char **Argv) {
  char Flags[4096];
  snprintf(Flags, sizeof(Flags), STEP "-time-phases-format=json '%s'",
           Argv[Argc - 1]);
  OK(phasetime_start(Flags, NULL, 0));

  phasetime_subject Script = phasetime_subject_begin("script", "a.js");
  compile("baseline", PHASETIME_SUCCEEDED, NULL);
  compile("optimized", PHASETIME_FAILED, "too large");
  phasetime_subject_end(Script);
  phasetime_subject_end(Script);
  OK(phasetime_subject_add("query", "q1", 3, 20, 30));

  phasetime_span_end(phasetime_span_begin(phase("link"), NULL));

  phasetime_gauge *Cache = phasetime_gauge_create("cache", "jit", "Code bytes");
  OK(phasetime_gauge_set(Cache, 900));
  OK(phasetime_gauge_set(Cache, 400));
  phasetime_gauge_destroy(Cache);
  OK(phasetime_finish());
}

// clang-format off
// CHECK:     "name": "link", {{.*}}"count": 1,
// CHECK:     "reason": "too large", "count": 1, "wasted_ns": 1000000
// CHECK:     "name": "f", "kinds": ["baseline", "optimized"], "count": 2
// CHECK-DAG: "kind": "script", "name": "a.js", "count": 1, "self_ns": 4000000
// CHECK-DAG: "kind": "query", "name": "q1", "count": 3, "self_ns": 20, "inclusive_ns": 30
// CHECK:     "name": "cache", "group": "jit", "description": "Code bytes", "last": 400, "peak": 900

// LOG:      "kind": "baseline", "outcome": "succeeded", {{.*}}"queue_wait_ns": 250, {{.*}}"file": "a.js"
// LOG-NEXT: "kind": "optimized", "outcome": "failed", {{.*}}"reason": "too large"
