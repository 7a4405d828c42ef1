//===- Tracy.cpp - Tracy's client, for comparison -------------------------===//
//
// The client listens and broadcasts as soon as it is loaded. So this is a
// program of its own, which gives up the network before any library starts.
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

#include <sched.h>
#include <tracy/Tracy.hpp>
#include <unistd.h>

static void leaveTheNetwork(int, char **, char **) {
  if (unshare(CLONE_NEWNET) == 0 || unshare(CLONE_NEWUSER | CLONE_NEWNET) == 0)
    return;
  std::perror("phasetime-bench-tracy: cannot make a network namespace");
  _exit(2);
}
[[gnu::used, gnu::section(".preinit_array")]] static void (*const First)(
    int, char **, char **) = leaveTheNetwork;

static void tracyZone(benchmark::State &State) {
  phasetime::bench::compareWithFloor(State, [] { ZoneScopedN("leaf"); });
}
// With no profiler attached, every event stays in memory.
BENCHMARK(tracyZone)->Iterations(1000);
