//===- Churn.cpp - Everything at once -------------------------------------===//

#include "Stress.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

#include <deque>
#include <mutex>
#include <thread>

using namespace phasetime;
using namespace phasetime::stress;
using namespace std::chrono_literals;
using std::chrono::steady_clock;

namespace {

/// A coroutine with one scope open, which threads take turns to run.
struct Task {
  Fiber Scopes;
  std::optional<Scope> Body;
};

class Churn {
public:
  explicit Churn(const Plan &Size)
      : Size(Size), Output(Size.Directory + "/churn.json"),
        Active(publishingTo(Output, 20ms)) {}

  void run();

private:
  uint64_t runThreads(uint64_t NumScopes);
  void doBatch();
  void runTask();
  void observe();
  void runRound(unsigned NumForks);

  static constexpr unsigned ScopesPerBatch = 4000;
  static constexpr unsigned BatchesPerThread = 10;

  const Plan &Size;
  const std::string Output;
  Recording Active;

  std::mutex Lock;
  std::deque<std::unique_ptr<Task>> Parked;

  std::atomic<bool> Done{false};
  std::atomic<uint64_t> NumThreads{0}, NumSnapshots{0}, NumResets{0};
  uint64_t NumChecked = 0;
};

} // namespace

/// Enters one scope on a fiber that may have last run on another thread.
void Churn::runTask() {
  std::unique_ptr<Task> Next;
  if (std::lock_guard Guard(Lock); Parked.size() > 8) {
    Next = std::move(Parked.front());
    Parked.pop_front();
  }
  if (!Next)
    Next = std::make_unique<Task>();
  Next->Scopes.resume();
  if (!Next->Body)
    Next->Body.emplace("task");
  Scope("step").end();
  Next->Scopes.park();
  std::lock_guard Guard(Lock);
  Parked.push_back(std::move(Next));
}

void Churn::doBatch() {
  Unit Function("f");
  for (unsigned I = 0; I != ScopesPerBatch / 4; ++I) {
    PHASETIME_SCOPE("load");
    {
      PHASETIME_SCOPE("parse");
    }
    PHASETIME_SCOPE("link");
    PHASETIME_SCOPE("load");
  }
  Scope Compile(Phase::get("compile"), Function);
  runTask();
}

/// Keeps Size.Threads threads busy, replacing each as it exits, until they have
/// run at least \p NumScopes. Returns the number of batches.
uint64_t Churn::runThreads(uint64_t NumScopes) {
  uint64_t Total = NumScopes / (ScopesPerBatch * BatchesPerThread) + 1;
  std::vector<std::thread> Threads(Size.Threads);
  for (uint64_t I = 0; I != Total; ++I) {
    std::thread &Slot = Threads[I % Threads.size()];
    if (Slot.joinable())
      Slot.join();
    Slot = std::thread([this] {
      for (unsigned Batch = 0; Batch != BatchesPerThread; ++Batch) {
        doBatch();
        std::this_thread::yield();
      }
    });
  }
  for (std::thread &Slot : Threads)
    if (Slot.joinable())
      Slot.join();
  NumThreads += Total;
  return Total * BatchesPerThread;
}

/// Takes a hundred snapshots a second, and reads what has been published.
void Churn::observe() {
  for (auto Due = steady_clock::now(); !Done; Due += 10ms) {
    std::this_thread::sleep_until(Due);
    Profile P = snapshot();
    uint64_t TopLevel = 0;
    for (const TreeNode &N : P.Tree)
      TopLevel += N.Parent == TreeNode::NoParent ? *N.InclusiveNs : 0;
    check(TopLevel == P.TotalNs, "a snapshot adds up");
    check(!P.Misuse.total(), "there is no misuse");
    if (++NumSnapshots % 10 == 0 && awaitFile(Output))
      readReport(Output);
  }
}

void Churn::runRound(unsigned NumForks) {
  // First, resets at any moment. They leave no count to predict.
  std::atomic<bool> Resetting{true};
  std::thread Resetter([&] {
    for (; Resetting; ++NumResets) {
      resetRecording();
      std::this_thread::sleep_for(3ms);
    }
  });
  runThreads(Size.Scopes / Size.Rounds / 10);
  Resetting = false;
  Resetter.join();

  // Then an exact count, with the threads kept busy until the forks are done.
  resetRecording();
  std::atomic<bool> Forking{true};
  std::thread Forker([&] {
    for (unsigned I = 0; I != NumForks; ++I) {
      PHASETIME_SCOPE("fork");
      forkAndCheck(Output);
    }
    Forking = false;
  });
  uint64_t Batches = runThreads(Size.Scopes / Size.Rounds);
  while (Forking)
    Batches += runThreads(0);
  Forker.join();

  Profile P = snapshot();
  uint64_t Each = Batches * ScopesPerBatch / 4;
  check(countOf(P, "load") == 2 * Each && countOf(P, "parse") == Each &&
            countOf(P, "link") == Each &&
            P.find("load")->RecursiveCount == Each &&
            countOf(P, "step") == Batches && countOf(P, "fork") == NumForks &&
            P.UnitKinds["function"].Latency.Count == Batches,
        "counts are exact");
  NumChecked += Batches * ScopesPerBatch;
}

void Churn::run() {
  auto Start = steady_clock::now();
  std::thread Observer([this] { observe(); });
  // The peak also counts what each of malloc's arenas once held, which goes on
  // rising for a while after the recorder has stopped growing.
  double WarmMegabytes = 0, HeapMegabytes = 0;
  for (unsigned Round = 0; Round != Size.Rounds; ++Round) {
    runRound((Size.Forks + Round) / Size.Rounds);
    HeapMegabytes = double(llvm::sys::Process::GetMallocUsage()) / 1e6;
    if (Round <= Size.Rounds / 5)
      WarmMegabytes = HeapMegabytes;
  }
  Done = true;
  Observer.join();
  Active.finish();

  std::chrono::duration<double> Taken = steady_clock::now() - Start;
  llvm::outs() << "churn: " << NumChecked << " scopes counted exactly, "
               << NumThreads << " threads, " << NumSnapshots << " snapshots, "
               << NumResets << " resets and " << Size.Forks << " forks in "
               << llvm::format("%.1f s; heap %.1f MB after warm-up, %.1f MB at "
                               "the end; peak %.1f MB\n",
                               Taken.count(), WarmMegabytes, HeapMegabytes,
                               peakMegabytes());
  check(!Size.CheckMemory || HeapMegabytes < WarmMegabytes + 1,
        "memory is flat");
}

void stress::runChurn(const Plan &Size) { Churn(Size).run(); }
