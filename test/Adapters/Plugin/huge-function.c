// The huge function comes first, with the pass that it was slow in. The step
// clock counts passes run, so this one is huge by its number of loops.

// RUN: %{clang} -O2 -c %s -o %t.o -mllvm -time-phases \
// RUN:   -mllvm -time-phases-clock=step 2>&1 | FileCheck %s

// CHECK: Slowest
// CHECK-NOT: small
// CHECK: huge
// CHECK: {{Loop[A-Za-z]+Pass|LICMPass}}
// CHECK: small

#define LOOP                                                                   \
  for (int I = 0; I < N; ++I)                                                  \
    Data[I] += Data[I / 3];
#define FOUR(X) X X X X

int smallBefore(int X) { return X + 1; }
void huge(volatile int *Data, int N) { FOUR(FOUR(LOOP)) }
int smallAfter(int X) { return X - 1; }
