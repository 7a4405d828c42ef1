//===- FiberTest.cpp - Tests of scopes on Boost.Context fibers ------------===//

#include "phasetime/Record/Fiber.h"
#include "TestSession.h"
#include "phasetime/Record/Unit.h"

#include <boost/context/fiber.hpp>

using namespace phasetime;
using namespace phasetime::test;
namespace context = boost::context;

static constexpr Phase Schedule("schedule"), Task("task"), Step("step");

namespace {

/// A fiber whose body is given a function that yields.
class TimedFiber {
public:
  template <typename Fn>
  explicit TimedFiber(Fn Body)
      : Stack([Body](context::fiber &&Caller) {
          Body([&] { Caller = std::move(Caller).resume(); });
          return std::move(Caller);
        }) {}

  void run() {
    EXPECT_TRUE(Scopes.resume());
    Stack = std::move(Stack).resume();
    EXPECT_TRUE(Scopes.park());
  }

private:
  Fiber Scopes;
  context::fiber Stack;
};

} // namespace

TEST(Fiber, InterleavedFibersKeepTheirOwnScopes) {
  TestSession S;
  auto Body = [&](auto Yield) {
    Scope Outer(Task), Inner(Step);
    S.advance(1);
    Yield();
    S.advance(2);
  };
  TimedFiber First(Body), Second(Body);
  {
    Scope Scheduler(Schedule);
    for (TimedFiber *F : {&First, &Second, &First, &Second}) {
      F->run();
      S.advance(10);
    }
  }
  EXPECT_EQ(pathsOf(), "schedule schedule/task schedule/task/step");
  EXPECT_EQ(figuresOf("schedule"), "count=1 self=40 inclusive=46");
  EXPECT_EQ(figuresOf("task"), "count=2 self=0 inclusive=6");
  EXPECT_EQ(snapshot().Misuse.total(), 0U);
}

TEST(Fiber, MovesBetweenThreadsAndGainsNothingWhileParked) {
  RecordOptions Options;
  Options.Metrics = {Metric::Latency};
  TestSession S(Options);
  TimedFiber Moving([&](auto Yield) {
    Unit Function("f");
    Scope Outer(Task, Function), Inner(Task);
    for (int I = 0; I != 2; ++I) {
      S.advance(3);
      Yield();
    }
    EXPECT_EQ(Task.depth(), 2U);
    Inner.end();
    S.advance(1);
  });
  for (int I = 0; I != 3; ++I) {
    onNewThread([&] { Moving.run(); });
    S.advance(1000);
  }
  Profile P = snapshot();
  EXPECT_EQ(figuresOf("task", P),
            "count=2 recursive=1 depth=2 self=7 inclusive=7");
  EXPECT_EQ(P.find("task")->Latency->MinNs, 6U);
  EXPECT_EQ(P.find("task")->Latency->MaxNs, 7U);
  EXPECT_EQ(P.Units.at(0).TotalNs, 7U);
  EXPECT_EQ(P.Misuse.total(), 0U);
}
