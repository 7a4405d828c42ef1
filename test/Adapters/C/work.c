// Units, handoffs and fibers, across threads.
// RUN: %{compile} && %t | FileCheck %s --implicit-check-not=Misuse

#include "Inputs/Check.h"

#include <pthread.h>

static phasetime_unit *Unit;
static phasetime_handoff *From;
static phasetime_fiber *Fiber;
static phasetime_scope Task;

static void *work(void *Unused) {
  OK(phasetime_leave(phasetime_enter_for(phase("codegen"), Unit, From)));
  OK(phasetime_fiber_resume(Fiber));
  OK(phasetime_leave(Task));
  OK(phasetime_fiber_park(Fiber));
  return Unused;
}

int main(void) {
  OK(phasetime_start(STEP "-time-phases-format=tree -time-phases-unit=ms", NULL,
                     0));
  Fiber = phasetime_fiber_create();
  OK(phasetime_fiber_resume(Fiber));
  Task = enter("task");
  OK(phasetime_fiber_park(Fiber));

  Unit = phasetime_unit_create("_Z3fibi", "tier-2");
  phasetime_scope Compile = phasetime_enter_for(phase("compile"), Unit, NULL);
  From = phasetime_handoff_create();
  OK(phasetime_leave(Compile));

  pthread_t Worker;
  EXPECT(pthread_create(&Worker, NULL, work, NULL) == 0);
  pthread_join(Worker, NULL);

  uint64_t Ns;
  OK(phasetime_unit_set_sizes(Unit, 30, PHASETIME_ABSENT));
  OK(phasetime_unit_finish(Unit, PHASETIME_FAILED));
  OK(phasetime_unit_cost(Unit, &Ns));
  EXPECT(Ns == 2000000);
  phasetime_unit_destroy(Unit);
  phasetime_handoff_destroy(From);
  phasetime_fiber_destroy(Fiber);
  OK(phasetime_finish());
}

// CHECK:      1.0000 ( 33.3%) 2.0000 ( 66.7%) 1 0 compile
// CHECK-NEXT: 1.0000 ( 33.3%) 1.0000 ( 33.3%) 1 0   codegen
// CHECK-NEXT: 1.0000 ( 33.3%) 1.0000 ( 33.3%) 1 0 task
// Only the full build demangles.
// CHECK:      2.0000 ms 30 ----- tier-2 {{fib\(int\)|_Z3fibi}} (failed)
// CHECK-NEXT: codegen 50.0%, compile 50.0%
