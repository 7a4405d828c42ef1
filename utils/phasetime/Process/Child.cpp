//===- Child.cpp - Running a program, and measuring it --------------------===//

#include "Process/Child.h"
#include "Console.h"
#include "Process/Supervisor.h"
#include "Process/Workspace.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <cstring>
#include <fcntl.h>
#include <optional>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// POSIX leaves this for programs to declare.
extern char **environ; // NOLINT(readability-identifier-naming)

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

static constexpr std::chrono::milliseconds MeanwhileInterval(250);

static std::vector<char *> pointersTo(std::vector<std::string> &Words) {
  std::vector<char *> Pointers;
  Pointers.reserve(Words.size() + 1);
  for (std::string &Word : Words)
    Pointers.push_back(Word.data());
  Pointers.push_back(nullptr);
  return Pointers;
}

static std::vector<std::string> environmentFor(const ChildOptions &Options) {
  std::vector<std::string> Entries;
  for (char **Entry = environ; *Entry; ++Entry)
    if (!Options.Environment.count(StringRef(*Entry).split('=').first.str()))
      Entries.emplace_back(*Entry);
  for (const auto &[Name, Value] : Options.Environment)
    Entries.push_back(Name + '=' + Value);
  return Entries;
}

const std::string &tool::toolPath() {
  static char InThisProgram;
  static const std::string Path =
      sys::fs::getMainExecutable("phasetime", &InThisProgram);
  return Path;
}

std::string tool::findLibrary(StringRef Name) {
  // A build folder always has lib/.
  for (const char *Folder : {PHASETIME_LIBRARY_FOLDER, "../lib"}) {
    SmallString<128> Path(sys::path::parent_path(toolPath()));
    sys::path::append(Path, Folder, Name);
    if (sys::fs::exists(Path))
      return Path.str().str();
  }
  return "";
}

/// Returns 0 or an errno.
static int spawnSupervisor(pid_t &Id, int Socket, const ChildOptions &Options) {
  std::vector<std::string> Args = {
      toolPath(), SupervisorFlag, std::to_string(Socket),
      Options.Background ? "1" : "0", Options.Scratch};
  Args.insert(Args.end(), Options.Args.begin(), Options.Args.end());
  std::vector<std::string> Environment = environmentFor(Options);

  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  if (Options.OutputFD >= 0)
    posix_spawn_file_actions_adddup2(&Files, Options.OutputFD, STDOUT_FILENO);
  if (Options.ErrorFD >= 0)
    posix_spawn_file_actions_adddup2(&Files, Options.ErrorFD, STDERR_FILENO);
  if (Options.Background)
    posix_spawn_file_actions_addopen(&Files, STDIN_FILENO, "/dev/null",
                                     O_RDONLY, 0);
  int Failure =
      posix_spawn(&Id, toolPath().c_str(), &Files, nullptr,
                  pointersTo(Args).data(), pointersTo(Environment).data());
  posix_spawn_file_actions_destroy(&Files);
  return Failure;
}

/// Passes signals on until the supervisor reports, or is gone.
static std::optional<SupervisorReport>
await(int Socket, const ChildOptions &Options, DeferredSignals &Signals) {
  auto PassOn = [&](char Signal) { send(Socket, &Signal, 1, MSG_NOSIGNAL); };
  Deadline Limit = Options.Limit;
  bool Killed = false;
  for (;;) {
    DeferredSignals::Event Event = Signals.wait(
        Socket, Options.Meanwhile ? std::min(Limit, Deadline::clock::now() +
                                                        MeanwhileInterval)
                                  : Limit);
    if (Event.Readable)
      break;
    Deadline Now = std::chrono::steady_clock::now();
    if (Event.Signal) {
      PassOn(Event.FromTerminal && !Options.Background ? 0 : Event.Signal);
      if (Options.Background)
        Limit = std::min(Limit, Now + Grace);
    } else if (Now >= Limit) {
      PassOn(SIGKILL);
      Killed = true;
      Limit = Deadline::max();
    } else if (Options.Meanwhile) {
      Options.Meanwhile();
    }
  }
  SupervisorReport Report;
  if (recv(Socket, &Report, sizeof(Report), MSG_WAITALL) != sizeof(Report))
    return std::nullopt;
  Report.Result.TimedOut = Killed && !Signals.interrupted();
  return Report;
}

Expected<ChildResult> tool::runChild(const ChildOptions &Options,
                                     DeferredSignals &Signals) {
  auto CannotStart = [&](int Failure) {
    return createStringError(std::error_code(Failure, std::generic_category()),
                             "cannot start " + Options.Args[0] + ": " +
                                 std::strerror(Failure));
  };
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, Ends) != 0)
    return CannotStart(errno);
  fcntl(Ends[0], F_SETFD, FD_CLOEXEC);
  pid_t Supervisor = 0;
  int Failure = spawnSupervisor(Supervisor, Ends[1], Options);
  close(Ends[1]);
  std::optional<SupervisorReport> Report;
  if (!Failure)
    Report = await(Ends[0], Options, Signals);
  // Otherwise the supervisor stays, and the socket tells it when the tool ends.
  if (!Report || !Report->Result.LeftProcesses) {
    close(Ends[0]);
    if (!Failure)
      waitpid(Supervisor, nullptr, 0);
  }

  if (Failure || (Report && Report->StartFailure))
    return CannotStart(Failure ? Failure : Report->StartFailure);
  if (!Report)
    return makeError("the process that watched " + Options.Args[0] +
                     " was killed");
  return Report->Result;
}

void tool::closeDescriptorsFrom(int First) {
  for (int FD : listNumbers("/dev/fd"))
    if (FD >= First)
      close(FD);
}
