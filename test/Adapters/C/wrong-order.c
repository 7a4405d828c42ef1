// Calls out of order give errors, and later figures are right.
// RUN: %{compile} && %t | FileCheck %s

#include "Inputs/Check.h"

int main(void) {
  BAD_ORDER(phasetime_report());
  BAD_ORDER(phasetime_finish());
  phasetime_scope Early = enter("early");
  OK(phasetime_start(STEP "-time-phases-format=json", NULL, 0));
  BAD_ORDER(phasetime_start(STEP, NULL, 0));
  BAD_ORDER(phasetime_leave(Early));

  phasetime_scope Outer = enter("outer");
  phasetime_mark Mark = phasetime_set_mark();
  phasetime_scope Inner = enter("inner");
  BAD_ORDER(phasetime_leave(Outer));
  BAD_ORDER(phasetime_leave(Inner));
  BAD_ORDER(phasetime_suspend(Inner));
  BAD_ORDER(phasetime_leave(0x123456789abcdef));
  BAD_ORDER(phasetime_unwind(Mark));

  phasetime_fiber *Fiber = phasetime_fiber_create();
  BAD_ORDER(phasetime_fiber_park(Fiber));
  OK(phasetime_fiber_resume(Fiber));
  BAD_ORDER(phasetime_fiber_resume(Fiber));
  phasetime_fiber_destroy(Fiber);

  phasetime_unit *Unit = phasetime_unit_create("f", NULL);
  BAD_ARGUMENT(phasetime_unit_finish(Unit, 3));
  OK(phasetime_unit_finish(Unit, PHASETIME_SUCCEEDED));
  BAD_ORDER(phasetime_unit_finish(Unit, PHASETIME_FAILED));
  BAD_ORDER(phasetime_unit_set_sizes(Unit, 1, 2));
  phasetime_unit_destroy(Unit);

  uint64_t Count, SelfNs;
  OK(phasetime_leave(enter("later")));
  OK(phasetime_phase_totals(phase("later"), &Count, &SelfNs, NULL, NULL));
  EXPECT(Count == 1 && SelfNs == 1000000);

  phasetime_scope Late = enter("late");
  OK(phasetime_finish());
  BAD_ORDER(phasetime_finish());
  OK(phasetime_leave(Late));
}

// CHECK: "stray_leaves": 6, "skipped_scopes": 1, "untimed_scopes": 1
