//===- OutputFile.cpp - Files that appear whole or not at all -------------===//
//
// LLVM's TempFile and ToolOutputFile install signal handlers, and its
// raw_fd_ostream ends the process on an error, so this uses POSIX directly.
//
//===----------------------------------------------------------------------===//

#include "Report/OutputFile.h"
#include "Report/Text.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

#include <atomic>
#include <climits>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::detail;

static constexpr int ReaderWaitMs = 1000;
static constexpr int StallWaitMs = 10000;
static constexpr unsigned MaxLinks = 40;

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

std::error_code phasetime::detail::writeToDescriptor(int FD,
                                                     StringRef Contents) {
  WriteSignalGuard Guard;
  while (!Contents.empty()) {
    ssize_t Written = ::write(FD, Contents.data(),
                              std::min<size_t>(Contents.size(), INT_MAX));
    if (Written >= 0) {
      Contents = Contents.drop_front(Written);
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

std::error_code phasetime::detail::writeToStream(raw_fd_ostream &OS,
                                                 StringRef Contents) {
  WriteSignalGuard Guard;
  OS << Contents;
  OS.flush();
  std::error_code EC = OS.error();
  OS.clear_error();
  return EC;
}

static std::error_code writeAndClose(int FD, StringRef Contents) {
  std::error_code EC = writeToDescriptor(FD, Contents);
  if (::close(FD) != 0 && !EC && errno != EINTR)
    return lastError();
  return EC;
}

static std::error_code writeInPlace(const char *Path, bool IsPipe,
                                    StringRef Contents) {
  constexpr int StepMs = 10;
  for (int Waited = 0;; Waited += StepMs) {
    int FD = ::open(Path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (FD >= 0)
      return writeAndClose(FD, Contents);
    if (!IsPipe || errno != ENXIO)
      return lastError();
    if (Waited >= ReaderWaitMs)
      return std::make_error_code(std::errc::broken_pipe);
    // A reader that started along with this process may not be there yet.
    ::poll(nullptr, 0, StepMs);
  }
}

/// \p Old describes the file at \p Path, if there is one.
static std::error_code replace(const std::string &Path, const struct stat *Old,
                               StringRef Contents) {
  if (Old && ::access(Path.c_str(), W_OK) != 0)
    return lastError();

  static std::atomic<unsigned> Serial;
  SmallString<256> Temporary;
  int FD;
  do {
    Temporary = sys::path::parent_path(Path);
    sys::path::append(Temporary, ".phasetime-" + Twine(::getpid()) + "-" +
                                     Twine(Serial++) + ".tmp");
    FD = ::open(Temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                0666);
  } while (FD < 0 && (errno == EEXIST || errno == EINTR));
  if (FD < 0)
    return lastError();
  if (Old)
    ::fchmod(FD, Old->st_mode & 0777);

  std::error_code EC = writeAndClose(FD, Contents);
  if (!EC && ::rename(Temporary.c_str(), Path.c_str()) != 0)
    EC = lastError();
  if (EC)
    ::unlink(Temporary.c_str());
  return EC;
}

/// Returns the descriptor of this process that \p Path names, or -1.
static int descriptorOf(StringRef Path) {
  int FD = -1;
  if (Path.consume_front("/dev/fd/") || Path.consume_front("/proc/self/fd/"))
    Path.getAsInteger(10, FD);
  return FD;
}

/// If \p Path is a symbolic link, makes it the link's target, even a missing
/// one, and returns true.
static bool followLink(std::string &Path) {
  char Buffer[4096];
  ssize_t Size = ::readlink(Path.c_str(), Buffer, sizeof(Buffer));
  if (Size <= 0)
    return false;
  Path.erase(Buffer[0] == '/' ? 0 : Path.rfind('/') + 1).append(Buffer, Size);
  return true;
}

static std::error_code writeFile(const std::string &Path, StringRef Contents) {
  std::string Target = Path;
  for (unsigned Links = 0; Links != MaxLinks; ++Links) {
    if (int FD = descriptorOf(Target); FD >= 0)
      return writeToDescriptor(FD, Contents);
    if (!followLink(Target))
      break;
  }

  struct stat Old;
  if (::stat(Path.c_str(), &Old) != 0)
    return errno == ENOENT ? replace(Target, nullptr, Contents) : lastError();
  if (S_ISREG(Old.st_mode))
    return replace(Target, &Old, Contents);
  return writeInPlace(Path.c_str(), S_ISFIFO(Old.st_mode), Contents);
}

Error phasetime::detail::writeFileAtomically(StringRef Path,
                                             StringRef Contents) {
  std::error_code EC = writeFile(Path.str(), Contents);
  if (!EC)
    return Error::success();
  return make_error<StringError>(
      "cannot write '" + terminalSafe(Path) + "': " + EC.message(), EC);
}
