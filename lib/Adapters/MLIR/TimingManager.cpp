//===- TimingManager.cpp - MLIR's timers as phases ------------------------===//

#include "Profile/Sources.h"
#include "Profile/Words.h"
#include "phasetime/Adapters/MLIR.h"
#include "phasetime/Record/Control.h"
#include "phasetime/Record/Handoff.h"
#include "phasetime/Record/Scope.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

#include <mutex>

using namespace llvm;
using namespace phasetime;

namespace {

/// What one of MLIR's timer handles points to. Several threads may run it.
struct TimerNode {
  /// Both null for the root.
  const TimerNode *Parent = nullptr;
  const Phase *Timed = nullptr;
  Handoff Place;
  /// Whether it only hands pipelines to threads and waits for them.
  bool OnlyWaits = false;

  std::mutex ChildrenMutex;
  DenseMap<const Phase *, std::unique_ptr<TimerNode>> Children;
};

struct RunningTimer {
  const TimerNode *Handle;
  Scope Timer;
};

class Manager final : public mlir::TimingManager {
public:
  Manager() { Root.Place = Handoff::capture(); }

private:
  std::optional<void *> rootTimer() override {
    if (!isRecording())
      return std::nullopt;
    return &Root;
  }

  void *nestTimer(void *Handle, const void *,
                  function_ref<std::string()> MakeName) override;
  void startTimer(void *Handle) override;
  void stopTimer(void *Handle) override;

  TimerNode Root;
};

} // namespace

static thread_local std::vector<RunningTimer> Running;

// The id is of no use: it is a pass's address, which a later pass may reuse.
void *Manager::nestTimer(void *Handle, const void *,
                         function_ref<std::string()> MakeName) {
  std::string Text = MakeName();
  StringRef Name = Text;
  bool IsAnalysis =
      Name.consume_front(phasetime::detail::source::MLIRAnalysisPrefix);
  const Phase &Timed =
      Phase::get(Name, IsAnalysis ? phasetime::detail::AnalysisGroup : "mlir");

  TimerNode &Parent = *static_cast<TimerNode *>(Handle);
  std::lock_guard<std::mutex> Lock(Parent.ChildrenMutex);
  std::unique_ptr<TimerNode> &Child = Parent.Children[&Timed];
  if (!Child) {
    Child = std::make_unique<TimerNode>();
    Child->Parent = &Parent;
    Child->Timed = &Timed;
    Child->Place = Parent.Place.child(Timed);
    Child->OnlyWaits = Name.consume_front("Pipeline Collection");
  }
  return Child.get();
}

void Manager::startTimer(void *Handle) {
  const auto *N = static_cast<const TimerNode *>(Handle);
  if (!N->Timed)
    return;
  bool InParent = !Running.empty() && Running.back().Handle == N->Parent;
  Running.push_back(
      {N, InParent ? Scope(*N->Timed) : Scope(*N->Timed, N->Parent->Place)});
  if (N->OnlyWaits)
    Running.back().Timer.suspend();
}

void Manager::stopTimer(void *Handle) {
  auto Found = find_if(reverse(Running), [&](const RunningTimer &Entry) {
    return Entry.Handle == Handle;
  });
  if (Found == Running.rend())
    return;
  Found->Timer.end();
  for (size_t Keep = Running.rend() - Found - 1; Running.size() > Keep;)
    Running.pop_back();
}

std::unique_ptr<mlir::TimingManager> phasetime::createTimingManager() {
  return std::make_unique<Manager>();
}
