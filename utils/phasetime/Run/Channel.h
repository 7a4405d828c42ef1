//===- Channel.h - A command's output on its way out ------------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_RUN_CHANNEL_H
#define PHASETIME_UTILS_PHASETIME_RUN_CHANNEL_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <system_error>

namespace phasetime::tool {

/// Carries a command's output to one of this process's descriptors, and reads
/// it on the way. It is a pseudo-terminal if that descriptor is a terminal, so
/// that the command keeps its colours and status line, and otherwise a pipe.
class Channel {
public:
  using LineHandler = llvm::function_ref<void(llvm::StringRef)>;

  Channel(int Target, LineHandler OnLine) : Target(Target), OnLine(OnLine) {}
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
  void scan(llvm::StringRef Bytes);

  const int Target;
  const LineHandler OnLine;
  int ReadEnd = -1, WriteEnd = -1;
  std::string Line;
  bool InMidLine = false;
};

} // namespace phasetime::tool

#endif // PHASETIME_UTILS_PHASETIME_RUN_CHANNEL_H
