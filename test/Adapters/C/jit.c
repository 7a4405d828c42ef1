// JIT-compiled code calls enter and leave, in a process with its own LLVM.
// UNSUPPORTED: sanitizer
// RUN: clang -O1 -S -emit-llvm -I%{src}/include %s -o %t.ll
// RUN: lli -dlopen=%{build}/lib/libPhaseTime.so %t.ll | FileCheck %s

#include "Inputs/Check.h"

static int fib(const phasetime_phase *Phase, int N) {
  phasetime_scope Scope = phasetime_enter(Phase);
  int Result = N < 2 ? N : fib(Phase, N - 1) + fib(Phase, N - 2);
  OK(phasetime_leave(Scope));
  return Result;
}

int main(void) {
  OK(phasetime_start(STEP, NULL, 0));
  EXPECT(fib(phase("fib"), 10) == 55);
  OK(phasetime_finish());
}

// 177 calls make 354 steps, and the first is outside any scope.
// CHECK: 0.3530 (100.0%) 0.3530 (100.0%) 177 176 fib
