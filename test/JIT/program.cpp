// A C++ program does what it does natively, in every mode: arguments, static
// constructors and destructors, exceptions, threads, exit() and the exit code.

// RUN: clang++ -pthread %s -o %t.native
// RUN: %{emit-ir} %s -o %t.bc
// RUN: (%t.native return -O9 || echo $?) >%t.return
// RUN: (%t.native exit || echo $?) >%t.exit
// RUN: FileCheck %s <%t.return

// RUN: (phasetime-jit -O1 %t.bc return -O9 || echo $?) | diff %t.return -
// RUN: (phasetime-jit -O0 -lazy %t.bc return -O9 || echo $?) | diff %t.return -
// RUN: (phasetime-jit -O1 -lazy -compile-threads=2 %{json} %t.bc exit 2>%t.json \
// RUN:   || echo $?) | diff %t.exit -
// RUN: %{describe} <%t.json | FileCheck %s --check-prefix=REPORT

// CHECK:      early
// CHECK-NEXT: construct global
// CHECK-NEXT: argument return
// CHECK-NEXT: argument -O9
// CHECK-NEXT: construct local
// CHECK-NEXT: destroy local
// CHECK-NEXT: caught 7
// CHECK-NEXT: construct per thread
// CHECK-NEXT: construct per thread
// CHECK-NEXT: thread 1
// CHECK-NEXT: destroy per thread
// CHECK-NEXT: destroy per thread
// CHECK-NEXT: atexit
// CHECK-NEXT: destroy global
// CHECK-NEXT: late
// CHECK-NEXT: 42

// REPORT: phase jit/execute: count 1

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Noisy {
  Noisy(const char *Name) : Name(Name) { printf("construct %s\n", Name); }
  ~Noisy() { printf("destroy %s\n", Name); }
  const char *Name;
};

static Noisy Global("global");

static int &perThread() {
  static thread_local Noisy Witness("per thread");
  static thread_local int Value;
  return Value;
}

[[gnu::constructor(101)]] static void early() { puts("early"); }
[[gnu::destructor]] static void late() { puts("late"); }

static void thrower() {
  Noisy Local("local");
  throw 7;
}

static void *threadMain(void *) {
  printf("thread %d\n", ++perThread());
  return nullptr;
}

int main(int Argc, char **Argv) {
  for (char **Word = Argv + 1; *Word; ++Word)
    printf("argument %s\n", *Word);
  atexit([] { puts("atexit"); });
  try {
    thrower();
  } catch (int Value) {
    printf("caught %d\n", Value);
  }

  perThread() = 10;
  pthread_t Thread;
  pthread_create(&Thread, nullptr, threadMain, nullptr);
  pthread_join(Thread, nullptr);

  if (!strcmp(Argv[1], "exit"))
    exit(3);
  return 42;
}
