// With timing off, a scope makes no call: these would replace the library's.
// RUN: %{c99} %s -o %t && %t

#include "phasetime/Adapters/CAPI.h"

static uint32_t Epoch;
static int NumLookUps, NumCalls;

const void *const phasetime_detail_epoch = &Epoch;

const phasetime_phase *phasetime_get_phase(const char *Name,
                                           const char *Group) {
  NumLookUps += !*Group;
  return (const phasetime_phase *)Name;
}

uint64_t phasetime_detail_open(const phasetime_phase *Phase) {
  NumCalls += Phase != NULL;
  return 6;
}

_Bool phasetime_detail_close(phasetime_scope Scope) {
  NumCalls += Scope == 7;
  return 1;
}

static void work(void) {
  PHASETIME_BEGIN(S, "work");
  PHASETIME_END(S);
}

int main(void) {
  work();
  phasetime_leave(phasetime_enter((const phasetime_phase *)"plain"));
  if (NumLookUps || NumCalls)
    return 1;

  // With timing on, each place looks its phase up once.
  Epoch = 1;
  work();
  work();
  return NumLookUps != 1 || NumCalls != 4;
}
