//===- TestSession.h - A recording under a manual clock ---------*- C++ -*-===//

#ifndef PHASETIME_UNITTESTS_RECORD_TESTSESSION_H
#define PHASETIME_UNITTESTS_RECORD_TESTSESSION_H

#include "Record/Session/Session.h"
#include "Record/ThreadSlot.h"
#include "phasetime/Record/Control.h"
#include "phasetime/Record/Scope.h"

#include <gtest/gtest.h>
#include <thread>

namespace phasetime::test {

inline constexpr Phase A("a"), B("b"), C("c");

/// Records for as long as it lives. A tick is a nanosecond.
class TestSession {
public:
  enum ClockChoice { Manual, Real };

  explicit TestSession(RecordOptions Options = {}, ClockChoice Which = Manual,
                       const detail::Scheduler *System = nullptr) {
    if (Which == Manual)
      Options.HostClock = Time;
    Running = detail::Session::start(Options, System);
  }
  TestSession(const TestSession &) = delete;
  TestSession &operator=(const TestSession &) = delete;
  ~TestSession() {
    Running->stop();
    detail::LibraryCall Call;
    detail::retireThisThread();
  }

  void advance(Ticks Amount) const { Time->advance(Amount); }

  const std::shared_ptr<ManualClock> Time = std::make_shared<ManualClock>();
  std::shared_ptr<detail::Session> Running;
};

/// Returns a phase's figures, as in "count=2 self=5 inclusive=7". The recursive
/// count and depth, suspended time and open count stand only where they apply.
inline std::string describe(const Figures &F) {
  auto Field = [](const char *Key, Figure Value) {
    return Value.value_or(0) ? Key + std::to_string(*Value) : "";
  };
  return "count=" + std::to_string(*F.Count) +
         Field(" recursive=", F.RecursiveCount) +
         Field(" depth=", *F.MaxDepth > 1 ? F.MaxDepth : 0) +
         " self=" + std::to_string(*F.SelfNs) +
         " inclusive=" + std::to_string(*F.InclusiveNs) +
         Field(" suspended=", F.SuspendedNs) + Field(" open=", F.OpenCount);
}

inline std::string figuresOf(std::string_view Name,
                             const Profile &P = snapshot()) {
  const PhaseTotals *Found = P.find(Name);
  return Found ? describe(*Found) : "absent";
}

/// Returns a tree's paths, as in "a a/b a/b/a*", where * marks a re-entry.
inline std::string pathsOf(const Profile &P = snapshot()) {
  std::vector<std::string> Paths;
  std::string All;
  for (const TreeNode &N : P.Tree) {
    std::string Prefix =
        N.Parent == TreeNode::NoParent ? "" : Paths[N.Parent] + "/";
    Paths.push_back(Prefix + P.Phases[N.Phase].Name + (N.Recursive ? "*" : ""));
    All += (All.empty() ? "" : " ") + Paths.back();
  }
  return All;
}

/// Runs \p Body on a new thread, until that has exited.
template <typename Fn> void onNewThread(Fn Body) { std::thread(Body).join(); }

} // namespace phasetime::test

#endif // PHASETIME_UNITTESTS_RECORD_TESTSESSION_H
