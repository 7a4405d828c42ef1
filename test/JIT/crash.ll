; A crash says what was running.

; RUN: not --crash env LLVM_DISABLE_SYMBOLIZATION=1 phasetime-jit -time-phases %s 2>&1 \
; RUN:   | FileCheck %s
; CHECK: in execute

declare void @abort()

define i32 @main() {
  call void @abort()
  ret i32 0
}
