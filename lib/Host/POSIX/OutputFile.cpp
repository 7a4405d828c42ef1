//===- OutputFile.cpp - Files that appear whole or not at all -------------===//

#include "Host/OutputFile.h"
#include "Host/Process.h"

#include <algorithm>
#include <charconv>
#include <climits>
#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace phasetime;
using namespace phasetime::detail;

static constexpr int RetryMs = 10;
static constexpr int ReaderWaitMs = 1000;
static constexpr int StallWaitMs = 10000;
static constexpr unsigned MaxLinks = 40;
static constexpr size_t MaxPathSize = 4096;

static std::error_code lastError() { return {errno, std::generic_category()}; }

namespace {

/// Discards the signals that a failed write sends to this thread.
class WriteSignalGuard {
public:
  WriteSignalGuard() {
    sigset_t Set;
    sigemptyset(&Set);
    for (int Signal : Signals)
      sigaddset(&Set, Signal);
    pthread_sigmask(SIG_BLOCK, &Set, &OldMask);
    sigpending(&WasPending);
  }

  ~WriteSignalGuard() {
    sigset_t Pending;
    sigpending(&Pending);
    for (int Signal : Signals) {
      if (!sigismember(&Pending, Signal) || sigismember(&WasPending, Signal))
        continue;
      sigset_t Set;
      sigemptyset(&Set);
      sigaddset(&Set, Signal);
      sigwait(&Set, &Signal);
    }
    pthread_sigmask(SIG_SETMASK, &OldMask, nullptr);
  }

private:
  static constexpr int Signals[] = {SIGPIPE, SIGXFSZ};
  sigset_t OldMask;
  sigset_t WasPending;
};

} // namespace

std::error_code detail::writeAndConsume(int FD, std::string_view &Contents) {
  NoCancellation Whole;
  WriteSignalGuard Guard;
  while (!Contents.empty()) {
    ssize_t Written = ::write(FD, Contents.data(),
                              std::min<size_t>(Contents.size(), INT_MAX));
    if (Written >= 0) {
      Contents.remove_prefix(Written);
    } else if (errno == EAGAIN) {
      pollfd Request = {FD, POLLOUT, 0};
      if (::poll(&Request, 1, StallWaitMs) == 0)
        return std::make_error_code(std::errc::timed_out);
    } else if (errno != EINTR) {
      return lastError();
    }
  }
  return {};
}

static KeptDescriptor::Identity identityOf(int FD) {
  struct stat Status;
  if (::fstat(FD, &Status) != 0)
    return {};
  return {Status.st_dev, Status.st_ino};
}

/// Takes or gives back this process's turn to write to \p FD. Returns false
/// only if it is another's.
static bool setTurn(int FD, short LockType) {
  struct flock Turn = {};
  Turn.l_type = LockType;
  // Far from the first byte, which make locks for the same purpose.
  Turn.l_start = INT_MAX - 1;
  Turn.l_len = 1;
  return ::fcntl(FD, F_SETLK, &Turn) == 0 ||
         (errno != EAGAIN && errno != EACCES);
}

/// Writes in pieces that a pipe with any room takes at once and whole. The host
/// may share the descriptor, so it cannot be made non-blocking.
static std::error_code writeInPieces(int FD, std::string_view &Lines,
                                     const std::function<bool()> &KeepWaiting) {
  WriteSignalGuard Guard;
  const KeptDescriptor::Identity File = identityOf(FD);
  bool IsMidLine = false;
  for (int OvertimeMs = 0;;) {
    pollfd Request = {FD, POLLOUT, 0};
    bool HasRoom = ::poll(&Request, 1, RetryMs) > 0;
    if (identityOf(FD) != File)
      return std::make_error_code(std::errc::bad_file_descriptor);
    if (HasRoom) {
      std::string_view Piece = Lines.substr(0, PIPE_BUF);
      if (size_t End = Piece.rfind('\n'); End != Piece.npos)
        Piece = Piece.substr(0, End + 1);
      if (ssize_t Size = ::write(FD, Piece.data(), Piece.size()); Size > 0) {
        IsMidLine = Piece[Size - 1] != '\n';
        Lines.remove_prefix(Size);
      } else if (errno != EAGAIN && errno != EINTR) {
        return lastError();
      }
    }
    if (Lines.empty())
      return {};
    if (KeepWaiting())
      continue;
    // Half a line would spoil the next writer's too, so it gets some overtime.
    OvertimeMs += RetryMs;
    if (!IsMidLine || OvertimeMs > ReaderWaitMs)
      return std::make_error_code(std::errc::timed_out);
  }
}

std::error_code detail::writeLines(int FD, std::string_view &Lines,
                                   const std::function<bool()> &KeepWaiting) {
  struct stat Status;
  if (::fstat(FD, &Status) != 0)
    return lastError();
  if (S_ISREG(Status.st_mode) || Lines.empty())
    return writeAndConsume(FD, Lines);

  NoCancellation Guard;
  for (; !setTurn(FD, F_WRLCK); ::poll(nullptr, 0, 1))
    if (!KeepWaiting())
      return std::make_error_code(std::errc::timed_out);
  std::error_code EC = writeInPieces(FD, Lines, KeepWaiting);
  setTurn(FD, F_UNLCK);
  return EC;
}

std::error_code detail::closeDescriptor(int FD) {
  NoCancellation Guard;
  return ::close(FD) == 0 || errno == EINTR ? std::error_code() : lastError();
}

/// Moves \p FD away from the low numbers: those of standard streams that are
/// closed and, if it can, those that the host gets next after closing all its
/// descriptors.
static int moveAside(int FD) {
  // From 64 on, Linux would have to grow the table, which stalls the caller.
  constexpr int SeldomReached = 56;
  for (int Lowest : {SeldomReached, STDERR_FILENO + 1})
    if (int Moved = FD < Lowest ? ::fcntl(FD, F_DUPFD_CLOEXEC, Lowest) : -1;
        Moved >= 0) {
      std::ignore = closeDescriptor(FD);
      return Moved;
    }
  return FD;
}

KeptDescriptor::KeptDescriptor(int Opened)
    : FD(moveAside(Opened)), File(identityOf(FD)) {}

int KeptDescriptor::get() const {
  return FD >= 0 && identityOf(FD) == File ? FD : -1;
}

bool detail::isTerminal(int FD) { return ::isatty(FD); }

void detail::flushStandardOutput() {
  NoCancellation Whole;
  WriteSignalGuard Guard;
  if (::ftrylockfile(stdout) != 0)
    return;
  std::fflush(stdout);
  ::funlockfile(stdout);
}

std::string detail::workingDirectory() {
  char Buffer[MaxPathSize];
  std::string Path = ::getcwd(Buffer, sizeof(Buffer)) ? Buffer : "";
  return Path.empty() || Path == "/" ? Path : Path + '/';
}

bool detail::isAbsolutePath(std::string_view Path) {
  return Path.substr(0, 1) == "/";
}

void detail::makeDirectory(const std::string &Path) {
  ::mkdir(Path.c_str(), 0777);
}

/// Returns the descriptor of this process that \p Path names, or -1.
static int descriptorOf(std::string_view Path) {
  int FD = -1;
  const char *End = Path.data() + Path.size();
  for (std::string_view Folder : {"/dev/fd/", "/proc/self/fd/"})
    if (Path.substr(0, Folder.size()) == Folder &&
        std::from_chars(Path.data() + Folder.size(), End, FD).ptr == End)
      return FD;
  return -1;
}

/// Follows the links from \p Path to their end, even if that is missing. If
/// they lead to a descriptor of this process, returns that, and otherwise -1.
static int followLinks(std::string &Path) {
  for (unsigned Links = 0; Links != MaxLinks; ++Links) {
    if (int FD = descriptorOf(Path); FD >= 0)
      return FD;
    char Buffer[MaxPathSize];
    ssize_t Size = ::readlink(Path.c_str(), Buffer, sizeof(Buffer));
    if (Size <= 0)
      break;
    Path.erase(Buffer[0] == '/' ? 0 : Path.rfind('/') + 1).append(Buffer, Size);
  }
  return -1;
}

bool detail::isTerminal(std::string Path) {
  return isTerminal(followLinks(Path));
}

FileKind detail::kindOfFile(const std::string &Path) {
  struct stat Status;
  if (::stat(Path.c_str(), &Status) != 0)
    return FileKind::Missing;
  if (S_ISDIR(Status.st_mode))
    return FileKind::Directory;
  std::string Target = Path;
  return S_ISREG(Status.st_mode) && followLinks(Target) < 0 ? FileKind::Regular
                                                            : FileKind::Stream;
}

/// Gives a named pipe \p WaitMs to get a reader, since one that started along
/// with this process may not be there yet.
static std::error_code openForWriting(const std::string &Path, int Flags,
                                      int WaitMs, int &FD) {
  // Linux may refuse O_CREAT on another user's file in a shared directory.
  struct stat Old;
  bool Exists = ::stat(Path.c_str(), &Old) == 0;
  Flags |=
      O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC | (Exists ? 0 : O_CREAT);
  for (; (FD = ::open(Path.c_str(), Flags, 0666)) < 0; WaitMs -= RetryMs) {
    if (errno != ENXIO || !Exists || !S_ISFIFO(Old.st_mode))
      return lastError();
    if (WaitMs <= 0)
      return std::make_error_code(std::errc::broken_pipe);
    ::poll(nullptr, 0, RetryMs);
  }
  FD = moveAside(FD);
  return {};
}

std::error_code detail::openLog(const std::string &Path, Opening How,
                                KeptDescriptor &Log) {
  NoCancellation Guard;
  std::string Target = Path;
  int FD = followLinks(Target);
  std::error_code EC;
  if (FD >= 0) {
    FD = ::fcntl(FD, F_DUPFD_CLOEXEC, StandardError + 1);
    EC = FD < 0 ? lastError() : EC;
  } else if (How == Opening::Begin) {
    EC = openForWriting(Path, O_APPEND | O_TRUNC, 0, FD);
  } else {
    EC = openForWriting(Path, O_APPEND, ReaderWaitMs, FD);
  }
  if (!EC)
    Log = KeptDescriptor(FD);
  return EC;
}

/// Gives \p FD the owner, group and permissions in \p Old.
static std::error_code copyOwnership(const struct stat &Old, int FD) {
  struct stat New;
  if (::fstat(FD, &New) != 0)
    return lastError();
  // Some file systems have no permissions.
  ::fchmod(FD, Old.st_mode & 0777);
  if ((New.st_uid != Old.st_uid || New.st_gid != Old.st_gid) &&
      ::fchown(FD, Old.st_uid, Old.st_gid) != 0)
    return std::make_error_code(std::errc::operation_not_permitted);
  return {};
}

/// \p Old describes the file at \p Path, if there is one.
static std::error_code replaceByRenaming(const std::string &Path,
                                         const struct stat *Old,
                                         std::string_view Contents) {
  std::string Temporary;
  int FD;
  do {
    Temporary = temporaryBeside(Path);
    FD = ::open(Temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                0666);
  } while (FD < 0 && (errno == EEXIST || errno == EINTR));
  if (FD < 0)
    return lastError();
  FD = moveAside(FD);

  std::error_code EC = Old ? copyOwnership(*Old, FD) : std::error_code();
  if (EC)
    ::close(FD);
  else
    EC = writeAndClose(FD, Contents);
  if (!EC && ::rename(Temporary.c_str(), Path.c_str()) != 0)
    EC = lastError();
  if (EC)
    ::unlink(Temporary.c_str());
  return EC;
}

/// Returns whether \p EC, from replacing a file, leaves hope of writing into
/// it. After a full disk, that would only lose the old contents too.
static bool onlyForbidsReplacing(std::error_code EC) {
  int Cause = EC.value();
  return Cause == EACCES || Cause == EPERM || Cause == EROFS ||
         Cause == EBUSY || Cause == EXDEV;
}

std::error_code detail::replaceFile(const std::string &Path,
                                    std::string_view Contents) {
  NoCancellation Guard;
  std::string Target = Path;
  if (int FD = followLinks(Target); FD >= 0)
    return writeToDescriptor(FD, Contents);

  struct stat Old;
  if (::stat(Path.c_str(), &Old) != 0)
    return errno == ENOENT ? replaceByRenaming(Target, nullptr, Contents)
                           : lastError();
  if (S_ISREG(Old.st_mode) &&
      ::faccessat(AT_FDCWD, Path.c_str(), W_OK, AT_EACCESS) == 0)
    if (std::error_code EC = replaceByRenaming(Target, &Old, Contents);
        !onlyForbidsReplacing(EC))
      return EC;

  int FD;
  std::error_code EC = openForWriting(Path, O_TRUNC, ReaderWaitMs, FD);
  return EC ? EC : writeAndClose(FD, Contents);
}
