//===- Supervisor.cpp - The process that watches a program ----------------===//

#include "Process/Supervisor.h"
#include "Host/POSIX/Clocks.h"
#include "Host/Process.h"
#include "Process/Workspace.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <set>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

#if __has_include(<sys/prctl.h>)
#include <sys/prctl.h>
#endif

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
using phasetime::detail::peakBytes;
using phasetime::detail::toNs;
using namespace std::chrono;

[[noreturn]] static void finish(int Socket, const SupervisorReport &Report) {
  send(Socket, &Report, sizeof(Report), MSG_NOSIGNAL);
  std::_Exit(0);
}

/// Returns the children that /proc lists.
static std::vector<pid_t> listChildren() {
  std::vector<pid_t> Ids = listNumbers("/proc");
  erase_if(Ids, [](pid_t Id) {
    return phasetime::detail::parentOfProcess(Id) != uint64_t(getpid());
  });
  return Ids;
}

static pid_t start(char **Args, bool Background, int Socket) {
  pid_t Program = fork();
  // Both do this, so that neither need wait for the other.
  if (Background && Program >= 0)
    setpgid(Program, 0);
  if (Program > 0)
    return Program;
  if (Program == 0) {
    resetSignals();
    execvp(Args[0], Args);
  }
  finish(Socket, {errno, {}});
}

/// Collects the children that have ended, and returns whether any is left.
/// \p OnEnd is given the id and the status of each.
static bool hasChildren(function_ref<void(pid_t, int)> OnEnd = nullptr) {
  pid_t Id = 0;
  for (int Status = 0; (Id = waitpid(-1, &Status, WNOHANG)) > 0;)
    if (OnEnd)
      OnEnd(Id, Status);
  return Id == 0;
}

static void killOrphans() {
  // Each that dies may leave orphans, which become children in turn.
  auto Kill = [](pid_t Id) { return kill(Id, SIGKILL) == 0; };
  while (hasChildren() && count_if(listChildren(), Kill))
    waitpid(-1, nullptr, 0);
}

/// Gives \p Signal once to each orphan but the daemons, and gives them time to
/// clean up: a make that was killed would leave a target half written.
static void signalOrphans(int Signal) {
  std::set<pid_t> Told;
  for (Deadline Limit = steady_clock::now() + Grace;
       hasChildren() && steady_clock::now() < Limit;
       std::this_thread::sleep_for(10ms)) {
    bool IsAnyLeft = false;
    for (pid_t Id : listChildren()) {
      if (getsid(Id) != getsid(0))
        continue;
      IsAnyLeft = true;
      if (Told.insert(Id).second)
        kill(Id, Signal);
    }
    if (!IsAnyLeft)
      return;
  }
}

/// Reports, and removes \p Scratch when nothing can need it any more. Variables
/// that the program's descendants have inherited still point there.
[[noreturn]] static void linger(int Socket, const SupervisorReport &Report,
                                const char *Scratch) {
  dup2(Socket, 0);
  closeDescriptorsFrom(1);
  send(0, &Report, sizeof(Report), MSG_NOSIGNAL);
  for (char Ignored = 0; recv(0, &Ignored, 1, 0) == 1;)
    ;
  while (wait(nullptr) > 0)
    ;
  std::ignore = sys::fs::remove_directories(Scratch);
  std::_Exit(0);
}

static ChildResult describe(int Status, nanoseconds Elapsed) {
  const rusage Usage = phasetime::detail::usageOf(RUSAGE_CHILDREN);
  ChildResult Result;
  if (WIFSIGNALED(Status))
    Result.Signal = WTERMSIG(Status);
  else
    Result.ExitCode = WEXITSTATUS(Status);
  Result.ElapsedNs = Elapsed.count();
  Result.CpuNs = toNs(Usage.ru_utime) + toNs(Usage.ru_stime);
  Result.PeakMemoryBytes = peakBytes(Usage);
  return Result;
}

void tool::supervise(char **Args) {
  int Socket = 0;
  if (StringRef(Args[0]).getAsInteger(10, Socket) ||
      fcntl(Socket, F_SETFD, FD_CLOEXEC) != 0)
    std::_Exit(2);
  bool Background = StringRef(Args[1]) == "1";
#ifdef PR_SET_CHILD_SUBREAPER
  // Adopt orphans, even those that leave the program's process group.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
  DeferredSignals Signals;
  pid_t Tool = getppid();
  Deadline Began = steady_clock::now();
  pid_t Program = start(Args + 3, Background, Socket);
  // Stay clear of a SIGKILL for the tool's group.
  setpgid(0, 0);

  std::optional<int> Status;
  auto NoteEnd = [&](pid_t Id, int WaitStatus) {
    if (Id == Program)
      Status = WaitStatus;
  };
  // The last that the tool sent; 0 if the terminal has given it to all.
  std::optional<char> Signal;
  bool ToolIsGone = false;
  while (hasChildren(NoteEnd) && !Status) {
    DeferredSignals::Event Event =
        Signals.wait(ToolIsGone ? -1 : Socket, Deadline::max());
    // The program takes its parent for the tool.
    if (Event.Signal && getppid() == Tool)
      kill(Tool, Event.Signal);
    if (!Event.Readable)
      continue;
    ToolIsGone = recv(Socket, &Signal.emplace(), 1, 0) != 1;
    if (ToolIsGone)
      Signal = Background ? SIGKILL : SIGTERM;
    kill(Background && Signal != SIGKILL ? -Program : Program, *Signal);
  }
  ChildResult Result =
      describe(Status.value_or(0), steady_clock::now() - Began);

  if (Background) {
    kill(-Program, SIGKILL);
    if (Signal)
      killOrphans();
    finish(Socket, {0, Result});
  }
  if (Signal)
    signalOrphans(*Signal);
  Result.LeftProcesses = hasChildren();
  if (Result.LeftProcesses || ToolIsGone)
    linger(Socket, {0, Result}, Args[2]);
  finish(Socket, {0, Result});
}
