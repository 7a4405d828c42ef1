//===- Relay.cpp - Running a command, and reading its output --------------===//

#include "Console.h"
#include "Process/Child.h"

#include "Host/OutputFile.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

#include <cerrno>
#include <cstdlib>
#include <fcntl.h>
#include <list>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;
using namespace phasetime::detail;

namespace {
/// Carries a command's output to one of this process's descriptors, and reads
/// it on the way. It is a pseudo-terminal if that descriptor is a terminal, so
/// that the command keeps its colours and status line, and otherwise a pipe.
class Channel {
public:
  using LineHandler = function_ref<void(StringRef)>;

  Channel(int Target, LineHandler OnLines) : Target(Target), OnLines(OnLines) {}
  ~Channel();
  Channel(const Channel &) = delete;
  Channel &operator=(const Channel &) = delete;

  std::error_code open();
  /// The descriptors are closed by exec, and are -1 when they are not open.
  int readEnd() const { return ReadEnd; }
  int writeEnd() const { return WriteEnd; }

  /// Passes on some of what has been written, and returns whether there was
  /// any. Closes the read end when the target has gone.
  bool pump();
  /// Passes on what is left when the command has ended. If the command left a
  /// process that can still write, another is left to pass that on.
  void drain();

  bool isInMidLine() const { return InMidLine; }

private:
  bool openTerminal();
  void leaveForwarder();
  void scan(StringRef Bytes);

  const int Target;
  const LineHandler OnLines;
  int ReadEnd = -1, WriteEnd = -1;
  std::string Line;
  bool InMidLine = false;
};
} // namespace

static void closeIfOpen(int &FD) {
  if (FD >= 0)
    close(std::exchange(FD, -1));
}

Channel::~Channel() {
  closeIfOpen(ReadEnd);
  closeIfOpen(WriteEnd);
}

bool Channel::openTerminal() {
  termios Modes = {};
  if (tcgetattr(Target, &Modes))
    return false;
  ReadEnd = posix_openpt(O_RDWR | O_NOCTTY);
  if (ReadEnd >= 0 && !grantpt(ReadEnd) && !unlockpt(ReadEnd))
    WriteEnd = ::open(ptsname(ReadEnd), O_RDWR | O_NOCTTY);
  if (WriteEnd < 0) {
    closeIfOpen(ReadEnd);
    return false;
  }
  // The real terminal will translate newlines.
  Modes.c_oflag &= ~OPOST;
  tcsetattr(WriteEnd, TCSANOW, &Modes);
  winsize Size = {};
  if (!ioctl(Target, TIOCGWINSZ, &Size))
    ioctl(WriteEnd, TIOCSWINSZ, &Size);
  return true;
}

std::error_code Channel::open() {
  if (!openTerminal()) {
    int Ends[2];
    if (pipe(Ends))
      return {errno, std::generic_category()};
    ReadEnd = Ends[0];
    WriteEnd = Ends[1];
  }
  fcntl(ReadEnd, F_SETFL, O_NONBLOCK);
  fcntl(ReadEnd, F_SETFD, FD_CLOEXEC);
  fcntl(WriteEnd, F_SETFD, FD_CLOEXEC);
  return {};
}

void Channel::scan(StringRef Bytes) {
  // A trace is one long line.
  constexpr size_t MaxLineSize = 64 << 20;
  size_t End = Bytes.find_last_of("\r\n") + 1;
  if (End)
    OnLines(std::exchange(Line, "").append(Bytes.take_front(End)));
  Line += Bytes.substr(End, MaxLineSize - Line.size());
}

bool Channel::pump() {
  if (ReadEnd < 0)
    return false;
  char Buffer[1 << 16];
  ssize_t Size = read(ReadEnd, Buffer, sizeof(Buffer));
  if (Size <= 0)
    return false;
  StringRef Bytes(Buffer, Size);
  clearProgress();
  // The command then gets SIGPIPE, as it would have without us.
  if (writeToDescriptor(Target, Bytes))
    closeIfOpen(ReadEnd);
  InMidLine = Bytes.back() != '\n';
  scan(Bytes);
  return true;
}

void Channel::leaveForwarder() {
  if (fork() != 0)
    return;
  // It ends with the writers, and not with the tool's terminal or group.
  setsid();
  resetSignals();
  fcntl(ReadEnd, F_SETFL, 0);
  dup2(ReadEnd, STDIN_FILENO);
  dup2(Target, STDOUT_FILENO);
  closeDescriptorsFrom(STDERR_FILENO);
  char Buffer[1 << 16];
  for (ssize_t Size = 0;
       (Size = read(STDIN_FILENO, Buffer, sizeof(Buffer))) > 0 &&
       !writeToDescriptor(STDOUT_FILENO, StringRef(Buffer, Size));)
    ;
  std::_Exit(0);
}

void Channel::drain() {
  closeIfOpen(WriteEnd);
  // Whether all writers have gone must be known before the last of their output
  // is read.
  pollfd File = {ReadEnd, POLLIN, 0};
  poll(&File, 1, 0);
  // More than a pipe or a terminal can hold.
  constexpr unsigned MaxReads = 256;
  for (unsigned I = 0; I != MaxReads && pump(); ++I)
    ;
  scan("\n");
  if (ReadEnd >= 0 && !(File.revents & POLLHUP))
    leaveForwarder();
}

static bool shareOneFile(int A, int B) {
  sys::fs::file_status First, Second;
  return !sys::fs::status(A, First) && !sys::fs::status(B, Second) &&
         sys::fs::equivalent(First, Second);
}

/// Passes output on until the other end of the pipe \p Stop is closed.
static void pumpUntil(int Stop, std::list<Channel> &Channels,
                      function_ref<void()> OnIdle) {
  constexpr int PauseMs = 500;
  while (true) {
    SmallVector<pollfd, 3> Files = {{Stop, POLLIN, 0}};
    for (const Channel &C : Channels)
      Files.push_back({C.readEnd(), POLLIN, 0});
    if (poll(Files.data(), Files.size(), PauseMs) == 0 &&
        none_of(Channels, std::mem_fn(&Channel::isInMidLine)))
      OnIdle();
    if (Files.front().revents)
      break;
    for (Channel &C : Channels)
      C.pump();
  }
}

Expected<ChildResult> tool::relayChild(ChildOptions Options,
                                       DeferredSignals &Signals,
                                       function_ref<void(StringRef)> OnLines,
                                       function_ref<void()> OnIdle) {
  if (std::error_code Failure = sys::Process::FixupStandardFileDescriptors())
    return errorCodeToError(Failure);
  // Where both streams lead to one place, one channel keeps their order.
  std::list<Channel> Channels;
  Channels.emplace_back(STDOUT_FILENO, OnLines);
  if (!shareOneFile(STDOUT_FILENO, STDERR_FILENO))
    Channels.emplace_back(STDERR_FILENO, OnLines);
  for (Channel &C : Channels)
    if (std::error_code Failure = C.open())
      return errorCodeToError(Failure);
  Options.OutputFD = Channels.front().writeEnd();
  Options.ErrorFD = Channels.back().writeEnd();

  // The channels need not close when the program ends: it may leave a daemon.
  int Stop[2];
  if (pipe(Stop))
    return errorCodeToError({errno, std::generic_category()});
  for (int End : Stop)
    fcntl(End, F_SETFD, FD_CLOEXEC);
  std::thread Pump([&] { pumpUntil(Stop[0], Channels, OnIdle); });
  Expected<ChildResult> Result = runChild(Options, Signals);
  close(Stop[1]);
  Pump.join();
  close(Stop[0]);
  for (Channel &C : Channels)
    C.drain();

  if (Channels.back().isInMidLine())
    errs() << '\n';
  return Result;
}
