//===- ScriptThread.cpp - A real thread that runs on command --------------===//

#include "ScriptThread.h"

using namespace phasetime::replay;

ScriptThread::~ScriptThread() {
  run([this] { Exiting = true; });
  Thread.join();
}

void ScriptThread::run(llvm::function_ref<void()> NewTask) {
  std::unique_lock Guard(Lock);
  Task = NewTask;
  Changed.notify_all();
  Changed.wait(Guard, [this] { return !Task; });
}

void ScriptThread::serve() {
  std::unique_lock Guard(Lock);
  while (!Exiting) {
    Changed.wait(Guard, [this] { return bool(Task); });
    std::exchange(Task, nullptr)();
    Changed.notify_all();
  }
}
