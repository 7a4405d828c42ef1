//===- Exit.cpp - Ending the program --------------------------------------===//

#include "Exit.h"

#include <cstdlib>
#include <mutex>
#include <vector>

namespace phasetime::jit {

static std::mutex Mutex;

/// Never destroyed, since the program's threads may outlive exit().
static std::vector<std::function<void()>> &handlers() {
  static auto &Handlers = *new std::vector<std::function<void()>>;
  return Handlers;
}

void addExitHandler(std::function<void()> Handler) {
  std::lock_guard<std::mutex> Lock(Mutex);
  handlers().push_back(std::move(Handler));
}

int atExit(void (*Handler)()) {
  addExitHandler(Handler);
  return 0;
}

int cxaAtExit(void (*Handler)(void *), void *Argument, void *) {
  addExitHandler([=] { Handler(Argument); });
  return 0;
}

void exitProgram(int Status) {
  // A handler may add handlers, or exit.
  for (;;) {
    std::unique_lock<std::mutex> Lock(Mutex);
    if (handlers().empty())
      break;
    std::function<void()> Handler = std::move(handlers().back());
    handlers().pop_back();
    Lock.unlock();
    Handler();
  }
  std::exit(Status);
}

} // namespace phasetime::jit
