// A VM leaves its script's arguments alone, even those that look like its own.
// RUN: %{compile}
// RUN: %t -time-phases-clock step -time-phases a.lua -time-phases-foo -time-phases=0 \
// RUN:   | FileCheck %s --match-full-lines
// CHECK: recording: a.lua -time-phases-foo -time-phases=0

#include "Inputs/Check.h"

int main(int Argc, char **Argv) {
  OK(phasetime_start_from_own_args(&Argc, Argv, PHASETIME_FIRST_OPERAND));
  printf("%s:", phasetime_is_recording() ? "recording" : "off");
  for (char **Next = Argv + 1; *Next; ++Next)
    printf(" %s", *Next);
  printf("\n");
}
