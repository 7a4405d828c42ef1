; RUN: phasetime-replay -time-phases -time-phases-clock=step %S/script 2>&1 \
; RUN:   | FileCheck %s
; CHECK: a stale line
; OTHER: not ours
; CHECK-NEXT: another
define void @f()
