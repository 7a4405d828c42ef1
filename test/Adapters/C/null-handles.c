// Every function takes a null handle, with timing off and on.
// RUN: %{compile} && %t | FileCheck %s
// CHECK: "phases": []

#include "Inputs/Check.h"

static void passNulls(void) {
  EXPECT(!phasetime_get_phase(NULL, "group"));
  EXPECT(!phasetime_unit_create(NULL, "kind"));
  EXPECT(!phasetime_counter_create(NULL, "group", "text"));
  EXPECT(!phasetime_gauge_create(NULL, "group", "text"));
  EXPECT(!phasetime_subject_begin(NULL, "name"));
  EXPECT(!phasetime_subject_begin("kind", NULL));
  EXPECT(!phasetime_span_begin(NULL, NULL));
  EXPECT(!phasetime_timer_title(NULL));
  EXPECT(!phasetime_enter(NULL));
  EXPECT(!phasetime_enter_for(NULL, NULL, NULL));
  EXPECT(!phasetime_switch(0, phase("next")));
  EXPECT(!phasetime_switch(1, NULL));
  EXPECT(!phasetime_describe_scopes(NULL, 100));

  BAD_ARGUMENT(phasetime_enable_group(NULL, 1));
  BAD_ARGUMENT(phasetime_set_thread_name(NULL));
  BAD_ARGUMENT(phasetime_phase_depth(NULL, NULL));
  BAD_ARGUMENT(phasetime_phase_totals(NULL, NULL, NULL, NULL, NULL));
  BAD_ARGUMENT(phasetime_leave(0));
  BAD_ARGUMENT(phasetime_suspend(0));
  BAD_ARGUMENT(phasetime_resume(0));
  BAD_ARGUMENT(phasetime_set_detail(0, "text"));
  BAD_ARGUMENT(phasetime_set_detail(1, NULL));
  BAD_ARGUMENT(phasetime_unwind(0));
  BAD_ARGUMENT(phasetime_unit_set_sizes(NULL, 1, 2));
  BAD_ARGUMENT(phasetime_unit_finish(NULL, PHASETIME_FAILED));
  BAD_ARGUMENT(phasetime_unit_finish_with_reason(NULL, PHASETIME_FAILED, "a"));
  BAD_ARGUMENT(phasetime_unit_set_queue_wait(NULL, 1));
  BAD_ARGUMENT(phasetime_unit_set_file(NULL, "a.js"));
  BAD_ARGUMENT(phasetime_gauge_set(NULL, 1));
  BAD_ARGUMENT(phasetime_subject_add(NULL, "name", 1, 1, 1));
  BAD_ARGUMENT(phasetime_unit_cost(NULL, NULL));
  BAD_ARGUMENT(phasetime_fiber_resume(NULL));
  BAD_ARGUMENT(phasetime_fiber_park(NULL));
  BAD_ARGUMENT(phasetime_counter_add(NULL, 1));
  BAD_ARGUMENT(phasetime_timer_start(NULL));
  BAD_ARGUMENT(phasetime_timer_stop(NULL));
  BAD_ARGUMENT(phasetime_timer_read(NULL, 1, NULL, NULL));
  BAD_ARGUMENT(phasetime_timer_reset(NULL));
  BAD_ARGUMENT(phasetime_meter_start(NULL));
  BAD_ARGUMENT(phasetime_meter_stop(NULL));
  BAD_ARGUMENT(phasetime_meter_application(NULL, 1, NULL, NULL));
  BAD_ARGUMENT(phasetime_meter_total(NULL, 1, NULL, NULL));

  OK(phasetime_format_report(NULL, NULL, NULL, NULL, 100));
  phasetime_free(NULL);
  phasetime_unit_destroy(NULL);
  phasetime_handoff_destroy(NULL);
  phasetime_fiber_destroy(NULL);
  phasetime_counter_destroy(NULL);
  phasetime_gauge_destroy(NULL);
  phasetime_span_end(NULL);
  phasetime_subject_end(0);
  phasetime_timer_destroy(NULL);
  phasetime_meter_destroy(NULL);
}

int main(void) {
  passNulls();
  OK(phasetime_start(STEP "-time-phases-format=json", NULL, 0));
  passNulls();
  OK(phasetime_finish());
  passNulls();
}
