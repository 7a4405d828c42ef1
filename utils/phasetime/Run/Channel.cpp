//===- Channel.cpp - A command's output on its way out --------------------===//

#include "Run/Channel.h"
#include "Console.h"

#include "Host/OutputFile.h"
#include "llvm/ADT/StringExtras.h"

#include <cerrno>
#include <cstdlib>
#include <fcntl.h>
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
  constexpr size_t MaxLineSize = 1 << 20;
  for (char C : Bytes) {
    if (C == '\n' || C == '\r') {
      OnLine(Line);
      Line.clear();
      InEscape = false;
    } else if (C == '\033' || InEscape) {
      // A letter ends the sequences that colour text and erase lines.
      InEscape = !isAlpha(C);
    } else if (Line.size() != MaxLineSize) {
      Line += C;
    }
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

void Channel::drain() {
  // More than a pipe or a terminal can hold.
  constexpr unsigned MaxReads = 256;
  for (unsigned I = 0; I != MaxReads && pump(); ++I)
    ;
  scan("\n");
}
