//===- OutputFile.cpp - Files that appear whole or not at all -------------===//

#include "Host/OutputFile.h"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <climits>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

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

std::error_code detail::writeToDescriptor(int FD, std::string_view Contents) {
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

static std::error_code writeAndClose(int FD, std::string_view Contents) {
  std::error_code EC = writeToDescriptor(FD, Contents);
  if (::close(FD) != 0 && !EC && errno != EINTR)
    return lastError();
  return EC;
}

static std::error_code writeInPlace(const char *Path, bool IsPipe,
                                    std::string_view Contents) {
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
                               std::string_view Contents) {
  if (Old && ::access(Path.c_str(), W_OK) != 0)
    return lastError();

  static std::atomic<unsigned> Serial;
  std::string Temporary;
  int FD;
  do {
    Temporary = Path.substr(0, Path.rfind('/') + 1) + ".phasetime-" +
                std::to_string(::getpid()) + "-" + std::to_string(Serial++) +
                ".tmp";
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
static int descriptorOf(std::string_view Path) {
  int FD = -1;
  const char *End = Path.data() + Path.size();
  for (std::string_view Folder : {"/dev/fd/", "/proc/self/fd/"})
    if (Path.substr(0, Folder.size()) == Folder &&
        std::from_chars(Path.data() + Folder.size(), End, FD).ptr == End)
      return FD;
  return -1;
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

std::error_code detail::replaceFile(const std::string &Path,
                                    std::string_view Contents) {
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
