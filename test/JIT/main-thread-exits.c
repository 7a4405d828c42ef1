// After pthread_exit() in main, the program ends with its last thread.

// RUN: %{emit-ir} %s -o %t.bc
// RUN: phasetime-jit -O0 -lazy -compile-threads=2 -time-phases \
// RUN:   -time-phases-mode=sampled -time-phases-output=- %t.bc | FileCheck %s
// CHECK:      worker
// CHECK-NEXT: atexit
// CHECK:      execute

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void sayLast(void) { puts("atexit"); }

static void *work(void *Unused) {
  usleep(30000);
  puts("worker");
  return NULL;
}

int main(void) {
  atexit(sayLast);
  pthread_t Worker;
  pthread_create(&Worker, NULL, work, NULL);
  pthread_detach(Worker);
  pthread_exit(NULL);
}
