//===- Workspace.cpp - A scratch folder, and child processes --------------===//
//
// llvm::sys::ExecuteAndWait times out only in whole seconds, and then kills the
// shell but not what the shell started.
//
//===----------------------------------------------------------------------===//

#include "Process/Workspace.h"
#include "Console.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <cstring>
#include <fcntl.h>
#include <optional>
#include <spawn.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <unistd.h>

// POSIX leaves this for programs to declare.
extern char **environ; // NOLINT(readability-identifier-naming)

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

static volatile std::sig_atomic_t EndingSignal = 0;

static void noteSignal(int Signal) {
  if (Signal != SIGCHLD)
    EndingSignal = Signal;
}

Expected<std::unique_ptr<Workspace>> Workspace::create() {
  SmallString<128> Temporary, Folder;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Temporary);
  // A command may change its directory.
  std::error_code Failure = sys::fs::make_absolute(Temporary);
  if (!Failure)
    Failure = sys::fs::createUniqueDirectory(Temporary + "/phasetime", Folder);
  if (Failure)
    return makeError("cannot make a folder in " + Temporary + ": " +
                     Failure.message() + "; set TMPDIR");
  return std::unique_ptr<Workspace>(new Workspace(Folder.str().str()));
}

Workspace::Workspace(std::string Folder) : Folder(std::move(Folder)) {
  // These are delivered only while run() waits, so that it misses none.
  sigset_t Blocked;
  sigemptyset(&Blocked);
  for (int Signal : {SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM}) {
    struct sigaction &Old = OldActions[Signal], New = {};
    sigaction(Signal, nullptr, &Old);
    if (Signal != SIGCHLD && Old.sa_handler == SIG_IGN)
      continue;
    New.sa_handler = noteSignal;
    sigaction(Signal, &New, nullptr);
    sigaddset(&Blocked, Signal);
  }
  sigprocmask(SIG_BLOCK, &Blocked, &OldMask);
}

Workspace::~Workspace() {
  if (std::error_code Failure =
          sys::fs::remove_directories(Folder, /*IgnoreErrors=*/false))
    printWarning("cannot remove " + Folder + ": " + Failure.message());
  clearProgress();
  for (const auto &[Signal, Old] : OldActions)
    sigaction(Signal, &Old, nullptr);
  sigprocmask(SIG_SETMASK, &OldMask, nullptr);
  if (EndingSignal)
    raise(EndingSignal);
}

std::string Workspace::path(const Twine &Name) const {
  return (Folder + "/" + Name).str();
}

Expected<std::string> Workspace::freshFolder(const Twine &Name) const {
  std::string Path = path(Name);
  std::error_code Failure = sys::fs::remove_directories(Path);
  if (!Failure)
    Failure = sys::fs::create_directory(Path, /*IgnoreExisting=*/false);
  if (Failure)
    return makeError(Path + ": " + Failure.message());
  return Path;
}

/// Starts a program in a process group of its own, and returns 0 or an errno.
static int spawn(pid_t &Child, ArrayRef<std::string> Args,
                 const std::string &Output, const sigset_t &Mask) {
  std::vector<char *> Argv;
  for (const std::string &Arg : Args)
    Argv.push_back(const_cast<char *>(Arg.c_str()));
  Argv.push_back(nullptr);

  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  posix_spawn_file_actions_addopen(&Files, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&Files, 1, Output.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&Files, 1, 2);
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setflags(&Attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  posix_spawnattr_setsigmask(&Attributes, &Mask);
  int Failure =
      posix_spawnp(&Child, Argv[0], &Files, &Attributes, Argv.data(), environ);
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Files);
  return Failure;
}

/// Returns the child's status, or nothing if it had to be killed.
static std::optional<int> await(pid_t Child, Deadline Limit, sigset_t Mask) {
  using namespace std::chrono;
  sigdelset(&Mask, SIGCHLD);
  int Status = 0;
  while (waitpid(Child, &Status, WNOHANG) == 0) {
    nanoseconds Left = Limit - steady_clock::now();
    if (Left <= 0ns || EndingSignal) {
      kill(-Child, SIGKILL);
      // It may have left its group.
      kill(Child, SIGKILL);
      waitpid(Child, &Status, 0);
      return std::nullopt;
    }
    timespec Wait = {};
    Wait.tv_sec = Left / 1s;
    Wait.tv_nsec = (Left % 1s).count();
    pselect(0, nullptr, nullptr, nullptr, &Wait, &Mask);
  }
  return Status;
}

Expected<bool> Workspace::run(ArrayRef<std::string> Args, const Twine &What,
                              Deadline Limit) const {
  pid_t Child = 0;
  if (int Failure = spawn(Child, Args, path("output"), OldMask))
    return makeError("cannot start " + Args[0] + ": " + std::strerror(Failure));
  std::optional<int> Status = await(Child, Limit, OldMask);
  if (EndingSignal)
    return makeError("interrupted");
  if (!Status)
    return false;
  if (WIFSIGNALED(*Status))
    return makeError(What + " was ended by signal " + Twine(WTERMSIG(*Status)) +
                     quoteOutput());
  if (int Code = WEXITSTATUS(*Status))
    return makeError(What + " failed with exit code " + Twine(Code) +
                     quoteOutput());
  return true;
}

std::string Workspace::quoteOutput() const {
  constexpr size_t MaxLines = 10, MaxBytes = 2000;
  auto File = MemoryBuffer::getFile(path("output"));
  if (!File || (*File)->getBuffer().rtrim().empty())
    return "";
  SmallVector<StringRef, 0> Lines;
  (*File)->getBuffer().rtrim().take_back(MaxBytes).split(Lines, '\n');
  return "\nIts output ended:\n  " +
         join(ArrayRef<StringRef>(Lines).take_back(MaxLines), "\n  ");
}

bool tool::isEmptyFolder(const Twine &Path) {
  std::error_code Ignored;
  return sys::fs::directory_iterator(Path, Ignored) ==
         sys::fs::directory_iterator();
}

std::string tool::shellQuote(StringRef Word) {
  if (!Word.empty() && all_of(Word, [](char C) {
        return isAlnum(C) || StringRef("+,-./:=_").contains(C);
      }))
    return Word.str();
  // Inside quotes, a backslash is itself to a shell but an escape to LLVM.
  std::string Quoted = "'";
  for (char C : Word)
    Quoted += C == '\'' || C == '\\' ? std::string{'\'', '\\', C, '\''}
                                     : std::string{C};
  return Quoted + '\'';
}
