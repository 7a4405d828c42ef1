// Flags come from PHASETIME_OPTIONS and then the caller.
// RUN: %{compile}
// RUN: %t '' 2>&1 | FileCheck %s --check-prefix=OFF --implicit-check-not=parse
// RUN: PHASETIME_OPTIONS='-time-phases -time-phases-format=json' \
// RUN:   %t '-time-phases-clock=step -time-phases-format=tree' 2>&1 \
// RUN:   | FileCheck %s
// RUN: not %t '-time-phases -time-phases-format=xml' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BAD

#include "Inputs/Check.h"

#include <string.h>

int main(int Argc, char **Argv) {
  char Message[256];
  EXPECT(Argc == 2);
  phasetime_status Status = phasetime_start(Argv[1], Message, sizeof(Message));
  if (Status) {
    EXPECT(!phasetime_is_recording());
    printf("%s: %s\n", phasetime_status_text(Status), Message);
    return 1;
  }
  // BAD: a bad flag: {{.*}}xml{{.*}}table, tree, json
  fprintf(stderr, "recording: %d\n", phasetime_is_recording());
  // OFF: recording: 0
  // CHECK: recording: 1
  OK(phasetime_leave(enter("parse")));
  OK(phasetime_report());
  // CHECK: Phase call tree
  // CHECK: 0.0010 (100.0%) 1 0 parse

  char *Text, Short[4];
  size_t Length;
  EXPECT(phasetime_format_report("-nonsense", &Text, NULL, Short,
                                 sizeof(Short)) == PHASETIME_BAD_FLAGS);
  EXPECT(!Text && strlen(Short) == 3);
  OK(phasetime_leave(enter("parse")));
  OK(phasetime_format_report("-time-phases-format=table", &Text, &Length, NULL,
                             0));
  EXPECT(Length == strlen(Text));
  fprintf(stderr, "text: %s", Text);
  phasetime_free(Text);
  // CHECK: text:
  // CHECK-NEXT: Phase timing report
  // CHECK: 0.0020 (100.0%) 2 0 parse
  OK(phasetime_finish());
  // CHECK: Phase call tree
  // CHECK: 0.0020 (100.0%) 2 0 parse
}
