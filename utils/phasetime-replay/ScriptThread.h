//===- ScriptThread.h - A real thread that runs on command ------*- C++ -*-===//

#ifndef PHASETIME_UTILS_PHASETIME_REPLAY_SCRIPTTHREAD_H
#define PHASETIME_UTILS_PHASETIME_REPLAY_SCRIPTTHREAD_H

#include "llvm/ADT/STLExtras.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace phasetime::replay {

/// A real thread that runs one task at a time while its caller waits, so that a
/// script decides the order of everything. Destroying it makes it exit.
class ScriptThread {
public:
  ScriptThread() : Thread([this] { serve(); }) {}
  ~ScriptThread();

  void run(llvm::function_ref<void()> NewTask);

private:
  void serve();

  std::mutex Lock;
  std::condition_variable Changed;
  llvm::function_ref<void()> Task;
  bool Exiting = false;
  std::thread Thread;
};

} // namespace phasetime::replay

#endif // PHASETIME_UTILS_PHASETIME_REPLAY_SCRIPTTHREAD_H
