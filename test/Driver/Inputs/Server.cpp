//===- Server.cpp - Hosts that timing must not harm -----------------------===//
//
// Usage: phasetime-test-server [FLAGS] SCENARIO [COMMAND]
//
//===----------------------------------------------------------------------===//

#include "phasetime/PhaseTime.h"
#include "llvm/ADT/Statistic.h"

#include <cstddef>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

#define DEBUG_TYPE "server"
ALWAYS_ENABLED_STATISTIC(NumServed, "Number of requests served");

using namespace phasetime;
using namespace std::chrono_literals;

static char **Arguments;

static void compile(const std::string &Name) {
  Unit Function(Name);
  Scope(Phase::get("work"), Function).end();
  Function.finish();
}

static void compileAndAwaitLine(const Settings &Chosen) {
  compile("before");
  for (std::string Line; !std::getline(std::ifstream(Chosen.UnitLog), Line);)
    std::this_thread::sleep_for(1ms);
}

static constexpr int ManyDescriptors = 100;

static void closeAllDescriptors() {
  for (int FD = 3; FD != ManyDescriptors; ++FD)
    close(FD);
}

/// Closes every descriptor, and gives all their numbers to the file "own".
static void takeAllDescriptors() {
  closeAllDescriptors();
  for (int FD = 3; FD != ManyDescriptors; ++FD)
    open("own", O_WRONLY | O_CREAT, 0600);
}

static bool areAllOpen() {
  for (int FD = 3; FD != ManyDescriptors; ++FD)
    if (fcntl(FD, F_GETFD) < 0)
      return false;
  return true;
}

static bool awaitChildren() {
  bool AllSucceeded = true;
  for (int Status; wait(&Status) > 0;)
    AllSucceeded &= Status == 0;
  return AllSucceeded;
}

static bool closeAll(const Settings &Chosen) {
  Recording Active(Chosen);
  compileAndAwaitLine(Chosen);
  closeAllDescriptors();
  compile("after");
  return true;
}

static bool takeAll(const Settings &Chosen) {
  {
    Recording Active(Chosen);
    compileAndAwaitLine(Chosen);
    takeAllDescriptors();
    compile("after");
  }
  return areAllOpen();
}

static bool takeAllAndFork(const Settings &Chosen) {
  {
    Recording Active(Chosen);
    takeAllDescriptors();
    compile(fork() ? "parent" : "child");
  }
  return areAllOpen() && awaitChildren();
}

/// Standard output is closed, so the host's next file should get its number.
static bool closedOutput(const Settings &Chosen) {
  close(1);
  Recording Active(Chosen);
  bool GotNumber = open("own", O_WRONLY | O_CREAT, 0600) == 1;
  compile("f");
  return GotNumber;
}

static bool rotate(const Settings &Chosen) {
  Recording Active(Chosen);
  compileAndAwaitLine(Chosen);
  bool Emptied = truncate(Chosen.UnitLog.c_str(), 0) == 0;
  compile("after");
  return Emptied;
}

/// Every tenth line is longer than a pipe takes in one piece.
static bool forkWorkers(const Settings &Chosen) {
  Recording Active(Chosen);
  for (char Worker : {'a', 'b', 'c', 'd'}) {
    if (fork())
      continue;
    for (int I = 0; I != 500; ++I)
      compile(std::string(I % 10 ? 1 : 10000, Worker));
    return true;
  }
  return awaitChildren();
}

/// As forkWorkers(), with both standard streams on a pipe that nobody reads.
static bool unreadOutput(const Settings &Chosen) {
  int Ends[2];
  return !pipe(Ends) && dup2(Ends[1], 1) >= 0 && dup2(Ends[1], 2) >= 0 &&
         forkWorkers(Chosen);
}

/// From the start of the recording, opening a file ends the process.
static bool sandbox(const Settings &Chosen) {
  Recording Active(Chosen);
  sock_filter Rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  sock_fprog Filter{std::size(Rules), Rules};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC,
              &Filter))
    return false;
  ++NumServed;
  SingleTimer Budget;
  Budget.start();
  compile("f");
  Active.report();
  return Budget.seconds() >= 0;
}

/// Overwrites its arguments with a title, as PostgreSQL does.
static bool retitle(const Settings &Chosen) {
  std::memset(Arguments[0], '?', std::strlen(Arguments[0]));
  Recording Active(Chosen);
  return true;
}

static bool runCommand(const Settings &Chosen) {
  Recording Active(Chosen);
  compile("outer");
  Active.report();
  return std::system(Arguments[2]) == 0;
}

static bool compileOne(const Settings &Chosen) {
  Recording Active(Chosen);
  compile("inner");
  return true;
}

int main(int Argc, char **Argv) {
  const std::map<std::string, bool (*)(const Settings &)> Scenarios = {
      {"close-all", closeAll},
      {"take-all", takeAll},
      {"take-all-and-fork", takeAllAndFork},
      {"closed-output", closedOutput},
      {"rotate", rotate},
      {"workers", forkWorkers},
      {"unread-output", unreadOutput},
      {"sandbox", sandbox},
      {"retitle", retitle},
      {"run", runCommand},
      {"one", compileOne},
  };
  Settings Chosen;
  std::string Problems = Chosen.applyProcessFlags();
  Problems += Chosen.takeFlags(Argc, Argv);
  std::fputs(Problems.c_str(), stderr);
  if (!Problems.empty() || Argc < 2)
    return 2;
  Arguments = Argv;
  // A scenario that hangs fails.
  alarm(100);
  return !Scenarios.at(Argv[1])(Chosen);
}
