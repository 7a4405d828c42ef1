//===- Signals.cpp - Putting off the signals that end the tool ------------===//

#include "Process/Signals.h"
#include "llvm/Support/Process.h"

#include <algorithm>
#include <sys/select.h>

using namespace phasetime::tool;

/// The signals that would end the process, and that of a child which has ended.
static constexpr int CaughtSignals[] = {SIGCHLD, SIGHUP,  SIGINT,
                                        SIGPIPE, SIGQUIT, SIGTERM};

static volatile std::sig_atomic_t LastSignal = 0, LastWasFromTerminal = 0;

static void noteSignal(int Signal, siginfo_t *Info, void *) {
  if (Signal == SIGCHLD)
    return;
  LastSignal = Signal;
  LastWasFromTerminal =
      (Signal == SIGINT || Signal == SIGQUIT) && Info->si_code != SI_USER;
}

void phasetime::tool::resetSignals() {
  for (int Signal : CaughtSignals)
    if (std::signal(Signal, SIG_DFL) == SIG_IGN)
      std::signal(Signal, SIG_IGN);
  sigset_t None;
  sigemptyset(&None);
  sigprocmask(SIG_SETMASK, &None, nullptr);
}

void phasetime::tool::endBySignal(int Signal) {
  llvm::sys::Process::PreventCoreFiles();
  std::signal(Signal, SIG_DFL);
  std::raise(Signal);
}

DeferredSignals::DeferredSignals() {
  sigset_t Blocked;
  sigemptyset(&Blocked);
  for (int Signal : CaughtSignals) {
    struct sigaction Old = {}, New = {};
    sigaction(Signal, nullptr, &Old);
    // nohup is obeyed. But a script's background job ignores SIGINT without
    // having asked to, and would go on running commands after Ctrl-C.
    if (Old.sa_handler == SIG_IGN && Signal != SIGCHLD && Signal != SIGINT)
      continue;
    OldActions[Signal] = Old;
    New.sa_sigaction = noteSignal;
    New.sa_flags = SA_SIGINFO;
    sigaction(Signal, &New, nullptr);
    sigaddset(&Blocked, Signal);
  }
  sigprocmask(SIG_BLOCK, &Blocked, &OldMask);
}

DeferredSignals::~DeferredSignals() {
  for (const auto &[Signal, Old] : OldActions)
    sigaction(Signal, &Old, nullptr);
  sigprocmask(SIG_SETMASK, &OldMask, nullptr);
  if (Ending)
    endBySignal(Ending);
}

DeferredSignals::Event DeferredSignals::wait(int FD, Deadline Limit) {
  using namespace std::chrono;
  sigset_t Mask = OldMask;
  for (const auto &Entry : OldActions)
    sigdelset(&Mask, Entry.first);
  nanoseconds Left = std::max<nanoseconds>(Limit - steady_clock::now(), 0ns);
  timespec Timeout = {};
  Timeout.tv_sec = Left / 1s;
  Timeout.tv_nsec = (Left % 1s).count();
  fd_set Files;
  FD_ZERO(&Files);
  if (FD >= 0)
    FD_SET(FD, &Files);

  // ThreadSanitizer runs a handler late, after the last pselect() has returned.
  Event Result;
  Result.Readable = !LastSignal && pselect(FD + 1, &Files, nullptr, nullptr,
                                           &Timeout, &Mask) > 0;
  if (LastSignal) {
    Ending = Result.Signal = LastSignal;
    LastSignal = 0;
    Result.FromTerminal = LastWasFromTerminal;
  }
  return Result;
}
