//===- Relay.cpp - Running a command, and reading its output --------------===//

#include "Run/Relay.h"
#include "Console.h"
#include "Run/Channel.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

#include <fcntl.h>
#include <list>
#include <poll.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace phasetime;
using namespace phasetime::tool;

static bool isSameFile(int A, int B) {
  sys::fs::file_status First, Second;
  return !sys::fs::status(A, First) && !sys::fs::status(B, Second) &&
         First.getUniqueID() == Second.getUniqueID();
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
                                       function_ref<void(StringRef)> OnLine,
                                       function_ref<void()> OnIdle) {
  if (std::error_code Failure = sys::Process::FixupStandardFileDescriptors())
    return errorCodeToError(Failure);
  // Where both streams lead to one place, one channel keeps their order.
  std::list<Channel> Channels;
  Channels.emplace_back(STDOUT_FILENO, OnLine);
  if (!isSameFile(STDOUT_FILENO, STDERR_FILENO))
    Channels.emplace_back(STDERR_FILENO, OnLine);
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
