//===- Exit.cpp - Ending the program --------------------------------------===//

#include "Exit.h"
#include "llvm/ADT/SetOperations.h"

#include <cstdlib>
#include <mutex>
#include <thread>
#include <vector>

namespace phasetime::jit {

namespace {
/// Work to do at an end, the latest first.
class Handlers {
public:
  ~Handlers() { run(); }

  void add(std::function<void()> Handler) {
    std::lock_guard<std::mutex> Lock(Mutex);
    Waiting.push_back(std::move(Handler));
  }

  /// A handler may add handlers, or exit.
  void run() {
    while (std::function<void()> Handler = take())
      Handler();
  }

private:
  std::function<void()> take() {
    std::lock_guard<std::mutex> Lock(Mutex);
    if (Waiting.empty())
      return nullptr;
    std::function<void()> Handler = std::move(Waiting.back());
    Waiting.pop_back();
    return Handler;
  }

  std::mutex Mutex;
  std::vector<std::function<void()>> Waiting;
};
} // namespace

/// Never destroyed, since the program's threads may outlive exit().
static Handlers &programHandlers() {
  static Handlers &Program = *new Handlers;
  return Program;
}

static thread_local Handlers ThreadHandlers;

void addExitHandler(std::function<void()> Handler) {
  programHandlers().add(std::move(Handler));
}

int atExit(void (*Handler)()) {
  addExitHandler(Handler);
  return 0;
}

int cxaAtExit(void (*Handler)(void *), void *Argument, void *) {
  addExitHandler([=] { Handler(Argument); });
  return 0;
}

int cxaThreadAtExit(void (*Handler)(void *), void *Argument, void *) {
  ThreadHandlers.add([=] { Handler(Argument); });
  return 0;
}

void exitProgram(int Status) {
  ThreadHandlers.run();
  programHandlers().run();
  std::exit(Status);
}

/// Returns the process's other threads, where the system lists them.
static std::set<ThreadId> otherThreads() {
  std::set<ThreadId> Ids;
  if (std::vector<NativeThread> Threads; !listThreads(Threads))
    for (const NativeThread &T : Threads)
      if (T.Alive && T.Id != currentThreadId())
        Ids.insert(T.Id);
  return Ids;
}

MainThreadGuard::MainThreadGuard() : JITThreads(otherThreads()) {}

MainThreadGuard::~MainThreadGuard() {
  while (!llvm::set_is_subset(otherThreads(), JITThreads))
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  exitProgram(0);
}

} // namespace phasetime::jit
