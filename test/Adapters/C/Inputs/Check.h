/* What the tests of the C API share. */

#include "phasetime/Adapters/CAPI.h"

#include <stdio.h>
#include <stdlib.h>

static inline void expect(int Holds, const char *Text, int Line) {
  if (Holds)
    return;
  fprintf(stderr, "line %d: expected %s\n", Line, Text);
  _Exit(1);
}

#define EXPECT(Condition) expect(!!(Condition), #Condition, __LINE__)
#define OK(Call) expect((Call) == PHASETIME_OK, #Call " to succeed", __LINE__)
#define BAD_ORDER(Call) EXPECT((Call) == PHASETIME_BAD_ORDER)
#define BAD_ARGUMENT(Call) EXPECT((Call) == PHASETIME_BAD_ARGUMENT)

#define STEP "-time-phases -time-phases-clock=step -time-phases-output=- "

static inline const phasetime_phase *phase(const char *Name) {
  return phasetime_get_phase(Name, NULL);
}

static inline phasetime_scope enter(const char *Name) {
  return phasetime_enter(phase(Name));
}
