//===- Dispatcher.cpp - Running and timing ORC's tasks --------------------===//

#include "Adapters/ORC/Dispatcher.h"

#include "phasetime/Record/Control.h"
#include "llvm/ExecutionEngine/Orc/Core.h"
#include "llvm/Support/Casting.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace phasetime::detail {

static constexpr Phase Materialize("materialize", "jit");

namespace {
/// A materialization that is running.
struct Running {
  /// Where it was asked for.
  const Handoff &From;
  std::shared_ptr<Compilation> Compiling;
};
} // namespace

static thread_local Running *Innermost = nullptr;

static void materialize(std::unique_ptr<orc::Task> T, const Handoff &From) {
  Scope Timer(Materialize, From);
  Running This{From, nullptr};
  SaveAndRestore<Running *> Nest(Innermost, &This);
  T->run();
  This.Compiling.reset();
  T.reset();
}

std::shared_ptr<Compilation> Dispatcher::currentCompilation() {
  std::shared_ptr<Compilation> Result = takeCompilation();
  if (Innermost)
    Innermost->Compiling = Result;
  return Result;
}

std::shared_ptr<Compilation> Dispatcher::takeCompilation() {
  if (Innermost && Innermost->Compiling)
    return std::move(Innermost->Compiling);
  return std::make_shared<Compilation>();
}

Dispatcher::Dispatcher(unsigned NumThreads) {
  std::lock_guard<std::mutex> Lock(Mutex);
  for (unsigned Number = 1; Number <= NumThreads; ++Number)
    Threads.emplace_back([this, Number] { serve(Number); });
}

void Dispatcher::dispatch(std::unique_ptr<orc::Task> T) {
  if (!isa<orc::MaterializationTask>(*T))
    return T->run();
  // What a materialization needs was asked for by whoever asked for that.
  Job New{std::move(T), Innermost ? Innermost->From : Handoff::capture()};
  if (!tryEnqueue(New))
    materialize(std::move(New.Work), New.From);
}

bool Dispatcher::tryEnqueue(Job &New) {
  std::lock_guard<std::mutex> Lock(Mutex);
  if (Threads.empty())
    return false;
  Queue.push_back(std::move(New));
  Changed.notify_one();
  return true;
}

void Dispatcher::serve(unsigned Number) {
  std::string Name = "compile-" + std::to_string(Number);
  set_thread_name(Name);
  setThreadName(Name);

  for (;;) {
    std::unique_lock<std::mutex> Lock(Mutex);
    Changed.wait(Lock, [this] { return !Queue.empty() || Threads.empty(); });
    if (Queue.empty())
      return;
    Job Next = std::move(Queue.front());
    Queue.pop_front();
    Lock.unlock();
    materialize(std::move(Next.Work), Next.From);
  }
}

void Dispatcher::shutdown() {
  std::unique_lock<std::mutex> Lock(Mutex);
  std::vector<std::thread> Ending = std::exchange(Threads, {});
  Lock.unlock();
  Changed.notify_all();
  for (std::thread &Thread : Ending)
    Thread.join();
}

} // namespace phasetime::detail
