; RUN: phasetime-replay -time-phases -time-phases-clock=step %S/script 2>&1 \
; RUN:   | FileCheck %s
; OTHER: not ours
define void @f()

; NOTE: Written by phasetime update-checks, from here on.
; CHECK:      ===-------------------------------------------------------------------------==={{$}}
; CHECK-NEXT:                           ... Phase timing report ...{{$}}
; CHECK-NEXT: ===-------------------------------------------------------------------------==={{$}}
; CHECK-NEXT:   Total Execution Time: 0.0010 seconds (0.0010 wall clock){{$}}
; CHECK-EMPTY:
; CHECK-NEXT:    ---Self Time---   ---Inclusive---   --Count--   --Recursive--  --- Name ---{{$}}
; CHECK-NEXT:    0.0010 (100.0%)   0.0010 (100.0%)           1               0  parse{{$}}
; CHECK-NEXT:    0.0010 (100.0%)                             1               0  Total{{$}}
; CHECK-NOT:  {{.}}
