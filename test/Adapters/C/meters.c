// Timers, unit costs and thread CPU time work with nothing being recorded.
// RUN: %{compile} && %t

#include "Inputs/Check.h"

#include <string.h>

enum { SpinNs = 2000000 };

static void spin(void) {
  uint64_t Start, Now;
  OK(phasetime_thread_cpu(phasetime_thread_id(), &Start, NULL, NULL));
  do
    OK(phasetime_thread_cpu(phasetime_thread_id(), &Now, NULL, NULL));
  while (Now - Start < SpinNs);
}

static void testTimer(void) {
  uint64_t Ticks;
  double Seconds;
  phasetime_timer *Timer = phasetime_timer_create("budget");
  EXPECT(strcmp(phasetime_timer_title(Timer), "budget") == 0);
  BAD_ORDER(phasetime_timer_stop(Timer));
  OK(phasetime_timer_start(Timer));
  spin();
  BAD_ORDER(phasetime_timer_start(Timer));
  OK(phasetime_timer_read(Timer, 0, &Ticks, &Seconds));
  EXPECT(Ticks == 0 && Seconds == 0);
  OK(phasetime_timer_read(Timer, 1, &Ticks, &Seconds));
  EXPECT(Ticks > 0 && Seconds > SpinNs / 2e9);
  OK(phasetime_timer_stop(Timer));
  OK(phasetime_timer_reset(Timer));
  OK(phasetime_timer_read(Timer, 1, &Ticks, NULL));
  EXPECT(Ticks == 0);
  phasetime_timer_destroy(Timer);
}

static void testMeter(void) {
  uint64_t Application, Total;
  phasetime_meter *Meter = phasetime_meter_create();
  BAD_ORDER(phasetime_meter_stop(Meter));
  spin();
  OK(phasetime_meter_start(Meter));
  BAD_ORDER(phasetime_meter_start(Meter));
  spin();
  OK(phasetime_meter_application(Meter, 0, &Application, NULL));
  EXPECT(Application == 0);
  OK(phasetime_meter_stop(Meter));
  OK(phasetime_meter_application(Meter, 1, &Application, NULL));
  OK(phasetime_meter_total(Meter, 1, &Total, NULL));
  EXPECT(Application >= SpinNs && Total >= Application + SpinNs);
  phasetime_meter_destroy(Meter);
}

static void testUnitCost(void) {
  uint64_t Ns, Later;
  phasetime_unit *Unit = phasetime_unit_create("f", NULL);
  OK(phasetime_unit_cost(Unit, &Ns));
  EXPECT(Ns == 0);
  phasetime_scope Compile = phasetime_enter_for(phase("compile"), Unit, NULL);
  spin();
  OK(phasetime_leave(Compile));
  OK(phasetime_unit_finish(Unit, PHASETIME_SUCCEEDED));
  OK(phasetime_unit_cost(Unit, &Ns));
  spin();
  OK(phasetime_unit_cost(Unit, &Later));
  EXPECT(Ns > SpinNs / 2 && Later == Ns);
  phasetime_unit_destroy(Unit);
}

int main(void) {
  EXPECT(phasetime_thread_cpu(0, NULL, NULL, NULL) == PHASETIME_UNAVAILABLE);
  testTimer();
  testMeter();
  testUnitCost();
}
