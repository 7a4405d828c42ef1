//===- Channel.cpp - A command's output on its way out --------------------===//

#include "Run/Channel.h"
#include "Console.h"
#include "Process/Child.h"

#include "Host/OutputFile.h"

#include <cerrno>
#include <cstdlib>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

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
  for (;;) {
    size_t End = Bytes.find_first_of("\r\n");
    Line += Bytes.take_front(std::min(End, MaxLineSize - Line.size()));
    if (End == StringRef::npos)
      return;
    OnLine(Line);
    Line.clear();
    Bytes = Bytes.drop_front(End + 1);
  }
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
  if (phasetime::detail::writeToDescriptor(Target, Bytes))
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
  sigset_t None;
  sigemptyset(&None);
  std::signal(SIGTERM, SIG_DFL);
  sigprocmask(SIG_SETMASK, &None, nullptr);
  fcntl(ReadEnd, F_SETFL, 0);
  dup2(ReadEnd, STDIN_FILENO);
  dup2(Target, STDOUT_FILENO);
  closeDescriptorsFrom(STDERR_FILENO);
  char Buffer[1 << 16];
  for (ssize_t Size = 0;
       (Size = read(STDIN_FILENO, Buffer, sizeof(Buffer))) > 0 &&
       !phasetime::detail::writeToDescriptor(STDOUT_FILENO,
                                             StringRef(Buffer, Size));)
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
