// A unit whose scopes are not recorded gains time only while one is open, and a
// group that is off leaves no trace.
// RUN: %{compile} && %t > %t.with
// RUN: %t alone > %t.alone && diff %t.with %t.alone && FileCheck %s < %t.with
// CHECK: 0.0010 (100.0%) 0.0010 (100.0%) 1 0 shown

#include "Inputs/Check.h"

#include <pthread.h>

static uint64_t costOf(const phasetime_unit *Unit) {
  uint64_t Ns;
  OK(phasetime_unit_cost(Unit, &Ns));
  return Ns;
}

/// Waits for 0.1 ms, and returns whether the unit's cost rose meanwhile.
static int gainsTime(const phasetime_unit *Unit) {
  uint64_t Before = costOf(Unit);
  phasetime_timer *Timer = phasetime_timer_create(NULL);
  OK(phasetime_timer_start(Timer));
  for (double Seconds = 0; Seconds < 1e-4;)
    OK(phasetime_timer_read(Timer, 1, NULL, &Seconds));
  phasetime_timer_destroy(Timer);
  return costOf(Unit) > Before;
}

static void *leaveElsewhere(void *Scope) {
  OK(phasetime_leave(*(phasetime_scope *)Scope));
  return NULL;
}

static void compile(void) {
  const phasetime_phase *Hidden = phasetime_get_phase("compile", "hidden");
  phasetime_unit *Unit = phasetime_unit_create("f", NULL);
  EXPECT(!gainsTime(Unit));
  phasetime_scope Outer = phasetime_enter_for(Hidden, Unit, NULL);
  OK(phasetime_leave(phasetime_enter_for(Hidden, Unit, NULL)));
  OK(phasetime_suspend(Outer));
  OK(phasetime_resume(Outer));
  Outer = phasetime_switch(Outer, phasetime_get_phase("emit", "hidden"));
  EXPECT(gainsTime(Unit));
  OK(phasetime_leave(Outer));
  EXPECT(!gainsTime(Unit));

  // The scope of a coroutine may end on another thread.
  if (!phasetime_is_recording()) {
    phasetime_scope Moved = phasetime_enter_for(Hidden, Unit, NULL);
    OK(phasetime_leave(Outer));
    EXPECT(gainsTime(Unit));
    pthread_t Thread;
    EXPECT(!pthread_create(&Thread, NULL, leaveElsewhere, &Moved));
    pthread_join(Thread, NULL);
    EXPECT(!gainsTime(Unit));
  }
  OK(phasetime_unit_finish(Unit, PHASETIME_SUCCEEDED));
  phasetime_unit_destroy(Unit);

  phasetime_counter *Count = phasetime_counter_create("n", "hidden", NULL);
  OK(phasetime_counter_add(Count, 1));
  phasetime_counter_destroy(Count);
}

int main(int Argc, char **Argv) {
  (void)Argv;
  // Scopes that longjmp skipped do not use up the table.
  for (int I = 0; I != 1500; ++I) {
    phasetime_unit *Unit = phasetime_unit_create("bails out", NULL);
    phasetime_enter_for(phase("compile"), Unit, NULL);
    phasetime_unit_destroy(Unit);
  }
  compile();

  OK(phasetime_start(STEP "-time-phases-groups=-hidden", NULL, 0));
  phasetime_scope Shown = enter("shown");
  if (Argc == 1)
    compile();
  OK(phasetime_leave(Shown));
  OK(phasetime_finish());
}
