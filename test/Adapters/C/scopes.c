// Scopes nest, recurse, switch and suspend, and a catch site unwinds them.
// RUN: %{compile} && %t | FileCheck %s --implicit-check-not=Misuse

#include "Inputs/Check.h"

#include <setjmp.h>
#include <signal.h>
#include <string.h>

static jmp_buf CatchSite;
static char Doing[64];

static void describe(int Signal) {
  (void)Signal;
  phasetime_describe_scopes(Doing, sizeof(Doing));
}

static void throwFromDepthTwo(void) {
  uint64_t Depth;
  enter("call");
  enter("call");
  OK(phasetime_phase_depth(phase("call"), &Depth));
  EXPECT(Depth == 2);
  longjmp(CatchSite, 1);
}

int main(void) {
  OK(phasetime_start(STEP "-time-phases-unit=ms -time-phases-sort=name", NULL,
                     0));
  EXPECT(phasetime_is_recording());
  OK(phasetime_leave(enter("warm-up")));
  phasetime_reset();

  phasetime_scope Run = enter("run");
  phasetime_mark Mark = phasetime_set_mark();
  if (!setjmp(CatchSite))
    throwFromDepthTwo();
  OK(phasetime_unwind(Mark));
  OK(phasetime_unwind(Mark));

  phasetime_scope Step = phasetime_switch(enter("parse"), phase("wait"));
  signal(SIGINT, describe);
  raise(SIGINT);
  printf("doing: %s\n", Doing);
  OK(phasetime_suspend(Step));
  OK(phasetime_leave(Step));

  OK(phasetime_enable_group("quiet", 0));
  OK(phasetime_leave(phasetime_enter(phasetime_get_phase("hidden", "quiet"))));
  OK(phasetime_leave(Run));

  phasetime_suspend_recording(1);
  OK(phasetime_leave(enter("run")));
  phasetime_suspend_recording(0);

  phasetime_counter *Calls = phasetime_counter_create("calls", "vm", "Calls");
  OK(phasetime_counter_add(Calls, 40));
  OK(phasetime_counter_add(Calls, 2));
  phasetime_counter_destroy(Calls);
  fflush(stdout);
  // exit() reports, though nothing calls phasetime_finish().
}

// CHECK:      doing: in run > wait
// CHECK:      2.0000 ( 33.3%) 2.0000 ( 28.6%) 2 1 call
// CHECK-NEXT: 1.0000 ( 16.7%) 1.0000 ( 14.3%) 1 0 parse
// CHECK-NEXT: 3.0000 ( 50.0%) 7.0000 (100.0%) 1 0 run
// CHECK-NEXT: 0.0000 (  0.0%) 0.0000 (  0.0%) 1 0 wait
// CHECK-NEXT: 6.0000 (100.0%)                 5 1 Total
// CHECK:      Suspended time
// CHECK:      1.0000 (100.0%) wait
// CHECK:      42 vm - Calls
