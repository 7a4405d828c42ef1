//===- Process.cpp - Processes and threads on POSIX -----------------------===//

#include "Host/Process.h"

#include <cerrno>
#include <limits>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

using namespace phasetime;
using namespace phasetime::detail;

uint64_t detail::currentProcessId() { return getpid(); }

std::string detail::hostName() {
  char Name[256] = {};
  return gethostname(Name, sizeof(Name) - 1) == 0 ? Name : "";
}

bool detail::isProcessAlive(uint64_t Id) {
  // To kill(), zero and negative numbers are groups of processes.
  if (Id == 0 || Id > uint64_t(std::numeric_limits<pid_t>::max()))
    return false;
  return kill(pid_t(Id), 0) == 0 || errno == EPERM;
}

void detail::callAroundFork(void (*Before)(), void (*InParent)(),
                            void (*InChild)()) {
  pthread_atfork(Before, InParent, InChild);
}

#ifdef PTHREAD_CANCEL_DISABLE
NoCancellation::NoCancellation() {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &Saved);
}
NoCancellation::~NoCancellation() { pthread_setcancelstate(Saved, &Saved); }
#else
// Android cannot cancel a thread.
NoCancellation::NoCancellation() = default;
NoCancellation::~NoCancellation() = default;
#endif

namespace {

class PosixThread final : public BackgroundThread {
public:
  PosixThread(const char *Name, std::function<void()> Body)
      : Name(Name), Body(std::move(Body)) {}

  ~PosixThread() override {
    NoCancellation Guard;
    // The child of a fork has no such thread.
    if (Owner == getpid())
      pthread_join(Thread, nullptr);
  }

  bool launch() {
    // The thread inherits the mask, so it is never open to a signal.
    sigset_t All, Saved;
    sigfillset(&All);
    pthread_sigmask(SIG_SETMASK, &All, &Saved);
    bool Started = pthread_create(&Thread, nullptr, run, this) == 0;
    pthread_sigmask(SIG_SETMASK, &Saved, nullptr);
    if (Started)
      Owner = getpid();
    return Started;
  }

private:
  static void *run(void *Argument) {
    auto *Self = static_cast<PosixThread *>(Argument);
    setCurrentThreadName(Self->Name);
    Self->Body();
    return nullptr;
  }

  std::string Name;
  std::function<void()> Body;
  pthread_t Thread{};
  pid_t Owner = 0;
};

} // namespace

std::unique_ptr<BackgroundThread>
BackgroundThread::start(const char *Name, std::function<void()> Body) {
  auto Thread = std::make_unique<PosixThread>(Name, std::move(Body));
  if (!Thread->launch())
    return nullptr;
  return Thread;
}
