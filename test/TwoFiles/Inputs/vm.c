/* A host in C that uses nothing but the C library. It prints its arguments. */

#include "phasetime.h"

#include <setjmp.h>
#include <stdio.h>

static jmp_buf CatchSite;

static void load(int Depth) {
  PHASETIME_BEGIN(S, "load", "front end");
  if (Depth)
    load(Depth - 1);
  PHASETIME_END(S);
}

static void compile(const char *Name) {
  phasetime_unit *Unit = phasetime_unit_create(Name, "baseline");
  phasetime_leave(
      phasetime_enter_for(phasetime_get_phase("compile", NULL), Unit, NULL));
  phasetime_unit_finish(Unit, PHASETIME_SUCCEEDED);
  phasetime_unit_destroy(Unit);
}

static void fail(void) {
  PHASETIME_BEGIN(S, "fail");
  (void)S;
  longjmp(CatchSite, 1);
}

static void catchFailure(void) {
  volatile phasetime_mark Mark = phasetime_set_mark();
  if (!setjmp(CatchSite))
    fail();
  phasetime_unwind(Mark);
}

int main(int Argc, char **Argv) {
  if (phasetime_start_from_args(&Argc, Argv) != PHASETIME_OK)
    return 2;
  phasetime_set_thread_name("main");
  while (*++Argv)
    puts(*Argv);
  PHASETIME_BEGIN(S, "run");
  load(2);
  compile("f");
  compile("caf\xc3\xa9");
  catchFailure();
  PHASETIME_END(S);
  return 0;
}
