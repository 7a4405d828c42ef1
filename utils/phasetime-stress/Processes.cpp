//===- Processes.cpp - Forks and kills ------------------------------------===//

#include "Stress.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <random>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace phasetime;
using namespace phasetime::stress;

/// Returns the child's id in the parent, and 0 in the child.
static pid_t forkWithDeadline() {
  llvm::outs().flush();
  pid_t Child = fork();
  check(Child >= 0, "fork");
  // A deadlock then ends the child, where otherwise it would hang the run.
  if (!Child)
    alarm(120);
  return Child;
}

void stress::forkAndCheck(const std::string &Output) {
  auto FileOf = [&](pid_t Id) {
    return Output.substr(0, Output.rfind('.')) + "." + std::to_string(Id) +
           ".json";
  };
  pid_t Child = forkWithDeadline();
  if (!Child) {
    for (int I = 0; I != 1000; ++I)
      Scope Work("child " + std::to_string(I % 2));
    check(awaitFile(FileOf(getpid())), "a child keeps publishing");
    std::exit(0);
  }

  int Status;
  check(waitpid(Child, &Status, 0) == Child && Status == 0,
        "a child exits cleanly");
  Profile P = readReport(FileOf(Child));
  check(P.Phases.size() == 3 && countOf(P, "fork") == 0,
        "a child starts from zero");
  check(countOf(P, "child 0") == 500 && P.Tree.at(1).Parent == 0,
        "a child's scopes nest in those it inherited");
  check(!llvm::sys::fs::remove(FileOf(Child)), "removing a child's report");
}

[[noreturn]] static void serveForever(const std::string &Path) {
  Recording Active(publishingTo(Path, std::chrono::milliseconds(1)));
  PHASETIME_SCOPE("serve");
  for (unsigned I = 0;; ++I)
    Scope Request("request " + std::to_string(I % 200));
}

void stress::runKills(const Plan &Size) {
  std::minstd_rand Random;
  std::string Path = Size.Directory + "/killed.json";
  for (unsigned I = 0; I != Size.Kills; ++I) {
    pid_t Child = forkWithDeadline();
    if (!Child)
      serveForever(Path);
    // Kill at a random moment after the first report that has the scope open.
    do
      check(awaitFile(Path), "a process publishes");
    while (!readReport(Path).find("serve"));
    std::this_thread::sleep_for(std::chrono::microseconds(Random() % 20000));
    kill(Child, SIGKILL);
    int Status;
    check(waitpid(Child, &Status, 0) == Child && WTERMSIG(Status) == SIGKILL,
          "a process runs until it is killed");

    Profile P = readReport(Path);
    check(P.find("serve")->OpenCount == 1U && !P.Process->Finished,
          "the last report shows what was open");
    check(!llvm::sys::fs::remove(Path), "removing a report");
  }
  llvm::outs() << "kills: " << Size.Kills
               << ", each leaving a whole report with its open scope\n";
}
