// A child has no compile threads, so it compiles for itself.

// RUN: %{emit-ir} %s -o %t.bc
// RUN: phasetime-jit -O0 -lazy -compile-threads=2 %t.bc | FileCheck %s
// CHECK: the child gave 5

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int onlyInChild(void) { return 5; }

int main(void) {
  if (fork() == 0)
    return onlyInChild();
  int Status;
  wait(&Status);
  printf("the child gave %d\n", WEXITSTATUS(Status));
  return 0;
}
