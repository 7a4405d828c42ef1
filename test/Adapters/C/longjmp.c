// What longjmp skips costs no time and no memory, with timing on or off.
// UNSUPPORTED: sanitizer
// RUN: %{compile} && %t | FileCheck %s
// Each run of the script is two steps, whether or not it fails.
// CHECK: "name": "a.lua", "count": 100, "self_ns": 200000000,

#include "Inputs/Check.h"

#include <malloc.h>
#include <setjmp.h>

static jmp_buf CatchSite;

static void runScript(phasetime_unit *Unit, int Fails) {
  phasetime_subject On = phasetime_subject_begin("script", "a.lua");
  PHASETIME_BEGIN_FOR(Running, Unit, "run");
  if (Fails)
    longjmp(CatchSite, 1);
  PHASETIME_END(Running);
  phasetime_subject_end(On);
}

static void serve(int Fails) {
  phasetime_unit *Unit = phasetime_unit_create("request", NULL);
  phasetime_mark Mark = phasetime_set_mark();
  if (setjmp(CatchSite) == 0)
    runScript(Unit, Fails);
  else
    OK(phasetime_unwind(Mark));
  phasetime_unit_destroy(Unit);
}

int main(void) {
  size_t Before = mallinfo2().uordblks;
  for (int I = 0; I != 20000; ++I)
    serve(1);
  EXPECT(mallinfo2().uordblks - Before < 1 << 20);

  OK(phasetime_start(STEP "-time-phases-format=json", NULL, 0));
  for (int I = 0; I != 100; ++I)
    serve(I % 2);
  OK(phasetime_finish());
}
