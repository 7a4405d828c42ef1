//===- Dispatcher.h - Running and timing ORC's tasks ------------*- C++ -*-===//

#ifndef PHASETIME_LIB_ADAPTERS_ORC_DISPATCHER_H
#define PHASETIME_LIB_ADAPTERS_ORC_DISPATCHER_H

#include "Adapters/ORC/Compilation.h"
#include "phasetime/Record/Handoff.h"
#include "llvm/ExecutionEngine/Orc/TaskDispatch.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace phasetime::detail {

/// Runs each materialization in a scope, under the phase that asked for it, on
/// a fixed set of named threads or else in place. The other tasks continue
/// lookups, and always run in place, so a compile thread may wait for one.
class Dispatcher final : public llvm::orc::TaskDispatcher {
public:
  explicit Dispatcher(unsigned NumThreads);
  ~Dispatcher() override { shutdown(); }

  void dispatch(std::unique_ptr<llvm::orc::Task> T) override;
  void shutdown() override;

  /// Returns the compilation of the calling thread's materialization, which
  /// holds it until it ends or takeCompilation() is called. Outside any, these
  /// return a new one each time.
  static std::shared_ptr<Compilation> currentCompilation();
  static std::shared_ptr<Compilation> takeCompilation();

private:
  struct Job {
    std::unique_ptr<llvm::orc::Task> Work;
    Handoff From;
  };

  bool tryEnqueue(Job &New);
  void serve(unsigned Number);

  std::mutex Mutex;
  std::condition_variable Changed;
  std::deque<Job> Queue;
  /// Empty once shut down.
  std::vector<std::thread> Threads;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_ADAPTERS_ORC_DISPATCHER_H
