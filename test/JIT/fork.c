// A child has no compile threads, so it compiles for itself.

// RUN: %{emit-ir} %s -o %t.bc
// RUN: phasetime-jit -O0 -lazy -compile-threads=2 %t.bc | FileCheck %s
// CHECK: the child gave 5

// The same holds when the C library forks.
// RUN: phasetime-jit -O0 -lazy -compile-threads=2 %t.bc daemon \
// RUN:   | FileCheck %s --check-prefix=DAEMON
// DAEMON: the daemon gave 5

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int onlyInChild(void) { return 5; }

int main(int Argc, char **Argv) {
  if (Argc > 1)
    return daemon(1, 1) || printf("the daemon gave %d\n", onlyInChild()) < 0;
  if (fork() == 0)
    return onlyInChild();
  int Status;
  wait(&Status);
  printf("the child gave %d\n", WEXITSTATUS(Status));
  return 0;
}
